package engine

import (
	"slices"
	"testing"

	"github.com/penumbra-graph/penumbra/bench/lfr"
	"github.com/penumbra-graph/penumbra/bench/sketch"
	"github.com/penumbra-graph/penumbra/bench/suites"
	"github.com/penumbra-graph/penumbra/engine/internal/rule"
	"github.com/penumbra-graph/penumbra/sparse"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Each rule has a graph that scores under a floor without it.
func TestEveryRuleIsNeeded(t *testing.T) {
	shapes, mixed, shared := must(suites.Shapes()), must(suites.Sparse()), must(suites.SmallOverlapping())
	shape := func(name string) []*suites.Case {
		return shapes[slices.IndexFunc(shapes, func(c *suites.Case) bool { return c.Name == name }):][:1]
	}
	large := must(suites.Planted(func(p *lfr.Params) {
		p.Vertices, p.Degree, p.MinCluster, p.MaxCluster = 3000, 12, 30, 600
		p.Mixing, p.WeightMixing, p.Overlap, p.Seed = 0.4, 0.4, 0, 6
	}))
	blobs := func(seed, neighbours int) []*suites.Case {
		near := sketch.Blobs(sketch.Seeded(seed), 400, 10, 8, 4).NearestNeighbours(neighbours)
		return []*suites.Case{suites.Drawn("blobs", near, func(v int) int { return v % 8 })}
	}
	ami, onmi := (*suites.Case).AMI, (*suites.Case).ONMI
	needs := map[rule.Rule]struct {
		cases []*suites.Case
		score suites.Scorer
		floor float64
	}{
		rule.CommonNeighbours:  {mixed[1:2], ami, 0.78},
		rule.Damping:           {shape("cliques with wild weights"), ami, 0.9},
		rule.WeightCap:         {shape("one huge weight"), ami, 0.995},
		rule.FaintEdges:        {shape("triangles among faint edges"), ami, 0.95},
		rule.EdgeCounts:        {shape("noisy weights"), ami, 0.9},
		rule.TrustedSimilarity: {shape("neighbours in touching blobs"), ami, 0.71},
		rule.DenseSimilarity:   {shape("wide kernel"), ami, 0.65},
		rule.UnnamedClusters:   {shape("ring of triangles"), ami, 0.95},
		rule.Continuum:         {shape("neighbours in a plane"), ami, 0.95},
		rule.ClearLead:         {blobs(3, 20), ami, 0.82},
		rule.Overlap:           {shared[1:2], onmi, 0.89},
		rule.MixedCut:          {shared[1:2], onmi, 0.89},
		rule.Cycles:            {mixed[1:2], ami, 0.78},
		rule.RoughLadder:       {[]*suites.Case{large}, ami, 0.9},
		rule.Founding:          {shape("giant with cliques"), ami, 0.95},
		rule.FittedResolution:  {blobs(1, 10), ami, 0.78},
	}
	for _, each := range rule.All {
		need := needs[each]
		mean := func(off rule.Rule) float64 {
			return must(suites.Mean(need.cases, need.score, 3, func(g *sparse.Graph, seed uint64) (*sparse.Memberships, error) {
				return must(Cluster(rule.Without(t.Context(), off), g, Options{Seed: seed})).Memberships, nil
			}))
		}
		if with, without := mean(""), mean(each); with < need.floor || without >= need.floor {
			t.Errorf("%s: %.3f with it and %.3f without, for a floor of %.2f", each, with, without, need.floor)
		}
	}
}
