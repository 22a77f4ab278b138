package kernels

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/penumbra-graph/penumbra/sparse"
)

var requiredLevel = flag.String("require", "", "fail unless this level is among those tested")

func TestLevels(t *testing.T) {
	t.Log("levels tested:", Supported())
	if *requiredLevel != "" && !slices.ContainsFunc(Supported(), func(l Level) bool { return l.String() == *requiredLevel }) {
		t.Errorf("%s is required, but only %v run here", *requiredLevel, Supported())
	}
	for _, level := range []Level{Scalar, AVX2, AVX512} {
		var parsed Level
		if err := parsed.UnmarshalText([]byte(level.String())); err != nil || parsed != level {
			t.Errorf("%v reads back as %v, %v", level, parsed, err)
		}
		if _, err := NewMachine(level, 1); (err == nil) != slices.Contains(Supported(), level) {
			t.Errorf("NewMachine(%v) = %v with %v supported", level, err, Supported())
		}
	}
	if widest, _ := Auto.Resolve(); widest != slices.Max(Supported()) {
		t.Errorf("auto is %v among %v", widest, Supported())
	}
	if new(Level).UnmarshalText([]byte("neon")) == nil {
		t.Error("an unknown name was accepted")
	}
}

// atEachLevel runs a test inside a machine of each level, scalar first.
func atEachLevel(t *testing.T, test func(t *testing.T, m *Machine)) {
	for _, level := range Supported() {
		t.Run(level.String(), func(t *testing.T) {
			m, err := NewMachine(level, 3)
			if err != nil {
				t.Fatal(err)
			}
			if err := m.Run(t.Context(), func() { test(t, m) }); err != nil {
				t.Fatal(err)
			}
		})
	}
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

// skewedGraph has every degree from 1 to well past the longest vector row.
func skewedGraph(t testing.TB, random *rand.Rand, n int) *sparse.Graph {
	var edges []sparse.Edge
	for u := range n {
		for v := u + 1; v < n; v++ {
			if v == u+1 || random.Float64() < 2*float64(u*v)/float64(n*n) {
				edges = append(edges, sparse.Edge{U: uint32(u), V: uint32(v), Weight: math.Exp(random.NormFloat64())})
			}
		}
	}
	g, err := sparse.FromEdges(n, edges)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func similarityGraph(m *Machine, g *sparse.Graph) *Graph {
	offsets, neighbors, _ := g.CSR()
	graph := &Graph{offsets[:g.Vertices()], offsets[1:], neighbors, make([]float32, len(neighbors))}
	m.Similarity(new(TopologyOf(g)), graph.Weights)
	for arc, structural := range graph.Weights {
		graph.Weights[arc] = Fixed(0.6*float64(structural) + 0.2)
	}
	return graph
}

func randomLabels(random *rand.Rand, n, clusters int) []uint32 {
	labels := make([]uint32, n)
	for v := range labels {
		labels[v] = uint32(random.IntN(clusters))
	}
	return labels
}

func firstNodes(n int) []uint32 {
	nodes := make([]uint32, n)
	for v := range nodes {
		nodes[v] = uint32(v)
	}
	return nodes
}

func TestSeriesMatchTheLibrary(t *testing.T) {
	for x := float32(1e-20); x < 1e20; x *= 1.07 {
		if got, want := float64(Log(x)), math.Log(float64(x)); math.Abs(got-want) > 1e-6*(1+math.Abs(want)) {
			t.Fatalf("Log(%v) = %v, want %v", x, got, want)
		}
	}
	for x := float32(0); x > expFloor; x -= 0.037 {
		if got, want := float64(exp32(x)), math.Exp(float64(x)); math.Abs(got/want-1) > 1e-5 {
			t.Fatalf("exp32(%v) = %v, want %v", x, got, want)
		}
	}
	if Log(1) != 0 || exp32(0) != 1 {
		t.Errorf("Log(1) = %v and exp32(0) = %v, want exactly 0 and 1", Log(1), exp32(0))
	}
}
