package engine

import (
	"github.com/penumbra-graph/penumbra/engine/internal/affinity"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// similarities is the graph of combined similarities that all later phases work on.
// Its sums are whole numbers of kernel units.
type similarities struct {
	graph    kernels.Graph
	strength []float64 // d; the Result takes it over
	loops    []float64 // the part of each strength that no arc has; nil for none
	total    float64   // T
	linked   int       // vertices with an edge
	// effectiveEdges is (sum C)^2 / sum C^2 over the edges.
	effectiveEdges float64

	blend         kernels.Blend
	weightsOnly   bool
	triangleRatio float64
	// hasHubs says that the variance of the degrees is over 3/4 of their squared mean.
	hasHubs  bool
	cutEdges [][2]uint32
	weights  weightScales
	sums     chunkSums
}

func (a *similarities) shared() *affinity.Graph {
	return &affinity.Graph{Graph: a.graph, Strength: a.strength, Total: a.total, Linked: a.linked}
}

func (a *similarities) edges() float64 { return float64(len(a.graph.Neighbors) / 2) }

// large graphs are spared work that seldom changes the outcome.
func (a *similarities) large() bool { return a.linked >= 4096 }

// structural recovers an arc's S from its C, or returns 0 if S has no part in it.
func (a *similarities) structural(arc int) float64 {
	if a.blend.Alpha == 0 {
		return 0
	}
	return (float64(a.graph.Weights[arc])/kernels.Unit - a.blend.Combine(0, a.weights.at(arc))) / a.blend.Alpha
}

func (a *similarities) model(fitEdges float64) blockModel {
	return blockModel{vertices: float64(a.linked), edges: a.edges(), fitEdges: fitEdges, total: a.total}
}

// combine makes C the combined similarity.
func (a *similarities) combine(m *kernels.Machine, g *sparse.Graph, opts *Options) {
	a.blend, a.weightsOnly, a.triangleRatio = kernels.Blend{Alpha: DefaultAlpha, Scale: 1}, false, 0
	if opts.Alpha != nil {
		a.blend.Alpha = *opts.Alpha
	}
	offsets, neighbors, weights := g.CSR()
	if g.Vertices() == 0 {
		offsets = []int64{0}
	}
	a.graph = kernels.Graph{
		Starts: offsets[:g.Vertices()], Ends: offsets[1:], Neighbors: neighbors,
		Weights: kernels.Resize(a.graph.Weights, len(neighbors)),
	}
	if g.Edges() > 0 {
		a.weights.measure(m, weights)
		a.blend.Scale, a.blend.Saturating = a.weights.typical, true
		if opts.Normalization == Maximum {
			a.blend.Scale, a.blend.Saturating = a.weights.largest, false
		}
		a.triangleRatio = m.Similarity(g, a.blend, a.graph.Weights)
	}
	a.sumRows(m)
}

// weighOnly makes C the raw weights, capped against outliers.
func (a *similarities) weighOnly(m *kernels.Machine, g *sparse.Graph, opts *Options) {
	a.weightsOnly, a.blend = true, kernels.Blend{Scale: a.weights.largest}
	if opts.Normalization == Typical {
		a.blend.Scale = a.weights.outlierCap(g)
	}
	m.Weights(g, a.blend, a.graph.Weights)
	a.sumRows(m)
}

func (a *similarities) sumRows(m *kernels.Machine) {
	a.strength = kernels.Resize[float64](nil, a.graph.Nodes())
	totals := a.sums.over(m, a.graph.Nodes(), 4*a.graph.Batch(), func(_ *kernels.Worker, from, to int) sums {
		var total, allSquares, linked, wedges float64
		for v := from; v < to; v++ {
			_, row := a.graph.Row(uint32(v))
			var strength, squares int64
			for _, similarity := range row {
				units := int64(similarity)
				strength, squares = strength+units, squares+units*units
			}
			a.strength[v] = float64(strength)
			total, allSquares = total+float64(strength), allSquares+float64(squares)
			linked, wedges = linked+float64(indicator(len(row) > 0)), wedges+float64(len(row)*len(row))
		}
		return sums{total, allSquares, linked, wedges}
	})
	a.total, a.linked = totals[0], int(totals[2])
	a.hasHubs = totals[3]*totals[2] > (1+0.75)*(2*a.edges())*(2*a.edges())
	a.effectiveEdges = a.total * a.total / totals[1] / 2
}
