package kernels

import (
	"fmt"
	"testing"

	"github.com/penumbra-graph/penumbra/bench/lfr"
)

// benchmarkKernel times one worker at each level, on a graph that fits the
// cache and on one that does not. prepare returns one pass over all edges.
func benchmarkKernel(b *testing.B, prepare func(m *Machine, planted *lfr.Planted) func()) {
	for _, vertices := range []int{5000, 200_000} {
		params := lfr.Defaults()
		params.Vertices = vertices
		planted, err := lfr.Generate(b.Context(), params)
		if err != nil {
			b.Fatal(err)
		}
		for _, level := range Supported() {
			b.Run(fmt.Sprintf("vertices=%d/level=%v", vertices, level), func(b *testing.B) {
				m, _ := NewMachine(level, 1)
				pass := prepare(m, planted)
				pass()
				b.ReportAllocs()
				for b.Loop() {
					pass()
				}
				b.ReportMetric(float64(planted.Graph.Edges())*float64(b.N)/b.Elapsed().Seconds(), "edges/s")
			})
		}
	}
}

func BenchmarkSimilarity(b *testing.B) {
	benchmarkKernel(b, func(m *Machine, planted *lfr.Planted) func() {
		out := make([]float32, 2*planted.Graph.Edges())
		return func() { m.Similarity(planted.Graph, testBlend, out) }
	})
}

func BenchmarkMembership(b *testing.B) {
	benchmarkKernel(b, func(m *Machine, planted *lfr.Planted) func() {
		g := similarityGraph(m, planted.Graph)
		model, vertices := modelOf(g, planted.Labels, len(planted.Clusters), seeded(1)), firstNodes(g.Nodes())
		return func() {
			m.For(len(vertices), g.Batch(), func(w *Worker, from, to int) { w.Grade(model, vertices[from:to]) })
		}
	})
}

func BenchmarkChoose(b *testing.B) {
	benchmarkKernel(b, func(m *Machine, planted *lfr.Planted) func() {
		g := similarityGraph(m, planted.Graph)
		nodes, labels, choices := firstNodes(g.Nodes()), make([]uint32, g.Nodes()), make([]Choice, g.Nodes())
		volume := make([]float32, len(planted.Clusters))
		for v, own := range planted.Labels {
			labels[v], choices[v] = own[0], Choice{Own: own[0], Cost: 100}
			volume[own[0]]++
		}
		return func() {
			m.For(len(nodes), g.Batch(), func(w *Worker, from, to int) { w.Choose(g, labels, nodes[from:to], volume, choices[from:to]) })
		}
	})
}
