package louvain

import (
	"maps"
	"testing"

	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/kernels"
)

// Only the clusters of every so many batches are sampled for the room that the
// arcs need. Here those have no links between them, so the first room is too small.
func TestAggregationOutgrowsItsEstimate(t *testing.T) {
	const n, size, reach = 40_000, 2, 16
	fine := &Level{Groups: partition.Groups{Volume: make([]float64, n)}}
	labels, g := make([]uint32, n), &fine.Graph
	want := make([]map[uint32]float32, n/size)
	var a Aggregator
	machine, _ := kernels.NewMachine(kernels.Auto, 2)
	build := func(linked func(cluster int) bool) *Level {
		*g = kernels.Graph{}
		for v := range n {
			if labels[v], fine.Volume[v] = uint32(v/size), 2*reach; v%size == 0 {
				want[v/size] = map[uint32]float32{}
			}
			g.Starts = append(g.Starts, int64(len(g.Neighbors)))
			for k := range 2 * reach {
				neighbor := v ^ 1
				if linked(v / size) {
					neighbor = (v + n + k - reach) % n
				}
				if g.Neighbors, g.Weights = append(g.Neighbors, uint32(neighbor)), append(g.Weights, 1); neighbor/size != v/size {
					want[v/size][uint32(neighbor/size)]++
				}
			}
			g.Ends = append(g.Ends, int64(len(g.Neighbors)))
		}
		coarse := new(Level)
		if err := machine.Run(t.Context(), func() { a.Aggregate(machine, fine, labels, n/size, coarse) }); err != nil {
			t.Fatal(err)
		}
		return coarse
	}
	for _, linked := range []func(int) bool{func(int) bool { return true }, func(cluster int) bool { return cluster%(32*a.batch) >= a.batch }} {
		coarse := build(linked)
		for cluster := range want {
			got := map[uint32]float32{}
			neighbors, weights := coarse.Graph.Row(uint32(cluster))
			for k, neighbor := range neighbors {
				got[neighbor] += weights[k]
			}
			if !maps.Equal(got, want[cluster]) || len(got) != len(neighbors) {
				t.Fatalf("cluster %d has the links %v, want %v", cluster, got, want[cluster])
			}
		}
		if room := cap(coarse.Graph.Neighbors); room > len(g.Neighbors)/2 {
			t.Errorf("it took room for %d arcs, and the finer level has %d", room, len(g.Neighbors))
		}
	}
}
