package sweep

import (
	"github.com/penumbra-graph/penumbra/engine/internal/arrays"
	"github.com/penumbra-graph/penumbra/kernels"
)

// Wake wakes v. It is for Apply, and not for parallel use.
func (s *Schedule) Wake(v uint32) { s.awake[0].Set(v) }

// WakeByInfluence wakes each neighbour l of v with the chance
//
//	boost * C(v,l) / strength of l
//
// Many small changes then add up to a visit, but no single one recomputes a hub.
func (s *Schedule) WakeByInfluence(w *kernels.Worker, v uint32, boost float64, strength []float64) {
	neighbors, similarities := s.graph.Row(v)
	awake := s.awake[w.Index]
	draw, step, scale := uint32(arrays.Hash(s.Salt+uint64(v))), uint32(0x9e3779b9), boost*(1<<32)
	if !s.Large {
		draw, step = 0, 0
	}
	for k, neighbor := range neighbors {
		draw += step
		awake.SetIf(neighbor, float64(similarities[k])*scale >= float64(draw)*strength[neighbor])
	}
}

// WakeOutsiders wakes the neighbours of v that are not in the cluster. A move to it
// only strengthens the case of those already there.
func (s *Schedule) WakeOutsiders(w *kernels.Worker, v, cluster uint32, labels []uint32) {
	neighbors, _ := s.graph.Row(v)
	awake := s.awake[w.Index]
	for _, neighbor := range neighbors {
		awake.SetIf(neighbor, labels[neighbor] != cluster)
	}
}
