package engine

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/penumbra-graph/penumbra/bench/sketch"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// In the paper's figure 1, x1 and x2 have degree 5 and share x3, x4, x5 and x7.
func TestThePapersWorkedExample(t *testing.T) {
	s := sketch.Sketch{}.Edge(1, 2, 1)
	for _, shared := range []int{3, 4, 5, 7} {
		s = s.Edge(1, shared, 1).Edge(2, shared, 1)
	}
	similarity, err := NewSimilarity(t.Context(), s.Graph(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	got := []float64{similarity.Structural(1, 2), similarity.Weight(1, 2), similarity.Combined(1, 2), similarity.Combined(3, 4), similarity.Combined(1, 6)}
	if want := []float64{0.8, 0.5, 0.68, 0.6, 0}; !slices.EqualFunc(got, want, func(a, b float64) bool { return near(a, b, 1e-15) }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMaximumNormalization(t *testing.T) {
	g := sketch.Sketch{}.Clique(0, 3).Edge(2, 3, 8).Graph()
	if s, _ := NewSimilarity(t.Context(), g, Options{Normalization: Maximum}); s.Weight(2, 3) != 1 || s.Weight(0, 1) != 0.125 {
		t.Errorf("w' = %v and %v", s.Weight(2, 3), s.Weight(0, 1))
	}
}

func TestBadOptionsAreRefusedByName(t *testing.T) {
	nan := math.NaN()
	for name, cases := range map[string][]Options{
		"Alpha":         {{Alpha: new(-0.1)}, {Alpha: new(1.1)}, {Alpha: &nan}},
		"Normalization": {{Normalization: 9}},
		"Fuzzifier":     {{Fuzzifier: 1}, {Fuzzifier: 0.5}, {Fuzzifier: nan}, {Fuzzifier: math.Inf(1)}},
		"Threshold":     {{Threshold: -1}, {Threshold: 1.5}, {Threshold: nan}},
		"Tolerance":     {{Tolerance: -1}, {Tolerance: 1}, {Tolerance: nan}},
		"MaxRounds":     {{MaxRounds: -1}},
		"Clusters":      {{Clusters: -1}},
		"MaxClusters":   {{MaxClusters: 3}, {Clusters: 4, MaxClusters: 3}},
		"Resolution":    {{Resolution: -1}, {Resolution: nan}, {Resolution: 1, Clusters: 2}},
		"Density":       {{Density: 1}, {Density: 0.1, Resolution: 1}},
		"MinSize":       {{MinSize: -1}},
		"Workers":       {{Workers: -1}, {Workers: 1 << 30}},
	} {
		for _, opts := range cases {
			_, err := New(opts)
			if invalid, ok := errors.AsType[*OptionError](err); !ok || invalid.Option != name {
				t.Errorf("%+v: %v", opts, err)
			}
		}
	}
	if _, err := New(Options{Kernels: kernels.Level(99)}); err == nil {
		t.Error("an unknown kernel level was accepted")
	}
	if _, err := Cluster(t.Context(), nil, Options{}); err == nil {
		t.Error("a nil graph was accepted")
	}
}

func TestVerticesWithoutEdgesAreUnassigned(t *testing.T) {
	for _, c := range []struct {
		graph      *sparse.Graph
		unassigned int
	}{
		{new(sparse.Graph), 0},
		{sketch.Sketch{}.Edge(0, 1, 0).Edge(2, 2, 1).Graph(), 3},
		{sketch.Sketch{}.Clique(2, 3).Clique(7, 3).Graph(), 4},
	} {
		r := clustered(t, c.graph, Options{})
		if _, _, unassigned := r.Census(); unassigned != c.unassigned || !r.Converged {
			t.Errorf("%d unassigned, want %d; converged: %v", unassigned, c.unassigned, r.Converged)
		}
	}
}

func TestOptionsShapeTheResult(t *testing.T) {
	g := planted(t, 1000).Graph
	boundary := func(opts Options) int {
		_, count, _ := clustered(t, g, opts).Census()
		return count
	}
	usual := boundary(Options{})
	if crisp, strict, loose := boundary(Options{Fuzzifier: 1.0001}), boundary(Options{Threshold: 0.9}), boundary(Options{Threshold: 0.02}); crisp > 2 || strict >= usual || loose <= usual {
		t.Errorf("boundary vertices: %d by default, %d with m near 1, %d and %d with a high and a low threshold", usual, crisp, strict, loose)
	}
	if r := clustered(t, g, Options{MaxRounds: 1}); r.Converged || len(r.Objective) != 1 {
		t.Errorf("one round gave J = %v, converged: %v", r.Objective, r.Converged)
	}
	rough, fine := clustered(t, g, Options{Tolerance: 0.5}), clustered(t, g, Options{Tolerance: 1e-9})
	if len(rough.Objective) != 2 || len(fine.Objective) <= 2 || !fine.Converged {
		t.Errorf("J = %v with a loose tolerance and %v with a tight one", rough.Objective, fine.Objective)
	}
}

func TestCancellingAtAnyStepLeavesTheEngineUsable(t *testing.T) {
	g := planted(t, 1000).Graph
	var steps []Progress
	want := clustered(t, g, Options{Progress: func(p Progress) { steps = append(steps, p) }})
	if steps[0].Phase != PhaseSimilarity || steps[len(steps)-1].Phase != PhaseFinish {
		t.Fatalf("the steps were %v", steps)
	}
	for _, last := range steps {
		ctx, cancel := context.WithCancel(t.Context())
		var latest Progress
		e, _ := New(Options{Workers: 3, Progress: func(p Progress) {
			if latest = p; p == last {
				cancel()
			}
		}})
		if _, err := e.Cluster(ctx, g); !errors.Is(err, context.Canceled) || latest.Phase != last.Phase {
			t.Fatalf("cancelled at %v: reached %v and returned %v", last, latest, err)
		}
		if got, err := e.Cluster(t.Context(), g); err != nil || !sameResult(got, want) {
			t.Fatalf("after cancelling at %v the engine differs: %v", last, err)
		}
	}
}

func TestAResultSurvivesTheEnginesNextRun(t *testing.T) {
	g := planted(t, 1000).Graph
	e, _ := New(Options{})
	first, _ := e.Cluster(t.Context(), g)
	if _, err := e.Cluster(t.Context(), sketch.RingOfCliques(100, 5).Graph()); err != nil {
		t.Fatal(err)
	}
	if want := clustered(t, g, Options{}); !sameResult(first, want) || !slices.Equal(first.strength, want.strength) {
		t.Error("the first result changed")
	}
}

func near(got, want, tolerance float64) bool {
	return math.Abs(got-want) <= tolerance*(1+math.Abs(want))
}

func TestCentresAreNormalisedPowersOfMembership(t *testing.T) {
	g := sketch.Sketch{}.Clique(0, 5).Clique(4, 5).Graph()
	centres := clustered(t, g, Options{}).Centres(0)
	// Among the four core vertices C = 0.6*3/4 + 0.2, and to the shared one
	// C = 0.6*3/sqrt(32) + 0.2. That one has u = 0.5.
	toShared := 0.6*3/math.Sqrt(32) + 0.2
	core, shared := 3*0.65+toShared, 8*toShared
	upper := 1 / (4*core + shared/4)
	for name, c := range map[string]struct {
		got  Centre
		want []float64
	}{
		"lower": {centres.Lower, slices.Repeat([]float64{1 / (4 * core)}, 4)},
		"upper": {centres.Upper, []float64{upper, upper, upper, upper, upper / 4}},
		"plain": {centres.Plain, []float64{upper, upper, upper, upper, upper / 4}},
	} {
		if !slices.EqualFunc(c.got.Weights, c.want, func(a, b float64) bool { return near(a, b, 1e-4) }) {
			t.Errorf("the %s centre is %v, want %v", name, c.got, c.want)
		}
	}
}
