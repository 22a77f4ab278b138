package engine

import (
	"math"
	"slices"
	"sync"

	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// weightScales measures the raw weights. Every scale grows in proportion to
// them, so multiplying all weights changes no similarity.
type weightScales struct {
	// typical is the mean after capping at the 95th percentile.
	typical, largest float64
	vary             bool

	sample []float64
	linked []uint32
	sums   chunkSums
}

// sampleSize values are enough for a percentile that only serves as a cap.
const sampleSize = 1024

func (s *weightScales) measure(m *kernels.Machine, weights []float64) {
	s.typical, s.largest, s.vary = 1, 1, false
	if weights == nil {
		return
	}
	s.draw(len(weights), func(arc int) float64 { return weights[arc] })
	// Both arcs of the heaviest edge lie above the cap, however few the edges.
	limit := s.sample[max(0, min(len(s.sample)*95/100, len(s.sample)-3))]

	var lock sync.Mutex
	least, most := uint64(math.MaxUint64), uint64(0) // positive floats order as their bits do
	capped := s.sums.over(m, len(weights), 1<<14, func(_ *kernels.Worker, from, to int) sums {
		low, high, sum := uint64(math.MaxUint64), uint64(0), 0.0
		for _, weight := range weights[from:to] {
			bits := math.Float64bits(weight)
			low, high = min(low, bits), max(high, bits)
			sum += math.Float64frombits(min(bits, math.Float64bits(limit))) / limit
		}
		lock.Lock()
		defer lock.Unlock()
		least, most = min(least, low), max(most, high)
		return sums{sum}
	})
	s.typical = max(limit*(capped[0]/float64(len(weights))), math.SmallestNonzeroFloat64)
	s.largest = math.Float64frombits(most)
	const roundingNoise = 1e-9
	s.vary = s.largest/math.Float64frombits(least) > 1+roundingNoise
}

// outlierCap bounds raw weights at a multiple of the median vertex's heaviest
// edge. A percentile of all edges would flatten a dense graph, where the few
// heavy edges are the signal.
func (s *weightScales) outlierCap(g *sparse.Graph) float64 {
	const headroom = 4
	offsets, _, weights := g.CSR()
	s.linked = s.linked[:0]
	for v := range uint32(g.Vertices()) {
		if g.Degree(v) > 0 {
			s.linked = append(s.linked, v)
		}
	}
	s.draw(len(s.linked), func(i int) float64 {
		v := s.linked[i]
		return slices.Max(weights[offsets[v]:offsets[v+1]])
	})
	return min(s.largest, headroom*s.sample[(len(s.sample)-1)/2])
}

// draw sorts a fixed pseudo-random sample of n values, or all of them if few.
func (s *weightScales) draw(n int, value func(i int) float64) {
	s.sample = kernels.Resize(s.sample, min(n, sampleSize))
	for k := range s.sample {
		i := k
		if n > sampleSize {
			i = int(mix(uint64(k)) % uint64(n))
		}
		s.sample[k] = value(i)
	}
	slices.Sort(s.sample)
}
