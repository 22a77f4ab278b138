// Package louvain improves hard clusters by local moves and aggregation. At the
// resolution gamma, node j joins the neighbouring cluster i with the largest
//
//	C(j,i) - gamma d_j vol_i / T
//
// where vol_i leaves j out. A [Ladder] stacks the levels that falling resolutions
// give, and carries clusters of any level back down to the vertices.
package louvain

import (
	"math"

	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/kernels"
)

// Level is a graph whose nodes are groups of vertices. At the finest level they are
// the vertices themselves, and Size and maybe Inner are nil.
type Level struct {
	Graph kernels.Graph
	partition.Groups
	// Parent maps each node to one of the next coarser level.
	Parent []uint32
	// HasArcs is false if the level hands on its arcs' memory once it is aggregated.
	HasArcs bool

	// held is at most each node's link to the others of its parent.
	held []float32
	// attraction is the gamma / T under which each node gains by joining a
	// neighbour; it is empty if unknown.
	attraction, perVolume []float32
}

func (l *Level) sizeOf(v uint32) uint32 {
	if l.Size == nil {
		return 1
	}
	return l.Size[v]
}

func (l *Level) innerOf(v uint32) float64 {
	if l.Inner == nil {
		return 0
	}
	return l.Inner[v]
}

// findAttraction sets each node's attraction, max over u of C(v,u) / (d_v d_u).
func (l *Level) findAttraction(m *kernels.Machine) {
	l.attraction, l.perVolume = kernels.Resize(l.attraction, l.Count()), kernels.Resize(l.perVolume, l.Count())
	for v, volume := range l.Volume {
		l.perVolume[v] = float32(1 / volume)
	}
	kernels.ForWith(m, l.Count(), 4*l.Graph.Batch(), l, func(l *Level, _ *kernels.Worker, from, to int) {
		for v := from; v < to; v++ {
			neighbors, weights := l.Graph.Row(uint32(v))
			var best uint32 // positive floats order as their bits do
			for k, neighbor := range neighbors {
				best = max(best, math.Float32bits(weights[k]*l.perVolume[neighbor]))
			}
			const roundUp = 1 + 1e-6
			l.attraction[v] = math.Float32frombits(best) * l.perVolume[v] * roundUp
		}
	})
}
