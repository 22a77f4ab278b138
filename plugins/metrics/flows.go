package metrics

import (
	"slices"

	"github.com/penumbra-graph/penumbra/sparse"
	"github.com/penumbra-graph/penumbra/sparse/lists"
)

// flows is how the weight of a graph falls on its clusters, as shares of twice
// the total weight. A self-loop counts twice in a strength.
type flows struct {
	strength, loop []float64 // by vertex
	members        *lists.Lists[member]
	volume         []float64 // sum of u_j strength_j
	cut            []float64 // sum of u_j A_jl (1 - u_l)
}

// newFlows returns nil for a graph without weight.
func newFlows(g *sparse.Graph, members *lists.Lists[member]) *flows {
	offsets, neighbors, weights := g.CSR()
	// Sums of weights could overflow, but not those of their ratios to the largest.
	largest := indicator(len(neighbors) > 0)
	if len(weights) > 0 {
		largest = slices.Max(weights)
	}
	for _, weight := range g.Loops() {
		largest = max(largest, weight)
	}
	if largest == 0 {
		return nil
	}
	weight := func(arc int64) float64 {
		if weights == nil {
			return 1 / largest
		}
		return weights[arc] / largest
	}

	f := &flows{
		strength: make([]float64, g.Vertices()), loop: make([]float64, g.Vertices()),
		members: members, volume: make([]float64, members.Groups()), cut: make([]float64, members.Groups()),
	}
	for v, loop := range g.Loops() {
		f.loop[v] = loop / largest
	}
	for v := range f.strength {
		f.strength[v] = 2 * f.loop[v]
		for arc := offsets[v]; arc < offsets[v+1]; arc++ {
			f.strength[v] += weight(arc)
		}
	}
	degree := make([]float64, g.Vertices())
	for cluster := range uint32(members.Groups()) {
		for _, m := range members.Of(cluster) {
			degree[m.vertex] = m.degree
		}
		for _, m := range members.Of(cluster) {
			leaving := 2 * f.loop[m.vertex] * (1 - m.degree)
			for arc := offsets[m.vertex]; arc < offsets[m.vertex+1]; arc++ {
				leaving += weight(arc) * (1 - degree[neighbors[arc]])
			}
			f.volume[cluster] += m.degree * f.strength[m.vertex]
			f.cut[cluster] += m.degree * leaving
		}
		for _, m := range members.Of(cluster) {
			degree[m.vertex] = 0
		}
	}
	total := sum(f.strength)
	for _, values := range [][]float64{f.strength, f.loop, f.volume, f.cut} {
		for i := range values {
			values[i] /= total
		}
	}
	return f
}
