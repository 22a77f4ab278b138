package engine

import (
	"context"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/penumbra-graph/penumbra/bench/drift"
	"github.com/penumbra-graph/penumbra/bench/lfr"
	"github.com/penumbra-graph/penumbra/bench/sketch"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/plugins/metrics"
	"github.com/penumbra-graph/penumbra/sparse"
)

// updated runs an update, and checks its account of the ids against the two results.
func updated(t fataler, g *sparse.Graph, earlier *sparse.Memberships, was []int32, opts Options) *Result {
	t.Helper()
	r, err := Update(context.Background(), g, earlier, was, opts)
	if err != nil {
		t.Fatal(err)
	}
	checkInvariants(t, g, opts, r)
	var carried, kept int
	for v := range g.Vertices() {
		source := v
		if was != nil {
			source = int(was[v])
		}
		if source >= 0 && source < earlier.Vertices() && len(earlier.Of(uint32(source))) > 0 && len(r.Of(uint32(v))) > 0 {
			carried, kept = carried+1, kept+kernels.Indicator(idOf(earlier, source) == idOf(r.Memberships, v))
		}
	}
	c := r.Changes
	if c.Carried != carried || c.Kept != kept {
		t.Fatalf("%+v, but %d of %d vertices kept their id", c, kept, carried)
	}
	ended, begun := slices.Clone(c.Vanished), slices.Clone(c.Appeared)
	for _, merge := range c.Merged {
		ended = append(ended, merge.From...)
	}
	for _, split := range c.Split {
		begun = append(begun, split.Into...)
	}
	before, now := idsOf(earlier), idsOf(r.Memberships)
	for _, id := range before {
		if !slices.Contains(now, id) && !slices.Contains(ended, id) {
			t.Fatalf("%+v does not say where %d went", c, id)
		}
	}
	for _, id := range now {
		if !slices.Contains(before, id) && (id < earlier.NextID() || !slices.Contains(begun, id)) {
			t.Fatalf("%d is not a new id, or %+v does not say where it came from", id, c)
		}
	}
	return r
}

func idOf(m *sparse.Memberships, v int) int { return m.ID(int(m.Of(uint32(v))[0].Cluster)) }

func idsOf(m *sparse.Memberships) (ids []int) {
	for cluster := range m.Clusters() {
		ids = append(ids, m.ID(cluster))
	}
	return ids
}

// cliques draws a clique on each range of vertices from..to.
func cliques(ranges ...[2]int) *sparse.Graph {
	var s sketch.Sketch
	for i, r := range ranges {
		if s = s.Clique(r[0], r[1]-r[0]); i > 0 {
			s = s.Edge(ranges[i-1][0], r[0]+1, 1)
		}
	}
	return s.Graph()
}

func TestUpdateNamesEachChange(t *testing.T) {
	// By size, these get the ids 0 to 3.
	r := clustered(t, cliques([2]int{0, 20}, [2]int{20, 32}, [2]int{32, 42}, [2]int{42, 50}), Options{})
	for _, step := range []struct {
		ranges [][2]int
		want   Changes
	}{
		{[][2]int{{0, 20}, {20, 32}, {32, 42}, {42, 50}}, Changes{Carried: 50, Kept: 50}},
		{[][2]int{{0, 8}, {8, 20}, {20, 32}, {32, 42}, {42, 50}}, Changes{Split: []Split{{From: 0, Into: []int{0, 4}}}, Carried: 50, Kept: 42}},
		{[][2]int{{0, 8}, {8, 20}, {20, 42}, {42, 50}}, Changes{Merged: []Merge{{From: []int{1, 2}, Into: 1}}, Carried: 50, Kept: 40}},
		{[][2]int{{8, 20}, {20, 42}, {42, 50}}, Changes{Vanished: []int{4}, Carried: 42, Kept: 42}},
		{[][2]int{{8, 20}, {20, 42}, {42, 50}, {50, 80}}, Changes{Appeared: []int{5}, Carried: 42, Kept: 42}},
	} {
		if r = updated(t, cliques(step.ranges...), r.Memberships, nil, Options{}); !reflect.DeepEqual(*r.Changes, step.want) {
			t.Fatalf("%v: got %+v, want %+v", step.ranges, *r.Changes, step.want)
		}
	}
	if got := idsOf(r.Memberships); !slices.Equal(got, []int{5, 1, 0, 3}) {
		t.Errorf("the ids, by falling size, are %v", got)
	}
}

