package engine

import (
	"fmt"
	"testing"
	"time"

	"github.com/penumbra-graph/penumbra/bench/sketch"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

func reportEdges(b *testing.B, g *sparse.Graph) {
	b.ReportAllocs()
	b.ReportMetric(float64(g.Edges())*float64(b.N)/b.Elapsed().Seconds(), "edges/s")
}

func benchmarkCluster(b *testing.B, g *sparse.Graph, opts Options) {
	e, _ := New(opts)
	run := func() {
		if _, err := e.Cluster(b.Context(), g); err != nil {
			b.Fatal(err)
		}
	}
	run()
	for b.Loop() {
		run()
	}
	reportEdges(b, g)
}

// BenchmarkCluster times the whole run of a reused engine.
func BenchmarkCluster(b *testing.B) {
	for _, vertices := range []int{200, 5000, 200_000} {
		b.Run(fmt.Sprint("vertices=", vertices), func(b *testing.B) { benchmarkCluster(b, planted(b, vertices).Graph, Options{}) })
	}
}

// BenchmarkPhase reports the milliseconds of each phase of a reused engine.
func BenchmarkPhase(b *testing.B) {
	g := planted(b, 200_000).Graph
	e := must(New(Options{}))
	must(e.Cluster(b.Context(), g))
	var totals [PhaseFinish + 1]time.Duration
	for b.Loop() {
		times := must(e.Cluster(b.Context(), g)).Times
		for phase, spent := range []time.Duration{times.Similarity, times.Seeds, times.Rounds, times.Finish} {
			totals[phase] += spent
		}
	}
	for phase, total := range totals {
		b.ReportMetric(1000*total.Seconds()/float64(b.N), Phase(phase).String()+"-ms")
	}
}

// BenchmarkOptions times the other ways to choose c, and attributes, with
// hundreds and with thousands of clusters.
func BenchmarkOptions(b *testing.B) {
	for _, vertices := range []int{20_000, 200_000} {
		p := planted(b, vertices)
		c := len(p.Clusters)
		for _, way := range []struct {
			name string
			opts Options
		}{
			{"given", Options{Clusters: c}},
			{"range-of-10", Options{Clusters: c - 5, MaxClusters: c + 4}},
			{"resolution", Options{Resolution: 10}},
			{"density", Options{Density: 0.1}},
			{"attributes", Options{Attributes: topicWords(vertices, 10, 0.5, func(v int) int { return int(p.Labels[v][0]) })}},
		} {
			b.Run(fmt.Sprintf("vertices=%d/%s", vertices, way.name), func(b *testing.B) { benchmarkCluster(b, p.Graph, way.opts) })
		}
	}
}

// BenchmarkShape times graphs on which a cost quadratic in a degree or in c would show.
func BenchmarkShape(b *testing.B) {
	const million = 1_000_000
	for _, shape := range []struct {
		name string
		draw func() sketch.Sketch
	}{
		{"star", func() sketch.Sketch { return sketch.Star(million) }},
		{"hub-of-cliques", func() sketch.Sketch {
			return append(sketch.RingOfCliques(million/10, 4), sketch.Star(4*million/10-1)...)
		}},
		{"pairs", func() (s sketch.Sketch) {
			for pair := range million / 2 {
				s = s.Edge(2*pair, 2*pair+1, 1)
			}
			return s
		}},
		{"grid", func() (s sketch.Sketch) {
			const side = 700
			for v := range side * (side - 1) {
				s = s.Edge(v, v+side, 1).Edge(v, v+1, float64(kernels.Indicator((v+1)%side > 0)))
			}
			return s
		}},
		{"complete", func() sketch.Sketch { return sketch.Sketch{}.Clique(0, 1500).Lognormal(sketch.Seeded(1), 1) }},
		{"random", func() (s sketch.Sketch) {
			random := sketch.Seeded(1)
			for range million {
				s = s.Edge(random.IntN(million/10), random.IntN(million/10), 1)
			}
			return s
		}},
	} {
		b.Run(shape.name, func(b *testing.B) { benchmarkCluster(b, shape.draw().Graph(), Options{}) })
	}
}
