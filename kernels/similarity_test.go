package kernels

import (
	"math"
	"testing"
)

func TestSimilarityMatchesDenseFormula(t *testing.T) {
	atEachLevel(t, func(t *testing.T, m *Machine) {
		for _, n := range []int{2, 3, 9, 33, 130} {
			g := skewedGraph(t, seeded(n), n)
			weight, degree := make([][]float64, n), make([]float64, n)
			var arcs, wedges float64
			for u := range weight {
				weight[u] = make([]float64, n)
				for v := range n {
					if weight[u][v] = g.Weight(uint32(u), uint32(v)); weight[u][v] > 0 {
						degree[u]++
					}
				}
				arcs, wedges = arcs+degree[u], wedges+degree[u]*(degree[u]-1)
			}

			got := make([]float32, 2*g.Edges())
			rho := m.Similarity(new(TopologyOf(g)), got)
			var arc int
			var allCommon, expected float64
			for u := range n {
				for v, w := range weight[u] {
					if w == 0 {
						continue
					}
					var common float64
					for k := range n {
						if weight[u][k] > 0 && weight[v][k] > 0 {
							common++
						}
					}
					want := common / math.Sqrt(degree[u]*degree[v])
					if math.Abs(float64(got[arc])-want) > 1e-7 || len(AppendCommon(nil, g.Neighbors(uint32(u)), g.Neighbors(uint32(v)))) != int(common) {
						t.Fatalf("n = %d: S(%d,%d) = %v, want %v", n, u, v, got[arc], want)
					}
					arc, allCommon = arc+1, allCommon+common
					expected += min((degree[u]-1)*(degree[v]-1)*wedges/(arcs*arcs), min(degree[u], degree[v])-1)
				}
			}
			if want := allCommon / max(expected, 1e-300); math.Abs(rho-want) > 1e-3*want {
				t.Errorf("n = %d: rho = %v, want %v", n, rho, want)
			}
		}
	})
}

func TestSimilarityOfAnEdgeIsNeverZero(t *testing.T) {
	if got := Fixed(1e-300); got != 1 {
		t.Errorf("%v units, want 1", got)
	}
}
