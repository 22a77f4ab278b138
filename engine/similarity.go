package engine

import (
	"context"
	"slices"

	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// Similarity gives the similarities of any two vertices of a graph. The engine
// itself uses them on edges only, rounded to multiples of 2^-16. Its methods
// panic on a vertex that the graph does not have.
type Similarity struct {
	// TriangleRatio is rho: the common neighbours of all edges over their number
	// in a random graph with the same degrees.
	TriangleRatio float64
	// WeightsOnly says that the weights vary and rho is near 1 or less, so the
	// structural similarity was left out as noise.
	WeightsOnly bool

	graph *sparse.Graph
	blend kernels.Blend
}

// NewSimilarity returns the Similarity that Cluster would use with opts.
func NewSimilarity(ctx context.Context, g *sparse.Graph, opts Options) (*Similarity, error) {
	e, err := New(opts)
	if err != nil {
		return nil, err
	}
	if g == nil {
		return nil, errNilGraph
	}
	var similarity *Similarity
	if err := e.machine.Run(ctx, func() { similarity = e.affinity.compute(e.machine, g, &e.opts) }); err != nil {
		return nil, err
	}
	return similarity, nil
}

// Alpha returns the share of the structural similarity in the combined one.
func (s *Similarity) Alpha() float64 { return s.blend.Alpha }

// Structural returns formula (10), on open neighbourhoods:
//
//	S = common neighbours / sqrt(degree of u * degree of v)
//
// It is 0 if either vertex has no neighbour.
func (s *Similarity) Structural(u, v uint32) float64 {
	short, long := s.graph.Neighbors(u), s.graph.Neighbors(v)
	if len(short) > len(long) {
		short, long = long, short
	}
	if len(short) == 0 {
		return 0
	}
	common := 0
	for _, neighbor := range short {
		_, found := slices.BinarySearch(long, neighbor)
		common += indicator(found)
	}
	return kernels.Structural(common, len(short), len(long))
}

// Weight returns the normalised weight w' of formula (9). It is 0 without an
// edge, and for u = v.
func (s *Similarity) Weight(u, v uint32) float64 { return s.blend.Normalize(s.rawWeight(u, v)) }

// Combined returns formula (11): C = alpha*S + (1-alpha)*w'.
func (s *Similarity) Combined(u, v uint32) float64 {
	return s.blend.Combine(s.Structural(u, v), s.rawWeight(u, v))
}

func (s *Similarity) rawWeight(u, v uint32) float64 {
	if u == v {
		return 0
	}
	return s.graph.Weight(u, v)
}

// affinity is the graph of combined similarities that all later phases work on.
// Its sums are whole numbers of kernel units.
type affinity struct {
	graph    kernels.Graph
	strength []float64 // d; the Result takes it over
	loops    []float64 // the part of each strength that no arc has; nil for none
	total    float64   // T
	linked   int       // vertices with an edge
	// effectiveEdges is (sum C)^2 / sum C^2 over the edges.
	effectiveEdges float64

	blend         kernels.Blend
	triangleRatio float64
	// hasHubs says that the variance of the degrees is over 3/4 of their squared mean.
	hasHubs  bool
	cutEdges [][2]uint32
	weights  weightScales
	sums     chunkSums
}

func (a *affinity) edges() float64 { return float64(len(a.graph.Neighbors) / 2) }

// structural recovers an arc's S from its C, or returns 0 if S has no part in it.
func (a *affinity) structural(arc int) float64 {
	if a.blend.Alpha == 0 {
		return 0
	}
	return (float64(a.graph.Weights[arc])/kernels.Unit - a.blend.Combine(0, a.weights.at(arc))) / a.blend.Alpha
}

func (a *affinity) model(fitEdges float64) blockModel {
	return blockModel{vertices: float64(a.linked), edges: a.edges(), fitEdges: fitEdges, total: a.total}
}

// minTriangleRatio is the rho under which common neighbours count as noise.
const minTriangleRatio = 1.15

func (a *affinity) compute(m *kernels.Machine, g *sparse.Graph, opts *Options) *Similarity {
	s := &Similarity{graph: g, blend: kernels.Blend{Alpha: DefaultAlpha, Scale: 1}}
	if opts.Alpha != nil {
		s.blend.Alpha = *opts.Alpha
	}
	a.strength = make([]float64, g.Vertices())
	offsets, neighbors, weights := g.CSR()
	if g.Vertices() == 0 {
		offsets = []int64{0}
	}
	a.graph = kernels.Graph{
		Starts: offsets[:g.Vertices()], Ends: offsets[1:], Neighbors: neighbors,
		Weights: kernels.Resize(a.graph.Weights, len(neighbors)),
	}

	if g.Edges() == 0 {
		a.total, a.linked = 0, 0
		return s
	}
	a.weights.measure(m, weights)
	if opts.Normalization == Maximum {
		s.blend.Scale = a.weights.largest
	} else {
		s.blend.Scale, s.blend.Saturating = a.weights.typical, true
	}
	s.TriangleRatio = m.Similarity(g, s.blend, a.graph.Weights)
	if opts.Alpha == nil && a.weights.vary && s.TriangleRatio < minTriangleRatio {
		s.WeightsOnly, s.blend = true, kernels.Blend{Scale: a.weights.largest}
		if opts.Normalization == Typical {
			s.blend.Scale = a.weights.outlierCap(g)
		}
		m.Weights(g, s.blend, a.graph.Weights)
	}
	a.blend, a.triangleRatio = s.blend, s.TriangleRatio
	a.sumRows(m)
	return s
}

func (a *affinity) sumRows(m *kernels.Machine) {
	totals := a.sums.over(m, a.graph.Nodes(), 4*a.graph.Batch(), func(_ *kernels.Worker, from, to int) (chunk sums) {
		for v := from; v < to; v++ {
			_, row := a.graph.Row(uint32(v))
			var strength, squares int64
			for _, similarity := range row {
				units := int64(similarity)
				strength, squares = strength+units, squares+units*units
			}
			a.strength[v] = float64(strength)
			chunk.add(sums{float64(strength), float64(squares), float64(indicator(len(row) > 0)), float64(len(row)) * float64(len(row))})
		}
		return chunk
	})
	a.total, a.linked = totals[0], int(totals[2])
	a.hasHubs = totals[3]*totals[2] > (1+0.75)*(2*a.edges())*(2*a.edges())
	a.effectiveEdges = a.total * a.total / totals[1] / 2
}
