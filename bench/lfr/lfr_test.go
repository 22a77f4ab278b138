package lfr

import (
	"flag"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestTheGraphHasWhatWasAskedFor(t *testing.T) {
	p := Defaults()
	p.Mixing, p.WeightMixing, p.Overlap, p.Memberships = 0.4, 0.2, 0.3, 3
	planted, err := Generate(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	g := planted.Graph
	var outer, outerWeight, weight, overlapping float64
	for u, own := range planted.Labels {
		if len(own) == p.Memberships {
			overlapping++
		}
		for _, v := range g.Neighbors(uint32(u)) {
			weight += g.Weight(uint32(u), v)
			if !slices.ContainsFunc(own, func(cluster uint32) bool { return slices.Contains(planted.Clusters[cluster], v) }) {
				outer, outerWeight = outer+1, outerWeight+g.Weight(uint32(u), v)
			}
		}
		if degree := g.Degree(uint32(u)); degree == 0 || degree > p.MaxDegree {
			t.Errorf("vertex %d has degree %d", u, degree)
		}
	}
	arcs, n := float64(2*g.Edges()), float64(p.Vertices)
	for name, pair := range map[string][2]float64{
		"degree": {arcs / n, p.Degree}, "mixing": {outer / arcs, p.Mixing},
		"weight mixing": {outerWeight / weight, p.WeightMixing}, "overlap": {overlapping / n, p.Overlap},
	} {
		if math.Abs(pair[0]/pair[1]-1) > 0.04 {
			t.Errorf("the %s is %.3f, want %v", name, pair[0], pair[1])
		}
	}
	for _, members := range planted.Clusters {
		if len(members) < p.MinCluster || len(members) > p.MaxCluster {
			t.Errorf("a cluster has %d members", len(members))
		}
	}

	again, _ := Generate(t.Context(), p)
	p.Seed++
	other, _ := Generate(t.Context(), p)
	if !reflect.DeepEqual(again, planted) || reflect.DeepEqual(other, planted) {
		t.Error("the graph must depend on the seed, and on nothing else")
	}
}

func TestAnyValidParametersLabelEveryVertex(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		p := Params{Vertices: rapid.IntRange(2, 80).Draw(t, "n"), WeightMixing: 0.5, Memberships: rapid.IntRange(2, 4).Draw(t, "memberships")}
		p.MaxDegree = rapid.IntRange(1, p.Vertices-1).Draw(t, "max degree")
		p.Degree = rapid.Float64Range(meanDegree(1, float64(p.MaxDegree)), float64(p.MaxDegree)).Draw(t, "degree")
		p.MaxCluster = rapid.IntRange(int(p.Degree)+1, p.Vertices).Draw(t, "max cluster")
		p.MinCluster = rapid.IntRange(2, p.MaxCluster).Draw(t, "min cluster")
		p.Mixing, p.Overlap = rapid.Float64Range(0, 0.99).Draw(t, "mixing"), rapid.SampledFrom([]float64{0, 0.3, 1}).Draw(t, "overlap")
		planted, err := Generate(t.Context(), p)
		if (err == nil) != (p.Validate() == nil) {
			t.Fatal(err)
		}
		if err == nil && slices.ContainsFunc(planted.Labels, func(own []uint32) bool { return len(own) == 0 }) {
			t.Fatalf("a vertex has no label: %v", planted.Labels)
		}
	})
}

func BenchmarkGenerate(b *testing.B) {
	p := Defaults()
	p.Vertices = 200_000
	b.ReportAllocs()
	var edges int64
	for b.Loop() {
		planted, err := Generate(b.Context(), p)
		if err != nil {
			b.Fatal(err)
		}
		edges += planted.Graph.Edges()
	}
	b.ReportMetric(float64(edges)/b.Elapsed().Seconds(), "edges/s")
}
