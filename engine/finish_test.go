package engine

import (
	"fmt"
	"testing"
)

func TestFinishingSplitsDropsAndMerges(t *testing.T) {
	path := sketch{}.edge(0, 1, 1).edge(1, 2, 1).edge(2, 3, 1).edge(3, 4, 1).edge(4, 5, 1).graph(t)
	only := func(cluster uint32) []tie { return []tie{{cluster, 1, 0}} }
	for name, c := range map[string]struct {
		rows [][]tie
		want string // each cluster's members: core, boundary, outside
	}{
		"a weak piece joins its neighbour, and weak members follow the nearest": {
			[][]tie{only(0), only(1), only(1), {{1, 0.9, 0}, {0, 0.1, 0}}, only(0), only(0)}, "[[0 1 2 3] [4 5 3]]",
		},
		"a piece that is nobody's strongest goes": {
			[][]tie{{{0, 0.6, 0}, {1, 0.4, 0}}, only(0), only(0), only(0), only(1), only(1)}, "[[0 1 2 3] [4 5]]",
		},
		"firm pieces are split": {
			[][]tie{only(0), only(0), only(1), only(1), only(0), only(0)}, "[[0 1] [2 3] [4 5]]",
		},
		"duplicates become one": {
			[][]tie{{{0, 0.6, 0}, {2, 0.4, 0}}, {{2, 0.6, 0}, {0, 0.4, 0}}, only(1), only(1), only(1), only(1)}, "[[2 3 4 5] [0 1]]",
		},
	} {
		e, _ := New(Options{})
		u := table{clusters: 3, rows: make([]row, len(c.rows))}
		for v, ties := range c.rows {
			for _, member := range ties {
				u.rows[v].insert(member)
			}
			u.rows[v].normalize(DefaultThreshold)
			u.slot = append(u.slot, uint32(u.clusters+v))
		}
		e.affinity.combine(e.machine, path, &e.opts)
		m, err := e.finisher.run(&e.affinity.graph, &u, tidying{split: true, mergeDuplicates: true})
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
