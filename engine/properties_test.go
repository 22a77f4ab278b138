package engine

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/penumbra-graph/penumbra/bench/lfr"
	"github.com/penumbra-graph/penumbra/bench/sketch"
	"github.com/penumbra-graph/penumbra/bench/suites"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

func checkInvariants(t fataler, g *sparse.Graph, opts Options, r *Result) {
	t.Helper()
	if r.Vertices() != g.Vertices() {
		t.Fatalf("%d of %d vertices", r.Vertices(), g.Vertices())
	}
	uppers, sets := make([]int, g.Vertices()), map[string]bool{}
	for cluster := range r.Clusters() {
		upper := slices.Sorted(slices.Values(r.Upper(cluster)))
		for _, v := range upper {
			uppers[v]++
		}
		for _, v := range r.Lower(cluster) {
			if _, found := slices.BinarySearch(upper, v); !found {
				t.Fatalf("cluster %d: %d is in the lower approximation only", cluster, v)
			}
		}
		switch set := fmt.Sprint(upper); {
		case len(upper) == 0 || (sets[set] && opts.Clusters == 0):
			t.Fatalf("cluster %d is empty or a duplicate: %s", cluster, set)
		case opts.Clusters == 0 && opts.Attributes == nil && !connected(g, upper):
			t.Fatalf("cluster %d is in pieces: %s", cluster, set)
		case cluster > 0 && len(upper) > len(r.Upper(cluster-1)):
			t.Fatalf("cluster %d is larger than the one before", cluster)
		default:
			sets[set] = true
		}
	}
	pieces := suites.Pieces(g, r.Strongest())
	if (pieces > r.Clusters()) != (r.Disconnected > 0) || (r.Disconnected > 0 && opts.Clusters == 0 && opts.Attributes == nil) {
		t.Fatalf("%d clusters lie in %d pieces, and %d are said to be disconnected", r.Clusters(), pieces, r.Disconnected)
	}
	if r.Clusters() < 2 && r.Significant {
		t.Fatalf("%d clusters are called significant", r.Clusters())
	}
	for v := range uint32(g.Vertices()) {
		row, sum := r.Of(v), 0.0
		for _, m := range row {
			sum += m.Degree
			if !(m.Degree > 0 && m.Support >= 0 && m.Support <= 1) {
				t.Fatalf("vertex %d has %+v", v, m)
			}
		}
		switch {
		case len(row) == 0 && g.Degree(v) > 0 && opts.Clusters == 0 && opts.MinSize < 2 && opts.Density == 0,
			len(row) > 0 && g.Degree(v) == 0 && opts.Attributes == nil:
			t.Fatalf("vertex %d of degree %d has %v", v, g.Degree(v), row)
		case len(row) == 0:
		case math.Abs(sum-1) > 1e-12:
			t.Fatalf("the memberships of vertex %d sum to %v", v, sum)
		case row[0].Region == sparse.Outside || (row[0].Region == sparse.Core) != (uppers[v] == 1):
			t.Fatalf("vertex %d is in %d upper approximations, with %v", v, uppers[v], row)
		}
	}
	if opts.Clusters > 0 && (r.Clusters() < opts.Clusters || r.Clusters() > max(opts.Clusters, opts.MaxClusters)) {
		t.Fatalf("%d clusters for %d..%d", r.Clusters(), opts.Clusters, opts.MaxClusters)
	}
	if last := r.Clusters() - 1; last >= 0 && len(r.Upper(last)) < opts.MinSize {
		t.Fatalf("a cluster has %d vertices, under %d", len(r.Upper(last)), opts.MinSize)
	}
	for _, value := range append([]float64{r.DescriptionLength}, r.Objective...) {
		if math.IsNaN(value) || math.IsInf(value, 0) {
			t.Fatalf("L = %v and J = %v", r.DescriptionLength, r.Objective)
		}
	}
}

