package metrics

import (
	"math"

	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/plugins"
)

// geometry places the clusters in the space where a vertex is its sparse row of
// the combined similarity. A vertex without edges has no place, and a cluster
// with only such vertices has no centre.
type geometry struct {
	vertices   int
	dimensions int
	centres    []centre // by cluster
	placed     []uint32 // the clusters that have a centre
}

// centre is the mean of a cluster's rows, weighted by u^m, with d a member's distance to it.
type centre struct {
	coordinates []coordinate
	square      float64 // its squared length
	size        float64 // sum u
	variation   float64 // sum u^m d^2
	scatter     float64 // sum u^m d / sum u^m

	nearest   float64 // the squared distance to the nearest other centre
	likeness  float64 // the largest (scatter + other's scatter) / distance
	separated float64 // the sum of the squared distances to all centres
}

type coordinate struct {
	index uint32
	value float64
}

// clustersPerChunk is small, as one cluster may hold most of the graph.
const clustersPerChunk = 4

func newGeometry(machine *kernels.Machine, in *plugins.Input, fuzzifier float64) *geometry {
	members := membersOf(in.Memberships, graded)
	g := &geometry{dimensions: in.Vertices(), centres: make([]centre, members.Groups())}
	for v := range uint32(in.Vertices()) {
		g.vertices += min(in.Graph.Degree(v), 1)
	}
	sums := make([]*tally[float64], machine.Workers())
	machine.For(members.Groups(), clustersPerChunk, func(w *kernels.Worker, from, to int) {
		if sums[w.Index] == nil {
			sums[w.Index] = newTally[float64](g.dimensions)
		}
		for cluster := from; cluster < to; cluster++ {
			g.centres[cluster] = newCentre(in, members.Of(uint32(cluster)), fuzzifier, sums[w.Index])
		}
	})
	for cluster := range g.centres {
		if len(g.centres[cluster].coordinates) > 0 {
			g.placed = append(g.placed, uint32(cluster))
		}
	}
	g.separate(machine)
	return g
}

func newCentre(in *plugins.Input, members []member, fuzzifier float64, mean *tally[float64]) (c centre) {
	defer mean.clear()
	offsets, neighbors, _ := in.Graph.CSR()
	weights := make([]float64, len(members))
	for k, m := range members {
		if in.Graph.Degree(m.vertex) > 0 {
			weights[k], c.size = math.Pow(m.degree, fuzzifier), c.size+m.degree
		}
	}
	total := sum(weights)
	if total == 0 {
		return centre{}
	}
	for k, m := range members {
		for arc := offsets[m.vertex]; arc < offsets[m.vertex+1]; arc++ {
			mean.add(neighbors[arc], weights[k]/total*in.Similarity.Arcs[arc])
		}
	}
	c.coordinates = make([]coordinate, len(mean.keys))
	for k, index := range mean.keys {
		c.coordinates[k] = coordinate{index, mean.sums[index]}
		c.square += mean.sums[index] * mean.sums[index]
	}
	for k, m := range members {
		// Off the row, the centre's own length counts. This form is exact for a singleton.
		var onRow, covered float64
		for arc := offsets[m.vertex]; arc < offsets[m.vertex+1]; arc++ {
			at := mean.sums[neighbors[arc]]
			onRow, covered = onRow+(in.Similarity.Arcs[arc]-at)*(in.Similarity.Arcs[arc]-at), covered+at*at
		}
		square := onRow + max(c.square-covered, 0)
		c.variation += weights[k] * square
		c.scatter += weights[k] / total * math.Sqrt(square)
	}
	return c
}
