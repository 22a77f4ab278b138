package metrics

import (
	"cmp"
	"math"
	"slices"

	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse/lists"
)

// separate sets how far each centre is from the others, without visiting every
// pair. Centres that share no coordinate are at right angles, so among those
// only the shortest and most scattered can be the nearest or the most alike.
func (g *geometry) separate(machine *kernels.Machine) {
	byIndex := lists.Grouped(g.dimensions, func(add func(uint32, coordinate)) {
		for _, cluster := range g.placed {
			for _, at := range g.centres[cluster].coordinates {
				add(at.index, coordinate{cluster, at.value})
			}
		}
	})
	var squares float64
	for _, cluster := range g.placed {
		squares += g.centres[cluster].square
	}
	extremes := g.extremes()
	products := make([]*tally[float64], machine.Workers())
	machine.For(len(g.placed), clustersPerChunk, func(w *kernels.Worker, from, to int) {
		if products[w.Index] == nil {
			products[w.Index] = newTally[float64](len(g.centres))
		}
		for _, cluster := range g.placed[from:to] {
			c, product := &g.centres[cluster], products[w.Index]
			for _, at := range c.coordinates {
				for _, other := range byIndex.Of(at.index) {
					product.add(other.index, at.value*other.value)
				}
			}
			var allProducts float64
			for _, other := range product.keys {
				allProducts += product.sums[other]
			}
			all := float64(len(g.placed))*c.square + squares
			c.separated, c.nearest = difference(all, 2*allProducts), math.Inf(1)
			for _, others := range [][]uint32{product.keys, extremes} {
				for _, other := range others {
					if other != cluster {
						c.meet(&g.centres[other], product.sums[other])
					}
				}
			}
			product.clear()
		}
	})
}

func (c *centre) meet(other *centre, product float64) {
	square := difference(c.square+other.square, 2*product)
	c.nearest = min(c.nearest, square)
	// As in scikit-learn, centres that coincide are not compared.
	if scatter := c.scatter + other.scatter; square > 0 && scatter*scatter > c.likeness*c.likeness*square {
		c.likeness = scatter / math.Sqrt(square)
	}
}

// difference returns a - b, or 0 if that is within the rounding of their sums.
func difference(a, b float64) float64 {
	const rounding = 1e-13
	if a-b <= rounding*a {
		return 0
	}
	return a - b
}

// extremes returns the centres that fewer than two others beat, by being both
// shorter and more scattered. One of the two may be the centre that asks.
func (g *geometry) extremes() (extremes []uint32) {
	byLength := slices.SortedFunc(slices.Values(g.placed), func(a, b uint32) int {
		return cmp.Compare(g.centres[a].square, g.centres[b].square)
	})
	widest, second := -1.0, -1.0
	for _, cluster := range byLength {
		if scatter := g.centres[cluster].scatter; scatter > second {
			extremes = append(extremes, cluster)
			widest, second = max(widest, scatter), min(widest, scatter)
		}
	}
	return extremes
}
