package louvain

import (
	"math"

	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/kernels"
)

// homes are earlier clusters. While they confine the ladder, only nodes of one home merge.
type homes struct {
	confining bool
	of, next  []uint32 // by node of the top level, and of the one after
	// ends are those of the top level's arcs inside homes, which come first in each row.
	ends []int64

	level   *Level
	earlier []uint32
	nearest []uint32
}

// Confine starts a ladder that was just reset from earlier clusters. Its first level
// is fragments: each vertex is tied to its most similar neighbour in its
// earlier cluster, or of all if its label is Nowhere. Until Release, Climb merges
// nodes only within an earlier cluster, or among the fragments that are all new.
func (l *Ladder) Confine(m *kernels.Machine, earlier []uint32) {
	h, vertices := &l.homes, l.Top()
	n := vertices.Count()
	h.level, h.earlier, h.nearest = vertices, earlier, kernels.Resize(h.nearest, n)
	vertices.held = kernels.Resize(vertices.held, n)
	kernels.ForWith(m, n, 4*vertices.Graph.Batch(), h, (*homes).findNearest)

	root := kernels.Identity(vertices.Parent, n)
	for v, u := range h.nearest {
		root[kernels.FindRoot(root, uint32(v))] = kernels.FindRoot(root, u)
	}
	for v := range root {
		root[v] = kernels.FindRoot(root, uint32(v))
	}
	vertices.Parent, h.confining, h.of = root, true, kernels.Clone(h.of, earlier)
	l.aggregateTop(m)
}

// Release lets Climb merge any nodes again.
func (l *Ladder) Release() {
	l.homes.confining = false
	l.Top().attraction = l.Top().attraction[:0]
}

// findNearest finds each vertex's most similar neighbour, among those that it may join.
func (h *homes) findNearest(_ *kernels.Worker, from, to int) {
	l, earlier := h.level, h.earlier
	for v := uint32(from); v < uint32(to); v++ {
		neighbors, weights := l.Graph.Row(v)
		own := earlier[v]
		isNew := kernels.Indicator(own == partition.Nowhere)
		var best uint64 // the similarity above the place in the row
		for k, u := range neighbors {
			mayJoin := -uint32(kernels.Indicator(earlier[u] == own) | isNew)
			const noise = 1<<12 - 1 // the bits that a hash replaces, to break ties
			similarity := math.Float32bits(weights[k])&^noise | (u^v)*0x9e3779b1>>20
			best = max(best, uint64(similarity&mayJoin)<<32|uint64(k))
		}
		h.nearest[v], l.held[v] = v, 0
		if best>>32 > 0 {
			h.nearest[v], l.held[v] = neighbors[uint32(best)], weights[uint32(best)]
		}
	}
}

// follow carries the homes up to a new top level, and sorts its rows by them.
func (h *homes) follow(m *kernels.Machine, fine, coarse *Level) {
	if !h.confining {
		return
	}
	h.next = kernels.Resize(h.next, coarse.Count())
	for node := range h.next {
		h.next[node] = partition.Nowhere
	}
	for v, parent := range fine.Parent {
		if parent != partition.Nowhere {
			h.next[parent] = min(h.next[parent], h.of[v])
		}
	}
	h.of, h.next = h.next, h.of
	h.level, h.ends = coarse, kernels.Resize(h.ends, coarse.Count())
	kernels.ForWith(m, coarse.Count(), 4*coarse.Graph.Batch(), h, (*homes).sortRows)
}

func (h *homes) sortRows(_ *kernels.Worker, from, to int) {
	g := &h.level.Graph
	for v := from; v < to; v++ {
		neighbors, weights := g.Row(uint32(v))
		inside, own := 0, h.of[v]
		for k, u := range neighbors {
			neighbors[k], neighbors[inside] = neighbors[inside], u
			weights[k], weights[inside] = weights[inside], weights[k]
			inside += kernels.Indicator(h.of[u] == own)
		}
		h.ends[v] = g.Starts[v] + int64(inside)
	}
}

// hideCrossingArcs leaves the top level only its arcs inside homes, until showAllArcs.
func (h *homes) hideCrossingArcs(top *Level) {
	if h.confining {
		top.Graph.Ends, h.ends = h.ends, top.Graph.Ends
	}
}

func (h *homes) showAllArcs(top *Level) { h.hideCrossingArcs(top) }
