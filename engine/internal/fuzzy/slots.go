package fuzzy

import (
	"sync/atomic"

	"github.com/penumbra-graph/penumbra/kernels"
)

// rowBlock rows go to a worker at once, so that workers seldom share a cache line.
const rowBlock = 32

// rowSupply hands out the rows of the table.
type rowSupply struct {
	own    []uint32    // the slot of the row that a vertex once drew, or 0
	blocks []drawnRows // by worker
	visits int

	_     [64]byte
	drawn atomic.Uint32
	_     [64]byte
}

type drawnRows struct {
	next, end uint32
	_         [120]byte
}

func (s *rowSupply) reset(vertices, workers int) {
	s.own, s.blocks, s.visits = kernels.Zeroed(s.own, vertices), kernels.Zeroed(s.blocks, workers), 0
	s.drawn.Store(0)
}

// reserveRows makes room for so many more vertices to draw a row. Most never do.
func (o *Optimizer) reserveRows(vertices int) {
	t, s, linked := o.table, &o.supply, o.graph.Linked
	drawn, slack := int(s.drawn.Load()), len(s.blocks)*rowBlock
	if needed := min(drawn+vertices, linked) + slack; needed > len(t.rows) {
		// The vertices so far tell how many will.
		expected := vertices + int(1.2*float64(drawn)*float64(linked)/float64(min(max(s.visits, slack), linked)))
		rows := min(max(needed, len(t.rows)*3/2, expected), linked+slack)
		t.rows, o.pulls = kernels.Extend(t.rows, rows), kernels.Extend(o.pulls, t.Clusters+rows)
		o.model.Pulls = o.pulls
	}
	s.visits += vertices
}

// rowSlot returns the slot of v's own row, which it draws on first need.
func (o *Optimizer) rowSlot(v uint32, worker int) uint32 {
	s := &o.supply
	if s.own[v] == 0 {
		block := &s.blocks[worker]
		if block.next == block.end {
			block.end = s.drawn.Add(rowBlock)
			block.next = block.end - rowBlock
		}
		s.own[v] = uint32(o.table.Clusters) + block.next
		block.next++
	}
	return s.own[v]
}

// ownRow gives v a row of its own, outside a sweep.
func (o *Optimizer) ownRow(v uint32) *Row {
	o.reserveRows(1)
	o.table.slot[v] = o.rowSlot(v, 0)
	return o.table.Row(v, nil)
}
