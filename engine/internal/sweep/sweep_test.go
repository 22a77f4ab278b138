package sweep

import (
	"slices"
	"testing"

	"github.com/penumbra-graph/penumbra/kernels"
)

type recorder struct{ order []uint32 }

func (*recorder) Prepare(int)                          {}
func (*recorder) Visit(*kernels.Worker, []uint32, int) {}
func (r *recorder) Apply(nodes []uint32)               { r.order = append(r.order, nodes...) }

func TestASweepVisitsEachAwakeNodeOnceInTheSameOrderForAnyWorkers(t *testing.T) {
	const n = 20_000
	var ring kernels.Graph
	for v := range int64(n) {
		ring.Starts, ring.Ends = append(ring.Starts, 2*v), append(ring.Ends, 2*v+2)
		ring.Neighbors, ring.Weights = append(ring.Neighbors, uint32((v+1)%n), uint32((v+n-1)%n)), append(ring.Weights, 1, 1)
	}
	var orders [][]uint32
	for _, workers := range []int{1, 3} {
		machine, _ := kernels.NewMachine(kernels.Auto, workers)
		var first, second recorder
		var s Schedule
		if err := machine.Run(t.Context(), func() {
			s.Start(machine, &ring, EveryNode)
			s.Sweep(machine, &first)
			s.Wake(7)
			s.Sweep(machine, &second)
		}); err != nil {
			t.Fatal(err)
		}
		if distinct := slices.Compact(slices.Sorted(slices.Values(first.order))); len(distinct) != n || len(first.order) != n {
			t.Errorf("%d visits to %d of %d nodes", len(first.order), len(distinct), n)
		}
		if !slices.Equal(second.order, []uint32{7}) {
			t.Errorf("the second sweep visits %v, want the woken node", second.order)
		}
		orders = append(orders, first.order)
	}
	if !slices.Equal(orders[0], orders[1]) {
		t.Error("the order depends on the workers")
	}
}
