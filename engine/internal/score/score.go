// Package score says how well hard clusters describe a graph.
//
// The gain G is the nats by which the clusters shorten its description; see
// blockModel. An edge counts there as
//
//	(1 - lambda) + lambda C / mean C
//
// The index, of which lower is better, corrects the gain by the graph's [Texture]:
//
//	index = -(G + credit ln c) exp(-charge (1 - E))
//
// where E is the share of C inside clusters. Without a gain, it is -G.
package score

import (
	"math"

	"github.com/penumbra-graph/penumbra/engine/internal/affinity"
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/engine/internal/rule"
	"github.com/penumbra-graph/penumbra/kernels"
)

// Score is the gain of some clusters, and what its index and their worth need.
type Score struct {
	Gain float64
	// LabelCost is the nats of saying which vertex is in which cluster.
	LabelCost float64
	Clusters  int
	// Mixing is that of C, and counted that of the edges as they count.
	partition.Mixing
	counted partition.Mixing
}

// Modularity is E - q.
func (s *Score) Modularity() float64 { return s.Inside - s.Chance }

// Scorer scores the clusters of one graph.
type Scorer struct {
	graph     *affinity.Graph
	off       rule.Rule
	model     blockModel
	lambda    float64
	describer describer
	common    []uint32
}

// Load prepares for a graph that has edges.
func (s *Scorer) Load(g *affinity.Graph, off rule.Rule) {
	s.graph, s.off, s.lambda = g, off, similarityShare(g, off)
	s.model = blockModel{float64(g.Linked), g.Edges(), off != rule.UnnamedClusters}
}

// similarityShare returns lambda = min(1, max(1.05 f^4, density^8)). C is derived from
// the edges and overstates their evidence, so plain counts are the rule. But counts
// miss what is in the triangles if these are far beyond chance, and say nothing if
// nearly all pairs have an edge.
func similarityShare(g *affinity.Graph, off rule.Rule) (lambda float64) {
	if off == rule.EdgeCounts {
		return 1
	}
	if off != rule.TrustedSimilarity {
		lambda = 1.05 * math.Pow(g.Trust(), 4)
	}
	if off != rule.DenseSimilarity {
		lambda = max(lambda, math.Pow(g.Edges()/pairsOf(float64(g.Linked)), 8))
	}
	return min(lambda, 1)
}

// NeedsCounts reports whether Weigh reads the counted groups.
func (s *Scorer) NeedsCounts() bool { return s.lambda < 1 }

// Evidence is groups in edges as they count, and the nats that each saves by itself.
type Evidence struct {
	partition.Groups
	saved []float64
}

// Take appends group i of other.
func (e *Evidence) Take(other *Evidence, i int) {
	e.Add(other.Volume[i], other.Inner[i], other.Size[i])
}

// Weigh writes the evidence of some groups, given their sums of C and of firm arcs.
func (s *Scorer) Weigh(similar, counted *partition.Groups, out *Evidence) {
	out.CopyFrom(similar)
	if !s.NeedsCounts() {
		counted = similar
	}
	perArc, perUnit := 1-s.lambda, s.lambda*2*s.graph.Edges()/s.graph.Total
	for i := range out.Volume {
		out.Volume[i] = perArc*counted.Volume[i] + perUnit*similar.Volume[i]
		out.Inner[i] = perArc*counted.Inner[i] + perUnit*similar.Inner[i]
	}
}

// Score scores clusters, given their sums of C and their evidence.
func (s *Scorer) Score(m *kernels.Machine, similar *partition.Groups, evidence *Evidence) Score {
	sums := s.describer.sums(m, s.model, evidence)
	return Score{
		Gain: -s.model.length(sums, float64(similar.Count())), LabelCost: s.model.labelCost(sums),
		Clusters: similar.Count(), Mixing: similar.Mixing(s.graph.Total), counted: sums.Mixing,
	}
}

// Worth is the index near one set of clusters, as a sum over clusters, in nats of gain.
type Worth struct {
	// A cluster is worth what it saves by itself, and these for each unit of its inner
	// sum, its squared volume and its C that is cut; less a price.
	perInner, perSquare, perCut float64
	price, priceAlone           float64
}

// Worth linearises the terms that all clusters share, at a score that has a gain.
func (s *Scorer) Worth(at *Score, texture Texture) Worth {
	n, edges, c, between := s.model.vertices, s.model.edges, float64(at.Clusters), at.counted.Between()
	w := Worth{
		perInner:   -(math.Log(between) + 1) / 2,
		perSquare:  between / (4 * edges),
		perCut:     -texture.credited(at) * texture.charge / s.graph.Total,
		priceAlone: math.Log(max(n-c, 1)/c) + math.Log(edges*at.counted.Inside/c+1) - texture.credit/c,
	}
	w.price = w.priceAlone
	if s.model.unnamed {
		w.price -= math.Log(c)
	}
	return w
}

// Of returns the worth of group i, whose evidence has been scored.
func (w *Worth) Of(similar *partition.Groups, evidence *Evidence, i int) float64 {
	price := w.price
	if similar.Size[i] == 1 {
		price = w.priceAlone
	}
	shared := w.perInner*evidence.Inner[i] + w.perSquare*evidence.Volume[i]*evidence.Volume[i]
	return evidence.saved[i] + shared + w.perCut*(similar.Volume[i]-similar.Inner[i]) - price
}
