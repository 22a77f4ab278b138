package affinity

import (
	"github.com/penumbra-graph/penumbra/engine/internal/arrays"
	"github.com/penumbra-graph/penumbra/kernels"
)

// Graph is the similarities C of the edges. Its sums are whole numbers of kernel units.
type Graph struct {
	kernels.Graph
	Strength []float64 // d, by vertex; new for each graph, so that a result may keep it
	Total    float64   // T, the sum of all d
	Linked   int       // the vertices that have an edge
	// EffectiveEdges is (sum C)^2 / sum C^2 over the edges.
	EffectiveEdges float64

	summer arrays.Summer[rowSums]
}

// Edges returns the number of edges.
func (g *Graph) Edges() float64 { return float64(len(g.Neighbors) / 2) }

type rowSums struct {
	total, squares float64
	linked         int
}

func (s rowSums) Plus(other rowSums) rowSums {
	return rowSums{s.total + other.total, s.squares + other.squares, s.linked + other.linked}
}

// SumRows derives the other fields from the arcs.
func (g *Graph) SumRows(m *kernels.Machine) {
	g.Strength = kernels.Resize[float64](nil, g.Nodes())
	all := g.summer.Sum(m, g.Nodes(), 4*g.Batch(), func(from, to int) (sums rowSums) {
		for v := from; v < to; v++ {
			_, row := g.Row(uint32(v))
			var strength, squares int64
			for _, similarity := range row {
				units := int64(similarity)
				strength, squares = strength+units, squares+units*units
			}
			g.Strength[v] = float64(strength)
			sums = sums.Plus(rowSums{float64(strength), float64(squares), arrays.Indicator(len(row) > 0)})
		}
		return sums
	})
	g.Total, g.Linked, g.EffectiveEdges = all.total, all.linked, all.total*all.total/all.squares/2
}
