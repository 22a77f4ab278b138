package metrics

import (
	"container/heap"
	"context"
	"math"
	"slices"

	"github.com/penumbra-graph/penumbra/sparse/lists"
)

// offer is what a row gains by taking a column.
type offer struct {
	worth      int64
	column, id uint32
}

// assign returns the offers of greatest total worth that share no row and no
// column. It is the Hungarian method on a sparse table: rows enter one by one,
// each along the shortest augmenting path, and a row may go without a column.
func assign(ctx context.Context, offers *lists.Lists[offer], columns int) ([]offer, error) {
	a := assigner{
		offers: offers, held: make([]offer, offers.Groups()),
		columns: slices.Repeat([]column{{holder: nobody, distance: unreached}}, columns),
	}
	for row := range uint32(offers.Groups()) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		a.enter(row)
	}
	return slices.DeleteFunc(a.held, func(o offer) bool { return o.worth == 0 }), nil
}

const (
	nobody    = math.MaxUint32
	unreached = math.MaxInt64
)

// assigner keeps every row on the offer with its highest worth less price, or on
// none if that is negative. A column without a holder has the price 0.
type assigner struct {
	offers  *lists.Lists[offer]
	held    []offer // by row
	columns []column
	reached []uint32
	queue   reachedColumns
}

type column struct {
	price, distance int64
	holder, bidder  uint32
	bid             offer
}

func (a *assigner) enter(row uint32) {
	// The path ends with this row taking a free column or, for the zero offer, none.
	shortest, last, ending := int64(0), row, offer{}
	// A row that gives up its column loses its profit, and an offer wins some back.
	relax := func(row uint32, loss int64) {
		if loss < shortest {
			shortest, last, ending = loss, row, offer{}
		}
		for _, o := range a.offers.Of(row) {
			c := &a.columns[o.column]
			switch distance := loss + c.price - o.worth; {
			case distance >= min(shortest, c.distance):
			case c.holder == nobody:
				shortest, last, ending = distance, row, o
			default:
				if c.distance == unreached {
					a.reached = append(a.reached, o.column)
				}
				c.distance, c.bidder, c.bid = distance, row, o
				a.queue = append(a.queue, reachedColumn{distance, o.column, uint32(len(a.reached))})
				heap.Fix(&a.queue, len(a.queue)-1)
			}
		}
	}
	relax(row, 0)
	for len(a.queue) > 0 && a.queue[0].distance < shortest {
		nearest := a.queue[0]
		heap.Pop(&a.queue)
		if c := &a.columns[nearest.column]; c.distance == nearest.distance {
			relax(c.holder, c.distance+a.held[c.holder].worth-c.price)
		}
	}

	for {
		left := a.held[last]
		if a.held[last] = ending; ending.worth > 0 {
			a.columns[ending.column].holder = last
		}
		if last == row {
			break
		}
		last, ending = a.columns[left.column].bidder, a.columns[left.column].bid
	}
	for _, reached := range a.reached {
		c := &a.columns[reached]
		c.price, c.distance = c.price+max(shortest-c.distance, 0), unreached
	}
	a.reached, a.queue = a.reached[:0], a.queue[:0]
}

type reachedColumn struct {
	distance     int64
	column, turn uint32
}

// reachedColumns is a heap that goes breadth first among equal distances.
type reachedColumns []reachedColumn

func (q reachedColumns) Len() int      { return len(q) }
func (q reachedColumns) Swap(i, j int) { q[i], q[j] = q[j], q[i] }

func (q reachedColumns) Less(i, j int) bool {
	return q[i].distance < q[j].distance || (q[i].distance == q[j].distance && q[i].turn < q[j].turn)
}

func (q *reachedColumns) Push(x any) { *q = append(*q, x.(reachedColumn)) }

// Pop returns nothing, which spares an allocation: read the top first.
func (q *reachedColumns) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}
