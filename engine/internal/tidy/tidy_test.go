package tidy

import (
	"fmt"
	"testing"

	"github.com/penumbra-graph/penumbra/bench/sketch"
	"github.com/penumbra-graph/penumbra/engine/internal/affinity"
	"github.com/penumbra-graph/penumbra/engine/internal/fuzzy"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

func TestFinishingSplitsDropsAndMerges(t *testing.T) {
	path := sketch.Sketch{}.Edge(0, 1, 1).Edge(1, 2, 1).Edge(2, 3, 1).Edge(3, 4, 1).Edge(4, 5, 1).Graph()
	only := func(cluster uint32) []fuzzy.Tie { return []fuzzy.Tie{{Cluster: cluster, Degree: 1}} }
	leaning := func(to, from uint32) []fuzzy.Tie {
		return []fuzzy.Tie{{Cluster: to, Degree: 0.6}, {Cluster: from, Degree: 0.4}}
	}
	lollipop := sketch.Sketch{}.Clique(0, 4).Edge(3, 4, 1).Edge(4, 5, 1).Graph()
	for name, c := range map[string]struct {
		graph *sparse.Graph
		rows  [][]fuzzy.Tie
		want  string // each cluster's members
	}{
		"a weak piece joins its neighbour, and weak members follow the nearest": {
			path, [][]fuzzy.Tie{only(0), only(1), only(1), {{Cluster: 1, Degree: 0.9}, {Cluster: 0, Degree: 0.1}}, only(0), only(0)}, "[[0 1 2 3] [4 5 3]]",
		},
		"a piece that is nobody's strongest goes": {
			path, [][]fuzzy.Tie{{{Cluster: 0, Degree: 0.6}, {Cluster: 1, Degree: 0.4}}, only(0), only(0), only(0), only(1), only(1)}, "[[0 1 2 3] [4 5]]",
		},
		"firm pieces are split": {
			path, [][]fuzzy.Tie{only(0), only(0), only(1), only(1), only(0), only(0)}, "[[0 1] [2 3] [4 5]]",
		},
		"duplicates become one": {
			lollipop, [][]fuzzy.Tie{leaning(0, 2), leaning(0, 2), leaning(2, 0), leaning(2, 0), only(1), only(1)}, "[[0 1 2 3] [4 5]]",
		},
	} {
		rows := make([]fuzzy.Row, len(c.rows))
		for v, ties := range c.rows {
			for _, member := range ties {
				rows[v].Insert(member)
			}
			rows[v].Normalize(0.25)
		}
		var m *sparse.Memberships
		withSimilarity(t, c.graph, func(machine *kernels.Machine, g *affinity.Graph) {
			var err error
			if m, _, err = new(Tidier).Run(machine, g, fuzzy.TableOf(3, rows), Rules{Threshold: 0.25, Connect: true}); err != nil {
				t.Error(err)
			}
		})
		var got [][]uint32
		for cluster := range m.Clusters() {
			got = append(got, m.Members(cluster))
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}

func withSimilarity(t *testing.T, g *sparse.Graph, do func(*kernels.Machine, *affinity.Graph)) {
	machine, _ := kernels.NewMachine(kernels.Auto, 1)
	var similar affinity.Graph
	if err := machine.Run(t.Context(), func() {
		new(affinity.Builder).Build(machine, g, affinity.Product, 0.6, "", &similar)
		do(machine, &similar)
	}); err != nil {
		t.Fatal(err)
	}
}
