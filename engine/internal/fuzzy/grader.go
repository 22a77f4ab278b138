package fuzzy

import (
	"sync/atomic"

	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/kernels"
)

// grader is the Optimizer as the visitor of one sweep of memberships.
type grader Optimizer

// update is the part of a vertex's new memberships that other vertices read.
type update struct {
	slot uint32 // Nowhere if nothing changed
	pull kernels.Pull
}

func (g *grader) Prepare(vertices int) {
	g.updates = kernels.Resize(g.updates, vertices)
	(*Optimizer)(g).reserveRows(vertices)
}

// Visit computes new memberships. It writes what only the vertex itself reads,
// and leaves the rest to Apply.
func (g *grader) Visit(w *kernels.Worker, vertices []uint32, place int) {
	o, u := (*Optimizer)(g), g.table
	w.Grade(&o.model, vertices)
	var fresh, spare Row
	for i, v := range vertices {
		grades, next, edges := w.Grades(i), &o.updates[place+i], o.model.Degree(v)
		next.slot = partition.Nowhere
		o.terms[v] = o.term(grades.Top, grades.Mass)
		if len(grades.Clusters) == 1 && grades.Clusters[0] == u.slot[v] {
			u.support[v] = support(grades.Top, edges)
			continue
		}
		old := u.Row(v, &spare)
		if len(grades.Clusters) == 0 || (old.count == 0 && o.settings.LeaveOut) {
			u.support[v] = 0
			for k := range old.All() {
				old.ties[k].Support = 0
			}
			continue
		}

		fresh.fill(grades, edges, o.settings.Threshold)
		if change := pullChange(old, &fresh); change > wakingChange && !o.imagined {
			o.schedule.WakeByInfluence(w, v, float64(change)/wakingShare, o.graph.Strength)
		}
		if fresh.count == 1 {
			next.slot, u.support[v] = fresh.ties[0].Cluster, fresh.ties[0].Support
			continue
		}
		next.slot = o.rowSlot(v, w.Index)
		u.rows[next.slot-uint32(u.Clusters)] = fresh
		o.pull(&fresh, &next.pull)
	}
}

// fill makes r the kernel's answer for a vertex with so many edges.
func (r *Row) fill(grades *kernels.Grades, edges float32, threshold float64) {
	r.count = 0
	for k, cluster := range grades.Clusters {
		r.Insert(Tie{cluster, grades.Degrees[k], support(grades.Similarities[k], edges)})
	}
	r.Normalize(threshold)
}

// support is min(s, 1) deg / (deg + 2): s, as if the vertex had two more edges that
// led nowhere. One edge then proves little, however well it fits.
func support(similarity, edges float32) float32 {
	return min(similarity, 1) * edges / (edges + 2)
}

// Apply publishes a sub-round's pulls. It keeps the reaches current, because
// stale ones collapse a complete weighted graph into one cluster.
func (g *grader) Apply(vertices []uint32) {
	u := g.table
	for i, v := range vertices {
		next := &g.updates[i]
		if next.slot == partition.Nowhere {
			continue
		}
		strength := g.graph.Strength[v] / kernels.PullScale
		g.addReach(&g.pulls[u.slot[v]], -strength)
		u.slot[v] = next.slot
		if !u.plain(v) {
			g.pulls[next.slot] = next.pull
		}
		g.addReach(&g.pulls[next.slot], strength)
	}
}

func (g *grader) addReach(pull *kernels.Pull, strength float64) {
	perTotal := 1 / g.graph.Total
	for i := 0; i < kernels.MaxMemberships && pull.Weights[i] > 0; i++ {
		cluster := pull.Clusters[i]
		g.reach[cluster] += float64(pull.Weights[i]) * strength
		g.model.Reach[cluster] = float32(g.reach[cluster] * perTotal)
	}
}

const (
	// wakingChange in a pull makes the vertex's neighbours look again.
	wakingChange = 0.05
	// wakingShare of a neighbour's strength that a change moves is sure to wake it.
	wakingShare = 0.03
)

// pullChange is the most that (u / largest u)^2 changes in any one cluster.
func pullChange(old, fresh *Row) float32 { return max(pullLead(old, fresh), pullLead(fresh, old)) }

func pullLead(row, rival *Row) (lead float32) {
	for _, tie := range row.InUpper() {
		own, other := tie.Degree/row.ties[0].Degree, float32(0)
		for _, rivalTie := range rival.InUpper() {
			if rivalTie.Cluster == tie.Cluster {
				other = rivalTie.Degree / rival.ties[0].Degree
			}
		}
		lead = max(lead, float32(own*own)-float32(other*other))
	}
	return lead
}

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
