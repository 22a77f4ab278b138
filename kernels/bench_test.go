package kernels

import (
	"fmt"
	"testing"

	"github.com/penumbra-graph/penumbra/bench/lfr"
)

// benchmarkKernel times one worker at each level, on a graph that fits the
// cache and on one that does not. prepare returns one pass over all edges.
func benchmarkKernel(b *testing.B, prepare func(m *Machine, planted *lfr.Planted) func()) {
	benchmarkAt(b, Supported(), prepare)
}

func benchmarkAt(b *testing.B, levels []Level, prepare func(m *Machine, planted *lfr.Planted) func()) {
	for _, vertices := range []int{5000, 1_000_000} {
		params := lfr.Defaults()
		params.Vertices = vertices
		planted, err := lfr.Generate(b.Context(), params)
		if err != nil {
			b.Fatal(err)
		}
		for _, level := range levels {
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
		out := Resize[float32](nil, int(2*planted.Graph.Edges()))
		return func() { m.Similarity(new(TopologyOf(planted.Graph)), out) }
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

var sink uint32

// BenchmarkLimit makes the kernels' memory accesses without their arithmetic.
func BenchmarkLimit(b *testing.B) {
	// Membership and Choose read each arc, and its neighbour's label.
	b.Run("arcs", func(b *testing.B) {
		benchmarkAt(b, []Level{Auto}, func(m *Machine, planted *lfr.Planted) func() {
			g := similarityGraph(m, planted.Graph)
			nodes := firstNodes(g.Nodes())
			return func() {
				m.For(len(nodes), g.Batch(), func(w *Worker, from, to int) { w.Arcs(g, nodes, nodes[from:to]) })
			}
		})
	})
	// Similarity reads, for each edge, the row of one end and writes into it.
	b.Run("rows", func(b *testing.B) {
		benchmarkAt(b, []Level{Auto}, func(_ *Machine, planted *lfr.Planted) func() {
			offsets, neighbors, _ := planted.Graph.CSR()
			out := Resize[float32](nil, len(neighbors))
			return func() {
				var sum uint32
				for arc := 0; arc < len(neighbors); arc += 2 {
					start, end := offsets[neighbors[arc]], offsets[neighbors[arc]+1]
					sum += neighbors[start] + neighbors[end-1]
					out[arc], out[(start+end)/2] = 1, 1
				}
				sink = sum
			}
		})
	})
}