func connected(g *sparse.Graph, sorted []uint32) bool {
	seen, queue := map[uint32]bool{sorted[0]: true}, sorted[:1:1]
	for head := 0; head < len(queue); head++ {
		for _, v := range g.Neighbors(queue[head]) {
			if _, member := slices.BinarySearch(sorted, v); member && !seen[v] {
				seen[v], queue = true, append(queue, v)
			}
		}
	}
	return len(queue) == len(sorted)
}

func rowsOf(r *Result) [][]sparse.Membership {
	rows := make([][]sparse.Membership, r.Vertices())
	for v := range rows {
		rows[v] = r.Of(uint32(v))
	}
	return rows
}

func sameResult(a, b *Result) bool {
	return reflect.DeepEqual(rowsOf(a), rowsOf(b)) && slices.Equal(a.Objective, b.Objective) && fmt.Sprint(a.Curve, a.Levels) == fmt.Sprint(b.Curve, b.Levels)
}

// anyGraph draws cliques, stars and stray edges over a few vertices.
func anyGraph(t *rapid.T) (s sketch.Sketch) {
	n := rapid.IntRange(1, 90).Draw(t, "vertices")
	vertex := rapid.IntRange(0, n-1)
	for range rapid.IntRange(0, 8).Draw(t, "shapes") {
		first, size := vertex.Draw(t, "first"), rapid.IntRange(2, 12).Draw(t, "size")
		if rapid.Bool().Draw(t, "clique") {
			s = s.Clique(first, size)
			continue
		}
		for range 4 * size {
			s = s.Edge(first, vertex.Draw(t, "leaf"), 1)
		}
	}
	for range rapid.IntRange(0, 3*n).Draw(t, "strays") {
		s = s.Edge(vertex.Draw(t, "u"), vertex.Draw(t, "v"), 1)
	}
	return s.Lognormal(sketch.Seeded(rapid.IntRange(0, 99).Draw(t, "weights")), rapid.SampledFrom([]float64{0, 1, 10, 100}).Draw(t, "sigma"))
}

func anyOptions(t *rapid.T, g *sparse.Graph) Options {
	opts := Options{
		Alpha:         rapid.SampledFrom([]*float64{nil, nil, new(0.0), new(1.0)}).Draw(t, "alpha"),
		Normalization: rapid.SampledFrom([]Normalization{Typical, Maximum}).Draw(t, "normalization"),
		Fuzzifier:     rapid.SampledFrom([]float64{2, 1 + 1e-12, 1.0001, 1.5, 5, MaxFuzzifier}).Draw(t, "m"),
		Threshold:     rapid.SampledFrom([]float64{0.25, 1e-9, 0.6, 1}).Draw(t, "threshold"),
		MinSize:       rapid.SampledFrom([]int{0, 0, 3, 10}).Draw(t, "min size"),
		AllLevels:     rapid.Bool().Draw(t, "all levels"),
		Seed:          rapid.Uint64().Draw(t, "seed"),
	}
	switch rapid.IntRange(0, 5).Draw(t, "how many") {
	case 0:
		opts.Clusters = rapid.IntRange(1, g.Vertices()+1).Draw(t, "c")
	case 1:
		opts.Clusters, opts.MaxClusters = 1, rapid.IntRange(1, 6).Draw(t, "most")
	case 2:
		opts.Resolution = rapid.SampledFrom([]float64{1e-9, 0.5, 3, 1e9}).Draw(t, "resolution")
	case 3:
		opts.Density = rapid.SampledFrom([]float64{1e-9, 0.1, 0.99}).Draw(t, "density")
	}
	if rapid.IntRange(0, 2).Draw(t, "attributes") == 0 {
		random, groups := sketch.Seeded(1), rapid.IntRange(1, 40).Draw(t, "groups")
		var b sparse.AttributeBuilder
		for v := range uint32(g.Vertices()) {
			if group := int(v) * groups / g.Vertices(); random.IntN(5) > 0 {
				_ = b.Category(v, "group", fmt.Sprint(group))
				_ = b.Number(v, "level", 1e300*float64(group)*random.Float64())
				_ = b.Word(v, "text", fmt.Sprint(group+random.IntN(3)), math.Exp(20*random.NormFloat64()))
			}
		}
		opts.Attributes = b.Build()
	}
	return opts
}

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func linkedVertices(g *sparse.Graph) (count int) {
	for v := range uint32(g.Vertices()) {
		count += min(1, g.Degree(v))
	}
	return count
}

