package affinity

import (
	"math"
	"slices"

	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// scales measures the raw weights. Every scale grows in proportion to them, so
// multiplying all weights changes no similarity.
type scales struct{ sample []float64 }

// ScaleOf returns the Scale of a form for g.
func ScaleOf(g *sparse.Graph, form Form) float64 { return new(scales).find(g, form) }

func (s *scales) find(g *sparse.Graph, form Form) float64 {
	offsets, _, weights := g.CSR()
	switch {
	case len(weights) == 0:
		return 1
	case form == Proportional:
		return slices.Max(weights)
	case form == Saturating:
		return s.cappedMean(weights)
	}
	return s.typical(offsets, weights)
}

// typical returns the median, over vertices spread evenly among those with edges, of
//
//	sum w^2 / sum w
//
// which is the weight that most of a vertex's strength comes in. Faint edges do not
// lower it, however many they are, and an outlier raises it for two vertices only.
func (s *scales) typical(offsets []int64, weights []float64) float64 {
	const sampledVertices = 128
	s.sample = s.sample[:0]
	n := len(offsets) - 1
	for v := 0; v < n; v++ {
		row := weights[offsets[v]:offsets[v+1]]
		if len(row) == 0 {
			continue
		}
		var sum, squares float64
		largest := slices.Max(row) // which keeps the squares finite
		for _, weight := range row {
			share := weight / largest
			sum, squares = sum+share, squares+float64(share*share)
		}
		s.sample = append(s.sample, largest*(squares/sum))
		v += int(kernels.Hash(uint64(v)) % uint64(1+2*(n/sampledVertices)))
	}
	slices.Sort(s.sample)
	return max(s.sample[(len(s.sample)-1)/2], math.SmallestNonzeroFloat64)
}

// cappedMean returns the mean after capping at the 95th percentile of a sample.
func (s *scales) cappedMean(weights []float64) float64 {
	const sampledArcs = 1024
	s.sample = s.sample[:0]
	for k := range min(len(weights), sampledArcs) {
		s.sample = append(s.sample, weights[kernels.SampleIndex(k, len(weights), sampledArcs)])
	}
	slices.Sort(s.sample)
	// Both arcs of the heaviest edge lie above the cap, however few the edges.
	limit := s.sample[max(0, min(len(s.sample)*95/100, len(s.sample)-3))]
	var shares float64
	for _, weight := range weights {
		shares += min(weight/limit, 1)
	}
	return max(limit*(shares/float64(len(weights))), math.SmallestNonzeroFloat64)
}

// An edge is faint if its weight is under faintShare of the typical one, and of the
// heaviest at each of its ends. Every vertex with an edge thus keeps a firm one.
const faintShare = 0.03

// faintFilter finds the edges that are not faint.
type faintFilter struct {
	firm   kernels.Topology
	least  []float64 // by vertex: the weight that is firm from its side
	summer kernels.Summer[kernels.Total]
}

// filter sets f.firm, unless it reports that no edge is light enough to be faint.
func (f *faintFilter) filter(m *kernels.Machine, all *kernels.Topology, weights []float64, typical float64) bool {
	light := f.summer.Sum(m, len(weights), 1<<14, func(from, to int) kernels.Total {
		return kernels.Total(kernels.Indicator(slices.ContainsFunc(weights[from:to], func(w float64) bool { return w < faintShare*typical })))
	})
	if light == 0 {
		return false
	}
	n := all.Vertices()
	batch := 1 + int(4096*int64(n)/int64(len(weights)))
	f.least, f.firm.Offsets = kernels.Resize(f.least, n), kernels.Zeroed(f.firm.Offsets, n+1)
	least, offsets := f.least, f.firm.Offsets
	m.For(n, batch, func(_ *kernels.Worker, from, to int) {
		for v := from; v < to; v++ {
			var heaviest uint64 // positive floats order as their bits do
			for _, weight := range weights[all.Offsets[v]:all.Offsets[v+1]] {
				heaviest = max(heaviest, math.Float64bits(weight))
			}
			least[v] = faintShare * min(math.Float64frombits(heaviest), typical)
		}
	})
	isFirm := func(v int, arc int64) int64 {
		return int64(kernels.Indicator(weights[arc] >= least[v]) | kernels.Indicator(weights[arc] >= least[all.Neighbors[arc]]))
	}
	m.For(n, batch, func(_ *kernels.Worker, from, to int) {
		for v := from; v < to; v++ {
			for arc := all.Offsets[v]; arc < all.Offsets[v+1]; arc++ {
				offsets[v+1] += isFirm(v, arc)
			}
		}
	})
	for v := range n {
		offsets[v+1] += offsets[v]
	}
	f.firm.Neighbors = kernels.Resize(f.firm.Neighbors, int(offsets[n]))
	m.For(n, batch, func(_ *kernels.Worker, from, to int) {
		for v := from; v < to; v++ {
			for arc, at := all.Offsets[v], offsets[v]; at < offsets[v+1]; arc++ {
				f.firm.Neighbors[at] = all.Neighbors[arc]
				at += isFirm(v, arc)
			}
		}
	})
	return true
}
