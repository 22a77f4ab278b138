package sparse

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
)

// FromCSR returns the graph whose adjacency matrix is given in CSR form: the
// arcs of v are at the indices offsets[v] to offsets[v+1]-1 of neighbors and
// weights. Nil weights are all 1.
//
// The matrix must be symmetric; give a triangle or a directed graph to a
// Builder instead. Rows may be unsorted, repeated entries are summed, and
// zeros are dropped. The arrays are copied, so the caller may reuse them.
func FromCSR(offsets []int64, neighbors []uint32, weights []float64) (*Graph, error) {
	if err := checkShape(offsets, neighbors, weights); err != nil {
		return nil, err
	}
	n := len(offsets) - 1
	g := &Graph{offsets: make([]int64, n+1), neighbors: make([]uint32, 0, len(neighbors))}
	if weights != nil {
		g.weights = make([]float64, 0, len(weights))
	}
	for u := range uint32(n) {
		for arc := offsets[u]; arc < offsets[u+1]; arc++ {
			v, weight := neighbors[arc], 1.0
			if weights != nil {
				weight = weights[arc]
			}
			switch {
			case v >= uint32(n):
				return nil, fmt.Errorf("vertex %d has neighbour %d, but there are only %d vertices", u, v, n)
			case !ValidWeight(weight):
				return nil, fmt.Errorf("edge %d-%d has weight %v: %w", u, v, weight, ErrWeight)
			case weight == 0:
			case u == v:
				if err := g.addLoop(u, weight); err != nil {
					return nil, err
				}
			default:
				g.neighbors = append(g.neighbors, v)
				if weights != nil {
					g.weights = append(g.weights, weight)
				}
			}
		}
		g.offsets[u+1] = int64(len(g.neighbors))
	}
	workers := min(runtime.GOMAXPROCS(0), 1+len(neighbors)/blockEdges)
	if err := g.mergeRepeats(context.Background(), workers); err != nil {
		return nil, err
	}
	if err := g.checkSymmetric(); err != nil {
		return nil, err
	}
	return g, nil
}

func checkShape(offsets []int64, neighbors []uint32, weights []float64) error {
	switch {
	case len(offsets) == 0 || offsets[0] != 0:
		return errors.New("offsets must start with 0")
	case len(offsets)-1 > MaxVertices:
		return fmt.Errorf("%d vertices: a graph holds 0 to %d", len(offsets)-1, MaxVertices)
	case !slices.IsSorted(offsets):
		return errors.New("offsets must never fall")
	case offsets[len(offsets)-1] != int64(len(neighbors)):
		return fmt.Errorf("offsets end at %d, but there are %d neighbours", offsets[len(offsets)-1], len(neighbors))
	case weights != nil && len(weights) != len(neighbors):
		return fmt.Errorf("%d weights for %d neighbours", len(weights), len(neighbors))
	}
	return nil
}

// checkSymmetric walks the rows in order, so the mirror of each arc u-v must be
// the next unmatched arc of v's sorted row.
func (g *Graph) checkSymmetric() error {
	unmatched := slices.Clone(g.offsets)
	for u := range uint32(g.Vertices()) {
		for arc := g.offsets[u]; arc < g.offsets[u+1]; arc++ {
			v := g.neighbors[arc]
			mirror := unmatched[v]
			inRow := mirror < g.offsets[v+1]
			if inRow && g.neighbors[mirror] < u {
				return g.asymmetry(v, g.neighbors[mirror])
			}
			if !inRow || g.neighbors[mirror] != u || (g.weights != nil && g.weights[mirror] != g.weights[arc]) {
				return g.asymmetry(u, v)
			}
			unmatched[v]++
		}
	}
	return nil
}

func (g *Graph) asymmetry(u, v uint32) error {
	return fmt.Errorf("the matrix is not symmetric: entry %d,%d is %v but entry %d,%d is %v; a Builder sums the two directions",
		u, v, g.Weight(u, v), v, u, g.Weight(v, u))
}
