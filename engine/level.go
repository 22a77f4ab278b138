package engine

import (
	"math"
	"sync/atomic"

	"github.com/penumbra-graph/penumbra/kernels"
)

// groups describes the clusters of a partition. Sums are in kernel units.
type groups struct {
	volume []float64 // summed d
	inner  []float64 // summed C inside, both directions
	size   []uint32  // vertices
}

func (g *groups) count() int { return len(g.volume) }

func (g *groups) resize(n int) {
	g.volume, g.inner, g.size = kernels.Resize(g.volume, n), kernels.Resize(g.inner, n), kernels.Resize(g.size, n)
}

func (g *groups) reset(n int) {
	g.volume, g.inner, g.size = kernels.Zeroed(g.volume, n), kernels.Zeroed(g.inner, n), kernels.Zeroed(g.size, n)
}

func (g *groups) add(volume, inner float64, size uint32) {
	g.volume, g.inner, g.size = append(g.volume, volume), append(g.inner, inner), append(g.size, size)
}

func (g *groups) insideShare(total float64) (share float64) {
	for _, inner := range g.inner {
		share += inner / total
	}
	return share
}

// chanceShare is the insideShare of a random graph with the same volumes.
func (g *groups) chanceShare(total float64) (share float64) {
	for _, volume := range g.volume {
		share += volume / total * volume / total
	}
	return share
}

func (g *groups) copyFrom(other *groups) {
	g.volume, g.inner, g.size = append(g.volume[:0], other.volume...), append(g.inner[:0], other.inner...), append(g.size[:0], other.size...)
}

// level is a graph whose nodes are groups of vertices. At the finest level they
// are the vertices themselves, and size is not set.
type level struct {
	graph kernels.Graph
	groups
	// parent maps each node to one of the next coarser level.
	parent []uint32
	// held is at most each node's link to the others of its parent.
	held []float32
	// attraction is the gamma / T under which each node gains by joining a
	// neighbour; it is empty until it is needed.
	attraction, perVolume []float32
	// For mixRungs: the most that each node, or its parts, can save, and whether it is the node.
	worth []float64
	whole []bool
	// keepsArcs is false if the level hands on its arcs' memory once it is aggregated.
	keepsArcs bool
	// The level is the outcome of every resolution from high down to low.
	high, low float64
	length    float64
}

// resolution is the geometric middle of the level's range.
func (l *level) resolution() float64 { return math.Sqrt(l.high * l.low) }

// lasts reports whether the level stands while the resolution falls by a factor.
func (l *level) lasts(factor float64) bool { return l.high >= factor*l.low*(1-roundingNoise) }

// nowhere is the label of a vertex without edges.
const nowhere = math.MaxUint32

// aggregator builds the level whose nodes are the clusters of a finer one.
type aggregator struct {
	number          []uint32
	bounds, members []uint32
}

// renumber gives the clusters in use the labels from 0 up, in order of first
// appearance, and returns their number. Labels are below limit.
func (a *aggregator) renumber(l *level, labels []uint32, limit int) int {
	a.number = kernels.Zeroed(a.number, limit) // new label + 1
	var count uint32
	for v, label := range labels {
		if l.volume[v] == 0 {
			labels[v] = nowhere
			continue
		}
		number := a.number[label]
		fresh := uint32(indicator(number == 0))
		count += fresh
		number |= count & -fresh
		a.number[label], labels[v] = number, number-1
	}
	return int(count)
}

// listMembers counting-sorts the nodes by cluster.
func (a *aggregator) listMembers(labels []uint32, clusters int) {
	next := kernels.Zeroed(a.bounds, clusters+2)
	for _, label := range labels {
		if label != nowhere {
			next[label+2]++
		}
	}
	for i := 2; i < len(next); i++ {
		next[i] += next[i-1]
	}
	a.members = kernels.Resize(a.members, len(labels))
	for v, label := range labels {
		if label != nowhere {
			a.members[next[label+1]] = uint32(v)
			next[label+1]++
		}
	}
	a.bounds = next[:clusters+1]
}

// aggregate renumbers labels and makes coarse the graph between their clusters.
func (a *aggregator) aggregate(m *kernels.Machine, fine *level, labels []uint32, coarse *level) {
	a.build(m, fine, labels, a.renumber(fine, labels, len(labels)), coarse)
}

// build makes coarse the graph between the clusters of fine.
func (a *aggregator) build(m *kernels.Machine, fine *level, labels []uint32, clusters int, coarse *level) {
	a.listMembers(labels, clusters)
	coarse.resize(clusters)
	// Rows are packed from the front, so the unused room is never touched.
	g, room := &coarse.graph, len(fine.graph.Neighbors)
	g.Starts, g.Ends = kernels.Resize(g.Starts, clusters), kernels.Resize(g.Ends, clusters)
	g.Neighbors, g.Weights = kernels.Resize(g.Neighbors, room), kernels.Resize(g.Weights, room)

	var used atomic.Int64
	batch := 1 + int(int64(fine.graph.Batch())*int64(clusters)/int64(len(labels)))
	m.For(clusters, batch, func(w *kernels.Worker, from, to int) {
		links := w.GroupLinks(&fine.graph, labels, a.members, a.bounds[from:to+1], clusters)
		kept, first := int64(0), 0
		for cluster := from; cluster < to; cluster++ {
			g.Starts[cluster] = kept
			var outer int64
			end := links.Bounds[cluster-from+1]
			for k := first; k < end; k++ {
				key, weight := links.Keys[k], links.Values[k]
				links.Keys[kept], links.Values[kept] = key, weight
				other := int64(indicator(key != uint32(cluster)))
				kept, outer = kept+other, outer+int64(weight)&-other
			}
			g.Ends[cluster], first = kept, end

			var volume float64
			var size uint32
			for _, v := range a.members[a.bounds[cluster]:a.bounds[cluster+1]] {
				volume, size = volume+fine.volume[v], size+fine.sizeOf(v)
			}
			coarse.volume[cluster], coarse.size[cluster] = volume, size
			coarse.inner[cluster] = volume - float64(outer)
		}

		start := used.Add(kept) - kept
		copy(g.Neighbors[start:], links.Keys[:kept])
		copy(g.Weights[start:], links.Values[:kept])
		for cluster := from; cluster < to; cluster++ {
			g.Starts[cluster] += start
			g.Ends[cluster] += start
		}
	})
	g.Neighbors, g.Weights = g.Neighbors[:used.Load()], g.Weights[:used.Load()]
}

func (l *level) sizeOf(v uint32) uint32 {
	if l.size == nil {
		return 1
	}
	return l.size[v]
}

func (l *level) innerOf(v int) float64 {
	if l.inner == nil {
		return 0
	}
	return l.inner[v]
}

// findAttraction sets l.attraction.
func (l *level) findAttraction(m *kernels.Machine) {
	l.attraction, l.perVolume = kernels.Resize(l.attraction, l.count()), kernels.Resize(l.perVolume, l.count())
	for v, volume := range l.volume {
		l.perVolume[v] = float32(1 / max(volume, 1))
	}
	m.For(l.count(), 4*l.graph.Batch(), func(_ *kernels.Worker, from, to int) {
		for v := from; v < to; v++ {
			neighbors, weights := l.graph.Row(uint32(v))
			var best uint32 // positive floats order as their bits do
			for k, neighbor := range neighbors {
				best = max(best, math.Float32bits(weights[k]*l.perVolume[neighbor]))
			}
			const roundUp = 1 + 1e-6
			l.attraction[v] = math.Float32frombits(best) * l.perVolume[v] * roundUp
		}
	})
}
