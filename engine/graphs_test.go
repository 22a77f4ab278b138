package engine

import (
	"context"
	"testing"

	"github.com/penumbra-graph/penumbra/bench/lfr"
	"github.com/penumbra-graph/penumbra/sparse"
)

// fataler is a *testing.T, a *testing.B or a *rapid.T.
type fataler interface {
	Helper()
	Fatal(args ...any)
	Fatalf(format string, args ...any)
}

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
