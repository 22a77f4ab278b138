package engine

import (
	"math"
	"slices"
	"testing"

	"github.com/penumbra-graph/penumbra/bench/lfr"
	"github.com/penumbra-graph/penumbra/bench/sketch"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/plugins/metrics"
	"github.com/penumbra-graph/penumbra/sparse"
)

func TestBlobsAreNotCutIntoPatches(t *testing.T) {
	for _, c := range [][4]int{{300, 2, 3, 10}, {900, 2, 3, 10}, {900, 2, 6, 15}, {900, 8, 4, 10}} {
		eachSeed(t, sketch.Blobs(sketch.Seeded(c[0]), c[0], c[1], c[2], 7.5).NearestNeighbours(c[3]), func(t *testing.T, r *Result) {
			if score := agreement(t, r, func(v int) int { return v % c[2] }); score < 0.9 || !r.Significant {
				t.Errorf("%v: AMI %.2f with %d clusters", c, score, r.Clusters())
			}
		})
	}
}

// Their cuts are soft too, but they are no continuum.
func TestSmallAndHeavilyOverlappingClustersStayApart(t *testing.T) {
	for _, mixing := range []float64{0, 0.3} {
		p := planted(t, 3000, func(p *lfr.Params) {
			p.MinCluster, p.MaxCluster, p.Overlap, p.Mixing, p.WeightMixing = 10, 50, 0.3, mixing, mixing
		})
		r := clustered(t, p.Graph, Options{})
		if score, _ := metrics.ONMI(r.Cover(), p.Clusters, r.Vertices()); score < 0.92 {
			t.Errorf("mixing %v: ONMI %.3f with %d of %d clusters", mixing, score, r.Clusters(), len(p.Clusters))
		}
	}
}

func TestBlocksBesideThousandsOfPairsAreSignificant(t *testing.T) {
	s := sketch.RingOfCliques(4, 15)
	for pair := range 5000 {
		s = s.Edge(60+2*pair, 61+2*pair, 1)
	}
	eachSeed(t, s, func(t *testing.T, r *Result) {
		if r.Clusters() != 5004 || !r.Significant {
			t.Errorf("%d clusters, significant: %v", r.Clusters(), r.Significant)
		}
	})
}

func TestSupportTellsNoiseApart(t *testing.T) {
	const n, noisy = 3000, 300
	for _, c := range []struct {
		degree          int
		overlap, mixing float64
	}{{20, 0, 0.3}, {20, 0.3, 0.3}, {20, 0.1, 0.5}, {8, 0.1, 0.3}, {3, 0.1, 0.3}, {1, 0, 0.3}} {
		p := planted(t, n, func(p *lfr.Params) { p.Overlap, p.Mixing, p.WeightMixing = c.overlap, c.mixing, c.mixing })
		s, random := sketch.Of(p.Graph), sketch.Seeded(1)
		for v := n; v < n+noisy; v++ {
			for range c.degree {
				s = s.Edge(v, (v+1+random.IntN(n+noisy-1))%(n+noisy), s[random.IntN(len(s))].Weight)
			}
		}
		clean, r := clustered(t, p.Graph, Options{}), clustered(t, s.Graph(), Options{})

		var ordered float64
		for noise := uint32(n); noise < n+noisy; noise++ {
			for v := range uint32(n) {
				ordered += float64(kernels.Indicator(r.Of(v)[0].Support > r.Of(noise)[0].Support))
			}
		}
		cover := r.Cover()
		apart := 0
		for i, members := range cover {
			cover[i] = slices.DeleteFunc(slices.Clone(members), func(v uint32) bool { return v >= n })
			apart += len(members) * kernels.Indicator(len(cover[i]) == 0)
		}
		if apart > noisy/8 && c.degree > 1 {
			t.Errorf("%+v: %d noise vertices form clusters of their own", c, apart)
		}
		before, _ := metrics.ONMI(clean.Cover(), p.Clusters, n)
		after, _ := metrics.ONMI(cover, p.Clusters, n)
		if auc := ordered / n / noisy; auc < 0.95 || after < before-0.02 {
			t.Errorf("%+v: AUC %.3f; ONMI %.3f without the noise and %.3f with it", c, auc, before, after)
		}
	}
}

func TestWeightsAndTopologyShadeIntoEachOther(t *testing.T) {
	const n, size = 1000, 100
	for _, c := range []struct{ denser, heavier float64 }{{3, 8}, {4, 6}, {5, 4}, {7, 2.5}, {12, 1}} {
		random := sketch.Seeded(1)
		s := sketch.Sketch{}.Block(random, 0, n, 0.01)
		for first := 0; first < n; first += size {
			s = s.Block(random, first, size, 0.01*(c.denser-1))
		}
		s = s.Lognormal(random, 0.5).Weighed(func(e sparse.Edge) float64 {
			return e.Weight * math.Pow(c.heavier, float64(kernels.Indicator(e.U/size == e.V/size)))
		})
		eachSeed(t, s, func(t *testing.T, r *Result) {
			if score := agreement(t, r, func(v int) int { return v / size }); score < 0.8 || !r.Significant {
				t.Errorf("%+v: AMI %.2f at rho = %.2f", c, score, r.Similarity.TriangleRatio)
			}
		})
	}
}

func TestFaintUnequalGroupsOfACompleteGraphStayApart(t *testing.T) {
	group := func(v int) int { return min(v/100, 1) }
	s := sketch.Sketch{}.Clique(0, 400).Weighed(func(e sparse.Edge) float64 {
		return 1 + 0.05*float64(kernels.Indicator(group(int(e.U)) == group(int(e.V))))
	})
	eachSeed(t, s, func(t *testing.T, r *Result) {
		if score := agreement(t, r, group); score != 1 || !r.Significant {
			t.Errorf("AMI %.2f with %d clusters", score, r.Clusters())
		}
	})
}

func TestLargeClustersInASparseGraphStayApart(t *testing.T) {
	for seed := range uint64(16) {
		p := planted(t, 3000, func(p *lfr.Params) {
			p.Seed, p.Degree, p.MinCluster, p.MaxCluster, p.Mixing, p.WeightMixing, p.Overlap = seed, 12, 30, 600, 0.4, 0.4, 0
		})
		if got := clustered(t, p.Graph, Options{}).Clusters(); got < len(p.Clusters) || got > len(p.Clusters)+4 {
			t.Errorf("graph %d: %d clusters, want %d", seed, got, len(p.Clusters))
		}
	}
}
