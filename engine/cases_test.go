package engine

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"testing"

	"github.com/penumbra-graph/penumbra/bench/sketch"
	"github.com/penumbra-graph/penumbra/bench/suites"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
	"github.com/penumbra-graph/penumbra/sparse/graphio"
)

func TestSmallCases(t *testing.T) {
	for _, c := range []struct {
		file string
		opts Options
		// group gives the right cluster of each id, where there is one right answer.
		group                  func(id int) int
		clusters, disconnected int
	}{
		{"faint-bridges", Options{}, func(id int) int { return id / 15 }, 20, 0},
		{"faint-bridges-8", Options{}, func(id int) int { return id / 3 }, 3, 0},
		{"ring-of-triangles", Options{}, func(id int) int { return id / 3 }, 30, 0},
		{"clique-with-leaves", Options{}, nil, 1, 0},
		{"star-100", Options{Resolution: 4}, nil, 1, 0},
		{"complete-30", Options{Clusters: 2, MinSize: 5}, nil, 2, 0},
		{"three-cliques", Options{Clusters: 2}, nil, 2, 1},
	} {
		input := must(graphio.ReadFile(t.Context(), "testdata/"+c.file+".tsv", graphio.ReadOptions{}))
		for c.opts.Seed = range uint64(20) {
			r := clustered(t, input.Graph, c.opts)
			wrong := c.group != nil && agreement(t, r, func(v int) int { return c.group(must(strconv.Atoi(input.Names.Name(uint32(v))))) }) != 1
			if wrong || r.Clusters() != c.clusters || r.Disconnected != c.disconnected {
				t.Errorf("%s, seed %d: %d clusters, %d of them disconnected: %v", c.file, c.opts.Seed, r.Clusters(), r.Disconnected, r.Strongest())
			}
		}
	}
}

func TestTheDemosLeadersAreInFourClusters(t *testing.T) {
	input := must(graphio.ReadFile(t.Context(), "../cmd/penumbra/lesmis.tsv", graphio.ReadOptions{}))
	names := input.Names.Strings()
	for seed := range uint64(300) {
		labels, led := clustered(t, input.Graph, Options{Seed: seed}).Strongest(), map[int]bool{}
		for _, leader := range []string{"Myriel", "Thenardier", "Enjolras", "Tholomyes"} {
			led[labels[slices.Index(names, leader)]] = true
		}
		if len(led) != 4 {
			t.Errorf("seed %d: they lead %d clusters", seed, len(led))
		}
	}
}

// Every graph of up to 7 vertices has a numbering by falling degree, and those are all tried.
func TestClustersOfEveryTinyGraphAreConnected(t *testing.T) {
	const n = 7
	pairs, e := sketch.Sketch{}.Clique(0, n), must(New(Options{Workers: 1}))
	for chosen := range uint(1 << len(pairs)) {
		var degrees [n]int
		for rest := chosen; rest > 0; rest &= rest - 1 {
			degrees[pairs[bits.TrailingZeros(rest)].U]--
			degrees[pairs[bits.TrailingZeros(rest)].V]--
		}
		if !slices.IsSorted(degrees[:]) {
			continue
		}
		var s sketch.Sketch
		for rest := chosen; rest > 0; rest &= rest - 1 {
			s = append(s, pairs[bits.TrailingZeros(rest)])
		}
		g := s.Graph()
		if r := must(e.Cluster(t.Context(), g)); suites.Pieces(g, r.Strongest()) != r.Clusters() {
			t.Fatalf("%v: %v", s, r.Strongest())
		}
	}
}

