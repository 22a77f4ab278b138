package engine

import (
	"math"
	"slices"
	"testing"

	"github.com/penumbra-graph/penumbra/bench/sketch"
	"github.com/penumbra-graph/penumbra/plugins/metrics"
)

const seedsTried = 5

func eachSeed(t *testing.T, s sketch.Sketch, check func(t *testing.T, r *Result)) {
	t.Helper()
	g := s.Graph()
	for seed := range uint64(seedsTried) {
		check(t, clustered(t, g, Options{Seed: seed}))
	}
}

// agreement is the AMI of the strongest clusters with the given groups.
func agreement(t *testing.T, r *Result, group func(v int) int) float64 {
	t.Helper()
	want := make([]int, r.Vertices())
	for v := range want {
		want[v] = group(v)
	}
	score, err := metrics.AMI(r.Strongest(), want, metrics.Arithmetic)
	if err != nil {
		t.Fatal(err)
	}
	return score
}

func TestAVertexSharedByTwoCliquesIsHalfInEach(t *testing.T) {
	eachSeed(t, sketch.Sketch{}.Clique(0, 5).Clique(4, 5), func(t *testing.T, r *Result) {
		if r.Clusters() != 2 {
			t.Fatalf("%d clusters", r.Clusters())
		}
		for cluster := range 2 {
			if math.Abs(r.Degree(4, cluster)-0.5) > 0.001 || !slices.Equal(r.Boundary(cluster), []uint32{4}) || r.Accuracy(cluster) != 0.8 {
				t.Errorf("the shared vertex has %v; cluster %d has the boundary %v", r.Of(4), cluster, r.Boundary(cluster))
			}
		}
	})
}

func TestCliquesAreFoundOneByOne(t *testing.T) {
	for name, c := range map[string]struct {
		sketch      sketch.Sketch
		size        int
		significant bool
	}{
		"two triangles":          {sketch.Sketch{}.Clique(0, 3).Clique(3, 3).Edge(2, 3, 1), 3, false},
		"ring of 1000 4-cliques": {sketch.RingOfCliques(1000, 4), 4, true},
		"ring of 30 20-cliques":  {sketch.RingOfCliques(30, 20), 20, true},
		"one edge":               {sketch.Star(1), 2, false},
		"one clique":             {sketch.Sketch{}.Clique(0, 70), 70, false},
		"star":                   {sketch.Star(20_000), 20_001, false},
	} {
		t.Run(name, func(t *testing.T) {
			eachSeed(t, c.sketch, func(t *testing.T, r *Result) {
				if agreement(t, r, func(v int) int { return v / c.size }) != 1 || r.PartitionQuality() != 1 || r.Significant != c.significant {
					t.Errorf("%d clusters, Q = %v, significant: %v", r.Clusters(), r.PartitionQuality(), r.Significant)
				}
			})
		})
	}
}

func TestAGiantClusterBesideSmallCliquesStaysWhole(t *testing.T) {
	const giant = 1000
	for _, density := range []float64{0.01, 0.02, 0.1} {
		for _, size := range []int{4, 5, 8} {
			s := sketch.GiantWithCliques(density, size)
			eachSeed(t, s, func(t *testing.T, r *Result) {
				if score := agreement(t, r, func(v int) int { return max(0, v-giant+size) / size }); score < 0.97 {
					t.Errorf("density %v, cliques of %d: AMI %.3f with %d clusters", density, size, score, r.Clusters())
				}
			})
		}
	}
}

func TestTwoLargeBlocksAreTwoClusters(t *testing.T) {
	s := sketch.Sketch{}.Block(sketch.Seeded(1), 0, 1000, 0.015).Block(sketch.Seeded(2), 1000, 1000, 0.015).Block(sketch.Seeded(3), 0, 2000, 0.002)
	eachSeed(t, s, func(t *testing.T, r *Result) {
		if score := agreement(t, r, func(v int) int { return v / 1000 }); score < 0.98 || !r.Significant {
			t.Errorf("AMI %.3f with %d clusters, significant: %v", score, r.Clusters(), r.Significant)
		}
	})
}

func TestRandomGraphsAreNotSignificant(t *testing.T) {
	for _, n := range []int{60, 400, 2000} {
		for _, degree := range []float64{2, 4, 10, 40} {
			for _, sigma := range []float64{0, 0.5, 1, 2, 4} {
				for draw := range 2 {
					random := sketch.Seeded(draw)
					g := sketch.Sketch{}.Block(random, 0, n, degree/float64(n)).Lognormal(random, sigma).Graph()
					if r := clustered(t, g, Options{}); r.Significant {
						t.Errorf("n = %d, degree %v, sigma %v: L = %.1f with %d clusters", n, degree, sigma, r.DescriptionLength, r.Clusters())
					}
				}
			}
		}
	}
}

func TestWeightsDecideWhereTheTopologySaysNothing(t *testing.T) {
	for _, density := range []float64{0.2, 1} {
		eachSeed(t, sketch.WeightedGroups(density), func(t *testing.T, r *Result) {
			if score := agreement(t, r, func(v int) int { return v / 50 }); score < 0.98 || !r.Significant {
				t.Errorf("density %v: AMI %.3f, rho = %.2f", density, score, r.Similarity.TriangleRatio)
			}
		})
	}
	if r := clustered(t, sketch.WeightedGroups(1).Graph(), Options{Alpha: new(0.0)}); !r.Similarity.WeightsOnly || r.Similarity.Alpha() != 0 {
		t.Errorf("a given alpha became %v", r.Similarity.Alpha())
	}
}

func TestOneHugeWeightDoesNotEraseTheOthers(t *testing.T) {
	for name, c := range map[string]struct {
		sketch sketch.Sketch
		size   int
	}{
		"two triangles":   {sketch.Sketch{}.Clique(0, 3).Clique(3, 3).Edge(2, 3, 1), 3},
		"ring of cliques": {sketch.RingOfCliques(20, 6).Lognormal(sketch.Seeded(1), 0.3), 6},
		"weights alone":   {sketch.WeightedGroups(1), 50},
	} {
		eachSeed(t, c.sketch.Edge(0, 1, 1e9), func(t *testing.T, r *Result) {
			if score := agreement(t, r, func(v int) int { return v / c.size }); score != 1 {
				t.Errorf("%s: AMI %.3f", name, score)
			}
		})
	}
}

func TestPlantedOverlapsAreRecovered(t *testing.T) {
	p := planted(t, 3000)
	r := clustered(t, p.Graph, Options{})
	if score, err := metrics.ONMI(r.Cover(), p.Clusters, r.Vertices()); err != nil || score < 0.98 || !r.Converged || !r.Significant {
		t.Errorf("ONMI %.3f, converged: %v, significant: %v, %v", score, r.Converged, r.Significant, err)
	}
}
