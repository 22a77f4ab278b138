package engine

import (
	"fmt"
	"testing"

	"github.com/penumbra-graph/penumbra/engine/internal/fuzzy"
)

func TestFinishingSplitsDropsAndMerges(t *testing.T) {
	path := sketch{}.edge(0, 1, 1).edge(1, 2, 1).edge(2, 3, 1).edge(3, 4, 1).edge(4, 5, 1).graph(t)
	only := func(cluster uint32) []fuzzy.Tie { return []fuzzy.Tie{{Cluster: cluster, Degree: 1}} }
	for name, c := range map[string]struct {
		rows [][]fuzzy.Tie
		want string // each cluster's members: core, boundary, outside
	}{
		"a weak piece joins its neighbour, and weak members follow the nearest": {
			[][]fuzzy.Tie{only(0), only(1), only(1), {{Cluster: 1, Degree: 0.9}, {Cluster: 0, Degree: 0.1}}, only(0), only(0)}, "[[0 1 2 3] [4 5 3]]",
		},
		"a piece that is nobody's strongest goes": {
			[][]fuzzy.Tie{{{Cluster: 0, Degree: 0.6}, {Cluster: 1, Degree: 0.4}}, only(0), only(0), only(0), only(1), only(1)}, "[[0 1 2 3] [4 5]]",
		},
		"firm pieces are split": {
			[][]fuzzy.Tie{only(0), only(0), only(1), only(1), only(0), only(0)}, "[[0 1] [2 3] [4 5]]",
		},
		"duplicates become one": {
			[][]fuzzy.Tie{{{Cluster: 0, Degree: 0.6}, {Cluster: 2, Degree: 0.4}}, {{Cluster: 2, Degree: 0.6}, {Cluster: 0, Degree: 0.4}}, only(1), only(1), only(1), only(1)}, "[[2 3 4 5] [0 1]]",
		},
	} {
		e, _ := New(Options{})
		rows := make([]fuzzy.Row, len(c.rows))
		for v, ties := range c.rows {
			for _, member := range ties {
				rows[v].Insert(member)
			}
			rows[v].Normalize(DefaultThreshold)
		}
		e.affinity.combine(e.machine, path, &e.opts)
		m, err := e.finisher.run(&e.affinity.graph, fuzzy.TableOf(3, rows), tidying{split: true, mergeDuplicates: true})
		if err != nil {
			t.Fatal(err)
		}
		var got [][]uint32
		for cluster := range m.Clusters() {
			got = append(got, m.Members(cluster))
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}
