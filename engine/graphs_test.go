package engine

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/penumbra-graph/penumbra/bench/lfr"
	"github.com/penumbra-graph/penumbra/sparse"
)

// sketch is a test graph in the making.
type sketch []sparse.Edge

func (s sketch) edge(u, v int, weight float64) sketch {
	return append(s, sparse.Edge{U: uint32(u), V: uint32(v), Weight: weight})
}

func (s sketch) clique(first, size int) sketch {
	return s.block(seeded(0), first, size, 1)
}

// block joins each pair of size vertices from first on with the given probability.
func (s sketch) block(random *rand.Rand, first, size int, probability float64) sketch {
	for u := first; u < first+size; u++ {
		for v := u + 1; v < first+size; v++ {
			if random.Float64() < probability {
				s = s.edge(u, v, 1)
			}
		}
	}
	return s
}

func (s sketch) weighed(weight func(e sparse.Edge) float64) sketch {
	out := make(sketch, len(s))
	for i, e := range s {
		out[i] = sparse.Edge{U: e.U, V: e.V, Weight: weight(e)}
	}
	return out
}

func (s sketch) lognormal(random *rand.Rand, sigma float64) sketch {
	return s.weighed(func(sparse.Edge) float64 { return math.Exp(sigma * random.NormFloat64()) })
}

// fataler is a *testing.T, a *testing.B or a *rapid.T.
type fataler interface {
	Helper()
	Fatal(args ...any)
	Fatalf(format string, args ...any)
}

func (s sketch) graph(t fataler) *sparse.Graph {
	t.Helper()
	g, err := sparse.FromEdges(0, s)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func sketchOf(g *sparse.Graph) (s sketch) {
	for u := range uint32(g.Vertices()) {
		for _, v := range g.Neighbors(u) {
			if u < v {
				s = s.edge(int(u), int(v), g.Weight(u, v))
			}
		}
	}
	return s
}

func ringOfCliques(cliques, size int) (s sketch) {
	for i := range cliques {
		s = s.clique(i*size, size).edge(i*size, ((i+1)*size+1)%(cliques*size), 1)
	}
	return s
}

func star(leaves int) (s sketch) {
	for leaf := range leaves {
		s = s.edge(0, leaf+1, 1)
	}
	return s
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

// planted generates the default LFR graph with the given number of vertices.
func planted(t testing.TB, vertices int, adjust ...func(*lfr.Params)) *lfr.Planted {
	t.Helper()
	params := lfr.Defaults()
	params.Vertices = vertices
	for _, change := range adjust {
		change(&params)
	}
	p, err := lfr.Generate(t.Context(), params)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// clustered runs the method and checks what must hold of every result.
func clustered(t fataler, g *sparse.Graph, opts Options) *Result {
	t.Helper()
	result, err := Cluster(context.Background(), g, opts)
	if err != nil {
		t.Fatal(err)
	}
	checkInvariants(t, g, opts, result)
	return result
}