func onmi(t *testing.T, r *Result, truth [][]uint32) float64 {
	t.Helper()
	score, err := metrics.ONMI(r.Cover(), truth, r.Vertices())
	if err != nil {
		t.Fatal(err)
	}
	return score
}

func snapshot(t *testing.T, graph *drift.Graph) drift.Snapshot {
	t.Helper()
	now, err := graph.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	return now
}

func TestUpdateFollowsAChangingGraph(t *testing.T) {
	graph := drift.New(planted(t, 1500), 1)
	r := clustered(t, snapshot(t, graph).Graph, Options{})
	for step := range 8 {
		splits, merges := step == 2, step == 5
		if labels := graph.BySize(); splits {
			graph.Split(labels[0])
		} else if merges {
			graph.Merge(labels[10], labels[11])
		}
		graph.Rewire(0.01)
		graph.Replace(0.005)
		now := snapshot(t, graph)
		r = updated(t, now.Graph, r.Memberships, now.Was, Options{})
		c := r.Changes
		if len(c.Split) != kernels.Indicator(splits) || len(c.Merged) != kernels.Indicator(merges) || (!splits && !merges && 100*c.Kept < 99*c.Carried) {
			t.Errorf("step %d: %+v", step, c)
		}
		if got, fresh := onmi(t, r, now.Truth), onmi(t, clustered(t, now.Graph, Options{}), now.Truth); got < fresh-0.01 {
			t.Errorf("step %d: ONMI %.3f, but %.3f afresh", step, got, fresh)
		}
	}
}

func TestUpdateRecoversFromAUselessStart(t *testing.T) {
	p := planted(t, 1000, func(p *lfr.Params) { p.Mixing, p.WeightMixing = 0.5, 0.5 })
	fresh := onmi(t, clustered(t, p.Graph, Options{}), p.Clusters)
	for name, label := range map[string]func(v int) int{
		"random": func(v int) int { return v % 20 }, "one cluster": func(int) int { return 0 },
		"singletons": func(v int) int { return v }, "unassigned": func(int) int { return -1 },
		"pairs of clusters": func(v int) int { return int(p.Labels[v][0] / 2) },
		"halves":            func(v int) int { return int(p.Labels[v][0])*2 + v%2 },
	} {
		labels := make([]int, p.Graph.Vertices())
		for v := range labels {
			labels[v] = label(v)
		}
		earlier, _ := sparse.FromLabels(labels)
		if got := onmi(t, updated(t, p.Graph, earlier, nil, Options{}), p.Clusters); got < fresh-0.01 {
			t.Errorf("%s: ONMI %.3f, but %.3f afresh", name, got, fresh)
		}
	}
}

func TestUpdateIsTheSameOnAnyMachine(t *testing.T) {
	graph := drift.New(planted(t, 5000), 1)
	earlier := clustered(t, snapshot(t, graph).Graph, Options{}).Memberships
	graph.Split(graph.BySize()[0])
	graph.Rewire(0.05)
	graph.Replace(0.05)
	now := snapshot(t, graph)
	want := updated(t, now.Graph, earlier, now.Was, Options{Workers: 1, Kernels: kernels.Scalar})
	e, _ := New(Options{Workers: 3})
	for range 2 {
		got, err := e.Update(t.Context(), now.Graph, earlier, now.Was)
		if err != nil || !reflect.DeepEqual(rowsOf(got), rowsOf(want)) || !slices.Equal(idsOf(got.Memberships), idsOf(want.Memberships)) {
			t.Fatal("the results differ", err)
		}
	}
	if after, _ := e.Cluster(t.Context(), now.Graph); after.Changes != nil || !reflect.DeepEqual(rowsOf(after), rowsOf(clustered(t, now.Graph, Options{}))) {
		t.Error("an update left a trace in the engine")
	}
}

