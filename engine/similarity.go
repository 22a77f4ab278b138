package engine

import (
	"context"
	"sync"

	"github.com/penumbra-graph/penumbra/engine/internal/affinity"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// Similarity gives the paper's similarities of any two vertices of a graph, and those
// that the engine uses on its edges. The two agree if Options.Alpha is set, or if all
// weights are equal. Its methods panic on a vertex that the graph does not have.
type Similarity struct {
	// TriangleRatio is rho: the common neighbours of all edges over their number
	// in a random graph with the same degrees.
	TriangleRatio float64
	// WeightsOnly says that the structural similarity was left out, as alpha is 0.
	WeightsOnly bool

	graph   *sparse.Graph
	formula affinity.Formula // the engine's
	paper   func() *affinity.Formula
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
	j := &job{Engine: e, Input: Input{Graph: g}}
	if err := e.machine.Run(ctx, j.measureSimilarity); err != nil {
		return nil, err
	}
	return j.similarity, nil
}

func (j *job) measureSimilarity() {
	form, alpha := affinity.Product, DefaultAlpha
	if j.opts.Alpha != nil {
		form, alpha = affinity.Saturating, *j.opts.Alpha
	}
	if j.opts.Normalization == Maximum {
		form = affinity.Proportional
	}
	j.builder.Build(j.machine, j.Graph, form, alpha, j.off, &j.affinity)
	s := &Similarity{TriangleRatio: j.affinity.TriangleRatio, WeightsOnly: alpha == 0, graph: j.Graph, formula: j.affinity.Formula}
	s.paper = sync.OnceValue(func() *affinity.Formula {
		form := max(s.formula.Form, affinity.Saturating)
		return &affinity.Formula{Form: form, Alpha: s.formula.Alpha, Scale: affinity.ScaleOf(s.graph, form)}
	})
	j.similarity = s
}

// Alpha returns the share of the structural similarity in the combined one.
func (s *Similarity) Alpha() float64 { return s.formula.Alpha }

// Structural returns formula (10), on open neighbourhoods:
//
//	S = common neighbours / sqrt(degree of u * degree of v)
//
// It is 0 if either vertex has no neighbour.
func (s *Similarity) Structural(u, v uint32) float64 {
	own, other := s.graph.Neighbors(u), s.graph.Neighbors(v)
	if len(own) == 0 || len(other) == 0 {
		return 0
	}
	return kernels.Structural(len(kernels.AppendCommon(nil, own, other)), len(own), len(other))
}

// Weight returns the normalised weight w' of formula (9). It is 0 without an
// edge, and for u = v.
func (s *Similarity) Weight(u, v uint32) float64 { return s.paper().Normalize(s.rawWeight(u, v)) }

// Combined returns formula (11): C = alpha*S + (1-alpha)*w'.
func (s *Similarity) Combined(u, v uint32) float64 {
	return s.paper().Combine(s.Structural(u, v), s.rawWeight(u, v))
}

func (s *Similarity) rawWeight(u, v uint32) float64 {
	if u == v {
		return 0
	}
	return s.graph.Weight(u, v)
}

// Arcs returns C as the engine uses it, in multiples of 2^-16, for each arc in the
// order of Graph.CSR. Workers limits the goroutines; zero means GOMAXPROCS.
func (s *Similarity) Arcs(ctx context.Context, workers int) ([]float64, error) {
	return s.arcs(ctx, s.formula.Form, workers)
}

// CombinedArcs is Arcs for formula (11), which metrics and baselines are given.
func (s *Similarity) CombinedArcs(ctx context.Context, workers int) ([]float64, error) {
	return s.arcs(ctx, s.paper().Form, workers)
}

func (s *Similarity) arcs(ctx context.Context, form affinity.Form, workers int) ([]float64, error) {
	machine, err := kernels.NewMachine(kernels.Auto, workers)
	if err != nil {
		return nil, err
	}
	var built affinity.Graph
	err = machine.Run(ctx, func() { new(affinity.Builder).Build(machine, s.graph, form, s.formula.Alpha, "", &built) })
	if err != nil {
		return nil, err
	}
	arcs := make([]float64, len(built.Weights))
	for arc, units := range built.Weights {
		arcs[arc] = float64(units) / kernels.Unit
	}
	return arcs, nil
}