// One engine serves all cases, so stale buffers would show as well.
func TestAnyGraphGivesOneValidResultAtEveryLevel(t *testing.T) {
	engines := map[kernels.Level]*Engine{}
	for _, level := range kernels.Supported() {
		engines[level], _ = New(Options{Kernels: level, Workers: 2})
	}
	rapid.Check(t, func(t *rapid.T) {
		g := anyGraph(t).Graph()
		opts := anyOptions(t, g)
		want, err := Cluster(t.Context(), g, opts)
		if errors.Is(err, ErrClusterCount) && max(opts.Clusters*opts.MinSize, opts.Clusters, opts.MaxClusters) > linkedVertices(g) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		checkInvariants(t, g, opts, want)
		for level, e := range engines {
			e.opts = opts.WithDefaults()
			if got, err := e.Cluster(t.Context(), g); err != nil || !sameResult(got, want) {
				t.Fatalf("a reused %v engine differs with %+v: %v", level, opts, err)
			}
		}
	})
}

func TestWorkersAndLevelsChangeNothing(t *testing.T) {
	vertices := 6000
	if testing.Short() {
		vertices = 500
	}
	hubs := func(p *lfr.Params) {
		p.MaxDegree, p.MaxCluster, p.Overlap, p.Memberships, p.Mixing = 200, 200, 0.3, 3, 0.4
	}
	for name, g := range map[string]*sparse.Graph{
		"planted": planted(t, vertices, hubs).Graph,
		"random":  sketch.Sketch{}.Block(sketch.Seeded(1), 0, vertices, 8/float64(vertices)).Lognormal(sketch.Seeded(2), 1).Graph(),
	} {
		want := clustered(t, g, Options{Workers: 1, Kernels: kernels.Scalar})
		for _, level := range kernels.Supported() {
			for _, workers := range []int{1, 2, 7} {
				if got, err := Cluster(t.Context(), g, Options{Workers: workers, Kernels: level}); err != nil || !sameResult(got, want) {
					t.Errorf("%s: %v kernels on %d workers differ: %v", name, level, workers, err)
				}
			}
		}
	}
}

func TestScalingAllWeightsChangesNothing(t *testing.T) {
	for name, s := range map[string]sketch.Sketch{
		"planted":    sketch.Of(planted(t, 1000).Graph),
		"unweighted": sketch.RingOfCliques(30, 5),
		"random":     sketch.Sketch{}.Block(sketch.Seeded(1), 0, 300, 0.1).Lognormal(sketch.Seeded(2), 1),
	} {
		want := clustered(t, s.Graph(), Options{})
		for _, factor := range []float64{1000, 1e-9, 1e30, 1e-300, 1e300} {
			scaled := s.Weighed(func(e sparse.Edge) float64 { return e.Weight * factor })
			if !sameResult(clustered(t, scaled.Graph(), Options{}), want) {
				t.Errorf("%s: weights times %v give another result", name, factor)
			}
		}
		twice := slices.Clone(s)
		for _, e := range s {
			twice = twice.Edge(int(e.V), int(e.U), e.Weight)
		}
		if !sameResult(clustered(t, twice.Graph(), Options{}), want) {
			t.Errorf("%s: listing both directions gives another result", name)
		}
	}
}

func TestSelfLoopsAndZeroWeightsTakeNoPart(t *testing.T) {
	s := sketch.RingOfCliques(6, 5)
	want := clustered(t, s.Graph(), Options{})
	if !sameResult(clustered(t, s.Edge(3, 3, 50).Edge(2, 17, 0).Graph(), Options{}), want) {
		t.Error("the result changed")
	}
}