func TestUpdateAnyGraphFromAnyLabels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := sketch.Seeded(rapid.Int().Draw(t, "seed"))
		var s sketch.Sketch
		for range random.IntN(6) {
			s = s.Block(random, random.IntN(60), 2+random.IntN(20), random.Float64())
		}
		g := s.Lognormal(random, float64(random.IntN(3))).Graph()
		labels, kinds := make([]int, random.IntN(90)), 1+random.IntN(30)
		for v := range labels {
			labels[v] = v/kinds - random.IntN(8)/7*random.IntN(9)
		}
		earlier, _ := sparse.FromLabels(labels)
		opts := Options{MinSize: random.IntN(2) * 4}
		if g.Vertices() > 0 && random.IntN(4) == 0 {
			opts = Options{Attributes: topicWords(g.Vertices(), 5, 0.8, func(v int) int { return v / 20 })}
		}
		r := updated(t, g, updated(t, g, earlier, nil, opts).Memberships, nil, opts)
		if g.Vertices() > 0 {
			if _, err := r.Place([]Link{{0, 1}, {uint32(g.Vertices() - 1), 2}}); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestUpdateRefuses(t *testing.T) {
	g := cliques([2]int{0, 3})
	earlier := clustered(t, g, Options{}).Memberships
	last, _ := earlier.WithIDs([]int{0}, sparse.MaxID+1)
	for name, try := range map[string]func() (*Result, error){
		"no graph":         func() (*Result, error) { return Update(t.Context(), nil, earlier, nil, Options{}) },
		"nothing earlier":  func() (*Result, error) { return Update(t.Context(), g, nil, nil, Options{}) },
		"too few numbers":  func() (*Result, error) { return Update(t.Context(), g, earlier, []int32{0}, Options{}) },
		"an unknown one":   func() (*Result, error) { return Update(t.Context(), g, earlier, []int32{0, 1, 3}, Options{}) },
		"a given c":        func() (*Result, error) { return Update(t.Context(), g, earlier, nil, Options{Clusters: 1}) },
		"no ids left over": func() (*Result, error) { return Update(t.Context(), g, last, []int32{-1, -1, -1}, Options{}) },
	} {
		if _, err := try(); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

// A run on the whole graph is the reference for vertices that were held back from it.
func TestPlaceAgreesWithARun(t *testing.T) {
	p, heldBack := planted(t, 2000), uint32(1900)
	whole := clustered(t, p.Graph, Options{})
	part := slices.DeleteFunc(sketch.Of(p.Graph), func(e sparse.Edge) bool { return e.V >= heldBack }).Graph()
	r := updated(t, part, whole.Memberships, nil, Options{})
	var distance float64
	for v := heldBack; int(v) < p.Graph.Vertices(); v++ {
		var links []Link
		for _, u := range p.Graph.Neighbors(v) {
			if u < heldBack {
				links = append(links, Link{u, p.Graph.Weight(u, v)})
			}
		}
		row, err := r.Place(links)
		if err != nil {
			t.Fatal(err)
		}
		distance++
		for _, m := range row {
			distance -= min(m.Degree, whole.Degree(v, r.ID(int(m.Cluster))))
		}
	}
	if mean := distance / 100; mean > 0.02 {
		t.Errorf("on average %.3f of a vertex's membership differs", mean)
	}
}

func TestPlace(t *testing.T) {
	r := clustered(t, sketch.Sketch{}.Clique(0, 8).Clique(8, 8).Edge(17, 17, 1).Graph(), Options{})
	row, _ := r.Place([]Link{{0, 1}, {1, 0.5}, {2, 1}, {1, 0.5}, {8, 1}, {9, 1}, {10, 1}, {11, 0}})
	if len(row) != 2 || math.Abs(row[0].Degree-0.5) > 1e-6 || row[1].Region != sparse.Boundary || row[0].Support != 0 {
		t.Errorf("between two cliques: %+v", row)
	}
	// One edge has s = 1, and so the support 1/3.
	row, _ = r.Place([]Link{{9, 1}})
	if len(row) != 1 || row[0].Cluster != r.Of(9)[0].Cluster || row[0].Degree != 1 || row[0].Region != sparse.Core || math.Abs(row[0].Support-1.0/3) > 1e-4 {
		t.Errorf("with one edge: %+v", row)
	}
	for _, links := range [][]Link{nil, {{0, 0}}, {{16, 1}}} {
		if row, err := r.Place(links); len(row) > 0 || err != nil {
			t.Errorf("%v: %+v, %v", links, row, err)
		}
	}
	for _, links := range [][]Link{{{18, 1}}, {{0, 2}, {0, -1}}, {{0, math.NaN()}}, {{0, math.MaxFloat64}, {0, math.MaxFloat64}}} {
		if _, err := r.Place(links); err == nil {
			t.Errorf("%v: no error", links)
		}
	}
}
