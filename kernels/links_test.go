package kernels

import (
	"slices"
	"testing"
)

// obviousSums merges equal keys by searching.
func obviousSums(keys []uint32, values []float32) (distinct []uint32, totals []float32) {
	for _, key := range keys {
		if slices.Contains(distinct, key) {
			continue
		}
		var sum int64
		for k, other := range keys {
			if other == key {
				sum += max(int64(values[k]), 1)
			}
		}
		distinct, totals = append(distinct, key), append(totals, float32(sum))
	}
	return distinct, totals
}

func TestSumByKeyAtEveryLengthAndSize(t *testing.T) {
	atEachLevel(t, func(t *testing.T, m *Machine) {
		const longest = 70
		random := seeded(1)
		for _, keyLimit := range []int{1, 5, 200} {
			for _, largest := range []float32{2, Unit, 1 << 24, 1 << 25, 1 << 26, 1 << 40} {
				var in Rows
				in.resize(longest+1, longest*longest)
				for row, length := range random.Perm(longest + 1) {
					in.Bounds[row+1] = in.Bounds[row] + length
				}
				for k := range in.Keys {
					in.Keys[k], in.Values[k] = uint32(random.IntN(keyLimit)), largest*random.Float32()
				}
				out := m.workers[0].sumByKey(&in, keyLimit)
				for row := range in.rows() {
					keys, totals := out.Row(row)
					wantKeys, wantTotals := obviousSums(in.Row(row))
					if !slices.Equal(keys, wantKeys) || !slices.Equal(totals, wantTotals) {
						t.Fatalf("values to %v: got %v %v, want %v %v", largest, keys, totals, wantKeys, wantTotals)
					}
				}
			}
		}
	})
}

func labelledArcs(g *Graph, labels []uint32, nodes ...uint32) (keys []uint32, values []float32) {
	for _, v := range nodes {
		neighbors, weights := g.Row(v)
		for k, neighbor := range neighbors {
			keys, values = append(keys, labels[neighbor]), append(values, weights[k])
		}
	}
	return keys, values
}

func TestGroupLinksSumsTheRowsOfEachGroup(t *testing.T) {
	atEachLevel(t, func(t *testing.T, m *Machine) {
		const n, clusters = 90, 12
		random := seeded(2)
		g, labels := similarityGraph(m, skewedGraph(t, random, n)), randomLabels(random, n, clusters)
		nodes, bounds := randomLabels(random, 40, n), []int{3, 4, 4, 9, 10, 40}
		links := m.workers[0].GroupLinks(g, labels, nodes, bounds, clusters)
		for group := range len(bounds) - 1 {
			keys, totals := links.Row(group)
			wantKeys, wantTotals := obviousSums(labelledArcs(g, labels, nodes[bounds[group]:bounds[group+1]]...))
			if !slices.Equal(keys, wantKeys) || !slices.Equal(totals, wantTotals) {
				t.Fatalf("group %d: got %v %v, want %v %v", group, keys, totals, wantKeys, wantTotals)
			}
		}
	})
}

func TestChooseTakesTheFirstLargestGain(t *testing.T) {
	atEachLevel(t, func(t *testing.T, m *Machine) {
		const n = 90
		random := seeded(3)
		g := similarityGraph(m, skewedGraph(t, random, n))
		for trial, clusters := range []int{2, 20, 500, 5000, 2, 20, 500} {
			for arc := range g.Weights {
				// Ties abound, and in the later trials some sums pass 32 bits.
				if g.Weights[arc] = float32(1 + random.IntN(2)); trial > 3 && random.IntN(40) == 0 {
					g.Weights[arc] *= 1 << 30
				}
			}
			labels, volume, choices := randomLabels(random, n, clusters), make([]float32, clusters), make([]Choice, n)
			for cluster := range volume {
				volume[cluster] = float32(1 + random.IntN(4))
			}
			for v := range choices {
				choices[v] = Choice{Own: labels[v], Cost: float32(random.IntN(40)) / 4}
			}
			m.workers[0].Choose(g, labels, firstNodes(n), volume, choices)
			for v, got := range choices {
				want := Choice{Own: got.Own, Cost: got.Cost}
				keys, links := obviousSums(labelledArcs(g, labels, uint32(v)))
				for k, key := range keys {
					if k == 0 || links[k]-want.Cost*volume[key] > want.BestLink-want.Cost*volume[want.Best] {
						want.Best, want.BestLink = key, links[k]
					}
					if key == want.Own {
						want.OwnLink = links[k]
					}
				}
				if got != want {
					t.Fatalf("node %d: got %+v, want %+v", v, got, want)
				}
			}
		}
	})
}