func TestAnEdgesInfluenceGoesToZeroWithItsWeight(t *testing.T) {
	for name, s := range map[string]sketch.Sketch{
		"planted":    sketch.Of(planted(t, 600).Graph),
		"neighbours": sketch.Blobs(sketch.Seeded(1), 600, 5, 4, 7).NearestNeighbours(10),
	} {
		g := s.Graph()
		want := clustered(t, g, Options{})
		// Three times as many edges as the graph has.
		added := slices.DeleteFunc(sketch.Sketch{}.Block(sketch.Seeded(2), 0, 600, 0.1), func(e sparse.Edge) bool { return g.Weight(e.U, e.V) > 0 })
		for weight, most := range map[float64]float64{1e-3: 0.02, 1e-6: 0.005, 1e-300: 0.005} {
			got := clustered(t, slices.Concat(s, added.Weighed(func(sparse.Edge) float64 { return weight })).Graph(), Options{})
			var change float64
			for v := range uint32(600) {
				own, other := want.Of(v)[0], got.Of(v)[0]
				change += (math.Abs(own.Degree-other.Degree) + math.Abs(own.Support-other.Support)) / 600
			}
			labels := want.Strongest()
			if score := agreement(t, got, func(v int) int { return labels[v] }); change > most || score < 1-4*most {
				t.Errorf("%s, weight %v: AMI %.3f, and a vertex changes by %.4f", name, weight, score, change)
			}
		}
	}
}

func TestRandomAttributesOnAStarAreNotSignificant(t *testing.T) {
	for _, leaves := range []int{10, 100, 1000} {
		for seed := range 6 {
			random := sketch.Seeded(seed)
			var b sparse.AttributeBuilder
			for v := range uint32(leaves + 1) {
				for k := range 1 + seed/2 {
					_ = b.Category(v, fmt.Sprint("kind", k), fmt.Sprint(random.IntN(2+seed)))
					if seed%2 == 1 {
						_ = b.Number(v, fmt.Sprint("size", k), random.NormFloat64())
					}
				}
			}
			for _, c := range []int{0, 3} {
				if r := clustered(t, sketch.Star(leaves).Graph(), Options{Clusters: c, Attributes: b.Build()}); r.Significant {
					t.Errorf("%d leaves, draw %d, c = %d: L = %.1f with %d clusters", leaves, seed, c, r.DescriptionLength, r.Clusters())
				}
			}
		}
	}
}

func TestCutsThroughOneCloudAreCalledAContinuum(t *testing.T) {
	for _, dimensions := range []int{2, 3, 5, 10, 20, 50} {
		for _, blobs := range []int{1, 4} {
			for _, n := range []int{1000} {
				g := sketch.Blobs(sketch.Seeded(dimensions), n, dimensions, blobs, 8).NearestNeighbours(15).Graph()
				for _, c := range []int{0, 4}[:1+kernels.Indicator(dimensions <= 10)] {
					if r := clustered(t, g, Options{Clusters: c}); r.Continuum != (blobs == 1) {
						t.Errorf("%d points of %d blobs in %d dimensions, c = %d: %d clusters, continuum: %v", n, blobs, dimensions, c, r.Clusters(), r.Continuum)
					}
				}
			}
		}
	}
	for _, c := range slices.Concat(must(suites.Sparse()), must(suites.SmallOverlapping())) {
		if clustered(t, c.Graph, Options{}).Continuum {
			t.Errorf("%s: called a continuum", c.Name)
		}
	}
}

func TestAGivenCountMeetsAnyFeasibleMinSize(t *testing.T) {
	for _, s := range []sketch.Sketch{sketch.Star(29), sketch.Sketch{}.Clique(0, 30).Lognormal(sketch.Seeded(1), 1), sketch.Sketch{}.Clique(0, 24).Clique(24, 3).Clique(27, 3)} {
		for _, c := range []int{2, 3, 6} {
			r, leads := clustered(t, s.Graph(), Options{Clusters: c, MinSize: 30 / c}), make([]int, c)
			for _, label := range r.Strongest() {
				leads[label]++
			}
			if slices.Min(leads) != 30/c {
				t.Errorf("c = %d: the sizes are %v", c, leads)
			}
		}
	}
}

func TestOneEngineServesGraphsWithTheirOwnAttributes(t *testing.T) {
	e := must(New(Options{}))
	for _, groups := range []int{2, 5} {
		group := func(v int) int { return v % groups }
		in := Input{Graph: new(sparse.Graph).WithVertices(300), Attributes: topicWords(300, 15, 0.6, group)}
		if score := agreement(t, must(e.Run(t.Context(), in)), group); score < 0.95 {
			t.Errorf("%d groups: AMI %.2f", groups, score)
		}
	}
}
