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
			rho := m.Similarity(g, testBlend, got)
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
					want := 0.6*common/math.Sqrt(degree[u]*degree[v]) + 0.4*w/(w+1)
					if math.Abs(float64(got[arc])-want*Unit) > 0.501 {
						t.Fatalf("n = %d: C(%d,%d) = %v, want %v", n, u, v, got[arc]/Unit, want)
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
	atEachLevel(t, func(t *testing.T, m *Machine) {
		g, out := skewedGraph(t, seeded(1), 2), make([]float32, 2)
		m.Similarity(g, Blend{Alpha: 1, Scale: 1}, out)
		if out[0] != 1 || out[1] != 1 {
			t.Errorf("a lone edge with alpha 1 has %v units, want 1", out)
		}
	})
}
