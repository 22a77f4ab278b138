package seed

import (
	"testing"

	"github.com/penumbra-graph/penumbra/bench/sketch"
	"github.com/penumbra-graph/penumbra/engine/internal/affinity"
	"github.com/penumbra-graph/penumbra/kernels"
)

func TestSeedsOfARingKeepEachCliqueWhole(t *testing.T) {
	const cliques, size = 12, 5
	machine, _ := kernels.NewMachine(kernels.Auto, 1)
	var g affinity.Graph
	var chosen, given Seeds
	if err := machine.Run(t.Context(), func() {
		new(affinity.Builder).Build(machine, sketch.RingOfCliques(cliques, size).Graph(), affinity.Product, 0.6, "", &g)
		var s Searcher
		s.Search(machine, &g, Request{}, &chosen)
		s.PrepareCounts(machine, &g, Request{})
		s.Count(4, 0, &given)
	}); err != nil {
		t.Fatal(err)
	}
	for want, seeds := range map[int]*Seeds{cliques: &chosen, 4: &given} {
		if seeds.Count() != want || !seeds.Verdict.Significant {
			t.Errorf("%d clusters and %+v, want %d that are significant", seeds.Count(), seeds.Verdict, want)
		}
		for v, label := range seeds.Labels {
			if label != seeds.Labels[v-v%size] {
				t.Fatalf("%d clusters cut a clique: %v", want, seeds.Labels)
			}
		}
	}
}
