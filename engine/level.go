package engine

import (
	"math"

	"github.com/penumbra-graph/penumbra/kernels"
)

// groups describes the clusters of a partition. Sums are in kernel units.
type groups struct {
	volume []float64 // summed d
	inner  []float64 // summed C inside, both directions
	size   []uint32  // vertices
}

func (g *groups) count() int { return len(g.volume) }

// effectiveCount is e to the entropy of the sizes, to which tiny groups add little.
func (g *groups) effectiveCount() float64 {
	var members, sizeLogs float64
	for _, size := range g.size {
		members, sizeLogs = members+float64(size), sizeLogs+xLogRatio(float64(size), 1)
	}
	return members / math.Exp(sizeLogs/members)
}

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

// betweenDensity is the share of the volume between clusters, relative to chance.
func (g *groups) betweenDensity(total float64) float64 {
	return max(1-g.insideShare(total), minMixing) / max(1-g.chanceShare(total), minMixing)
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
	kernels.ForWith(m, l.count(), 4*l.graph.Batch(), l, func(l *level, _ *kernels.Worker, from, to int) {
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

const minMixing = 0.001
