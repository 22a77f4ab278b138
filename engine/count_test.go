package engine

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/penumbra-graph/penumbra/bench/sketch"
)

func TestEveryGivenCountIsMet(t *testing.T) {
	for name, s := range map[string]sketch.Sketch{
		"ring":         sketch.RingOfCliques(6, 5),
		"clique":       sketch.Sketch{}.Clique(0, 12),
		"star":         sketch.Star(12),
		"disconnected": sketch.RingOfCliques(3, 4).Clique(20, 6).Clique(30, 3).Edge(40, 41, 1),
	} {
		g := s.Graph()
		for c := 1; c <= linkedVertices(g); c++ {
			strongest := slices.DeleteFunc(clustered(t, g, Options{Clusters: c}).Strongest(), func(label int) bool { return label < 0 })
			if slices.Sort(strongest); len(slices.Compact(strongest)) != c {
				t.Errorf("%s: not all %d clusters are some vertex's strongest", name, c)
			}
		}
		_, err := Cluster(t.Context(), g, Options{Clusters: linkedVertices(g) + 1})
		if !errors.Is(err, ErrClusterCount) || !strings.Contains(err.Error(), "vertices have edges") {
			t.Errorf("%s: more clusters than vertices: %v", name, err)
		}
	}
}

func TestAGivenCountLeavesOutOnlySmallComponents(t *testing.T) {
	r := clustered(t, sketch.RingOfCliques(2, 20).Edge(40, 41, 1).Graph(), Options{Clusters: 2})
	if agreement(t, r, func(v int) int { return v/20 + v/41 }) != 1 || len(r.Of(40)) != 0 {
		t.Errorf("two cliques and a pair: %v", r.Strongest())
	}
	var equal sketch.Sketch
	for i := range 10 {
		equal = equal.Clique(5*i, 5)
	}
	if r = clustered(t, equal.Graph(), Options{Clusters: 2}); len(r.Lower(0)) != 25 || len(r.Lower(1)) != 25 {
		t.Errorf("ten equal components: %v", r.Strongest())
	}
}

func TestARangeFindsThePlantedCount(t *testing.T) {
	p := planted(t, 600)
	c := len(p.Clusters)
	r := clustered(t, p.Graph, Options{Clusters: 2, MaxClusters: 2 * c})
	if r.Clusters() != c || len(r.Curve) != 2*c-1 || r.Curve[c-2] != (Score{c, r.DescriptionLength}) {
		t.Fatalf("%d clusters, want %d; the curve is %v", r.Clusters(), c, r.Curve)
	}
	if alone := clustered(t, p.Graph, Options{Clusters: c}); !reflect.DeepEqual(rowsOf(alone), rowsOf(r)) {
		t.Error("that c alone gives another result")
	}
}

func TestARangeFollowsTheCallersIndex(t *testing.T) {
	g, failure := sketch.RingOfCliques(8, 5).Graph(), errors.New("no luck")
	opts := Options{Clusters: 1, MaxClusters: 8, Index: func(_ context.Context, r *Result) (float64, error) {
		if r.Clusters() == 1 {
			return math.NaN(), nil
		}
		return math.Abs(float64(r.Clusters() - 3)), nil
	}}
	if r := clustered(t, g, opts); r.Clusters() != 3 || r.Curve[7].Index != 5 {
		t.Errorf("%d clusters from %v", r.Clusters(), r.Curve)
	}
	opts.Index = func(context.Context, *Result) (float64, error) { return 0, failure }
	if _, err := Cluster(t.Context(), g, opts); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}

// nested is four groups of four 8-cliques.
func nested() (s sketch.Sketch) {
	for clique := range 16 {
		s = s.Clique(8*clique, 8)
	}
	for group := range 4 {
		s = s.Block(sketch.Seeded(group), 32*group, 32, 0.12).Edge(32*group, (32*group+40)%128, 1)
	}
	return s
}

func TestLevelsLeadToFinerAndCoarserClusters(t *testing.T) {
	g := nested().Graph()
	r := clustered(t, g, Options{AllLevels: true})
	if !reflect.DeepEqual(rowsOf(r), rowsOf(clustered(t, g, Options{}))) {
		t.Error("listing the levels changed the result")
	}
	for clusters, size := range map[int]int{16: 8, 4: 32} {
		at := slices.IndexFunc(r.Levels, func(l Level) bool { return l.Clusters == clusters })
		if at < 0 {
			t.Fatalf("no level of %d among %v", clusters, r.Levels)
		}
		for _, opts := range []Options{{Clusters: clusters}, {Resolution: r.Levels[at].Resolution}} {
			if score := agreement(t, clustered(t, g, opts), func(v int) int { return v / size }); score != 1 {
				t.Errorf("%+v: AMI %.3f", opts, score)
			}
		}
	}
}

func TestMinSizeMergesOrLeavesOut(t *testing.T) {
	g := sketch.RingOfCliques(2, 10).Clique(20, 4).Edge(20, 3, 1).Clique(24, 3).Graph()
	if r := clustered(t, g, Options{}); r.Clusters() != 4 {
		t.Fatalf("%d clusters to begin with", r.Clusters())
	}
	r := clustered(t, g, Options{MinSize: 5})
	want := slices.Concat(slices.Repeat([]int{0}, 10), slices.Repeat([]int{1}, 10), []int{0, 0, 0, 0, -1, -1, -1})
	if !slices.Equal(r.Strongest(), want) {
		t.Errorf("got %v", r.Strongest())
	}
	if _, err := Cluster(t.Context(), g, Options{Clusters: 4, MinSize: 9}); !errors.Is(err, ErrClusterCount) {
		t.Errorf("an impossible size: %v", err)
	}
}

func TestDensityKeepsDenseGroupsAndLeavesOutTheRest(t *testing.T) {
	s := sketch.Sketch{}.Clique(0, 30).Clique(30, 4).Clique(34, 4).Edge(30, 34, 1).Edge(31, 0, 1).Edge(38, 1, 1).Edge(39, 40, 1)
	want := slices.Concat(slices.Repeat([]int{0}, 30), []int{1, 1, 1, 1, 2, 2, 2, 2, -1, 3, 3})
	if got := clustered(t, s.Graph(), Options{Density: 0.1}).Strongest(); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
