package affinity

import (
	"github.com/penumbra-graph/penumbra/kernels"
)

// Graph is the similarities C of the edges. Its sums are whole numbers of kernel units.
type Graph struct {
	kernels.Graph
	Strength []float64 // d, by vertex; new for each graph, so that a result may keep it
	Total    float64   // T, the sum of all d
	Linked   int       // the vertices that have an edge

	// Firm is the edges that are not faint. Only they count as neighbours and as evidence.
	Firm *kernels.Topology
	// TriangleRatio is rho: the common neighbours of all firm edges over their number
	// in a random graph with the same degrees.
	TriangleRatio float64
	Formula       Formula
	// Sample is firm edges, drawn evenly and in no order; all of them if they are few.
	Sample []Edge

	summer kernels.Summer[rowSums]
}

// Edges returns the number of firm edges.
func (g *Graph) Edges() float64 { return float64(len(g.Firm.Neighbors) / 2) }

// Trust returns f = max(0, 1 - 1/rho), the share of the common neighbours beyond chance.
func (g *Graph) Trust() float64 { return 1 - 1/max(g.TriangleRatio, 1) }

// MeanStructural returns the mean S of the sample.
func (g *Graph) MeanStructural() (mean float64) {
	for _, edge := range g.Sample {
		mean += float64(edge.Structural)
	}
	return mean / float64(len(g.Sample))
}

type rowSums struct {
	total  float64
	linked int
}

func (s rowSums) Plus(other rowSums) rowSums {
	return rowSums{s.total + other.total, s.linked + other.linked}
}

// SumRows derives Strength, Total and Linked from the arcs. Unless it is nil, fill
// is called first on each batch of rows, which is then still in the cache.
func (g *Graph) SumRows(m *kernels.Machine, fill func(from, to int)) {
	g.Strength = kernels.Resize[float64](nil, g.Nodes())
	all := g.summer.Sum(m, g.Nodes(), 4*g.Batch(), func(from, to int) (sums rowSums) {
		if fill != nil {
			fill(from, to)
		}
		for v := from; v < to; v++ {
			_, row := g.Row(uint32(v))
			var strength int64
			for _, similarity := range row {
				strength += int64(similarity)
			}
			g.Strength[v] = float64(strength)
			sums = sums.Plus(rowSums{float64(strength), kernels.Indicator(len(row) > 0)})
		}
		return sums
	})
	g.Total, g.Linked = all.total, all.linked
}
