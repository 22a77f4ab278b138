package louvain

import (
	"sync/atomic"

	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse/lists"
)

// Aggregator builds the level whose nodes are the clusters of a finer one.
type Aggregator struct {
	number  []uint32
	members lists.Lists[uint32]

	// What build works on.
	fine, coarse *Level
	labels       []uint32
	batch        int
	used         atomic.Int64
}

// renumber gives the clusters in use the labels from 0 up, in order of first
// appearance, and returns their number.
func (a *Aggregator) renumber(l *Level, labels []uint32, limit int) int {
	a.number = kernels.Zeroed(a.number, limit) // new label + 1
	var count uint32
	for v, label := range labels {
		if l.Volume[v] == 0 {
			labels[v] = partition.Nowhere
			continue
		}
		number := a.number[label]
		fresh := uint32(kernels.Indicator(number == 0))
		count += fresh
		number |= count & -fresh
		a.number[label], labels[v] = number, number-1
	}
	return int(count)
}

// Aggregate makes coarse the graph between the clusters of fine. Each node with an arc must be in one.
func (a *Aggregator) Aggregate(m *kernels.Machine, fine *Level, labels []uint32, clusters int, coarse *Level) {
	lists.ByLabel(&a.members, labels, clusters)
	coarse.Resize(clusters)
	g := &coarse.Graph
	g.Starts, g.Ends = kernels.Resize(g.Starts, clusters), kernels.Resize(g.Ends, clusters)
	a.fine, a.coarse, a.labels = fine, coarse, labels
	a.batch = 1 + int(int64(fine.Graph.Batch())*int64(clusters)/int64(len(labels)))

	// Room for all the finer arcs is often several times too much.
	room := len(fine.Graph.Neighbors)
	const sampledFrom, sampleStride = 1 << 20, 32
	if room > max(sampledFrom, cap(g.Neighbors)) && clusters > 16*sampleStride*a.batch {
		room = min(room, a.fill(m, 0, sampleStride)*sampleStride*9/8)
	}
	arcs := a.fill(m, max(room, cap(g.Neighbors)), 1)
	if arcs > len(g.Neighbors) {
		a.fill(m, arcs, 1)
	}
	g.Neighbors, g.Weights = g.Neighbors[:arcs], g.Weights[:arcs]
}

// fill builds the rows of every so many batches of clusters, as far as the room
// goes, and returns the room that they all need.
func (a *Aggregator) fill(m *kernels.Machine, room, stride int) int {
	g := &a.coarse.Graph
	g.Neighbors, g.Weights = kernels.Resize(g.Neighbors, room), kernels.Resize(g.Weights, room)
	a.used.Store(0)
	kernels.ForWith(m, a.coarse.Count(), a.batch*stride, a, (*Aggregator).fillBatch)
	return int(a.used.Load())
}

func (a *Aggregator) fillBatch(w *kernels.Worker, from, to int) {
	fine, coarse, g := a.fine, a.coarse, &a.coarse.Graph
	to = min(to, from+a.batch)
	links := w.GroupLinks(&fine.Graph, a.labels, a.members.Items, a.members.Offsets[from:to+1], coarse.Count())
	// Each row has at most one entry to drop: the cluster's link to itself.
	kept := int64(links.Bounds[to-from])
	for cluster := from; cluster < to; cluster++ {
		keys, weights := links.Row(cluster - from)
		var outer int64
		own := len(keys)
		for k, key := range keys {
			outer += int64(weights[k])
			if key == uint32(cluster) {
				own = k
			}
		}
		if own < len(keys) {
			kept, outer = kept-1, outer-int64(weights[own])
		}
		g.Starts[cluster] = int64(own) // kept here until the row has its place

		var volume float64
		var size uint32
		for _, v := range a.members.Of(uint32(cluster)) {
			volume, size = volume+fine.Volume[v], size+fine.sizeOf(v)
		}
		coarse.Volume[cluster], coarse.Size[cluster] = volume, size
		coarse.Inner[cluster] = volume - float64(outer)
	}

	end := a.used.Add(kept)
	if end > int64(len(g.Neighbors)) {
		return
	}
	at, first := end-kept, 0
	flush := func(to int) {
		copy(g.Weights[at:], links.Values[first:to])
		at += int64(copy(g.Neighbors[at:], links.Keys[first:to]))
	}
	for cluster := from; cluster < to; cluster++ {
		start, stop := links.Bounds[cluster-from], links.Bounds[cluster-from+1]
		own := start + int(g.Starts[cluster])
		g.Starts[cluster] = at + int64(start-first)
		if own < stop {
			flush(own)
			first = own + 1
		}
		g.Ends[cluster] = at + int64(stop-first)
	}
	flush(links.Bounds[to-from])
}
