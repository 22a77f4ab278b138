package attribute

import (
	"fmt"
	"math"
	"testing"

	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

func TestOnlyAnAttributeThatTellsClustersApartGains(t *testing.T) {
	const n = 200
	var b sparse.AttributeBuilder
	votes := make([]kernels.Pull, n)
	for v := range uint32(n) {
		votes[v].Clusters[0], votes[v].Weights[0] = v%2, 1
		for name, value := range []uint32{v % 2, v / 2 % 2} {
			if err := b.Word(v, fmt.Sprint("attribute", name), fmt.Sprint(value), 1); err != nil {
				t.Fatal(err)
			}
		}
	}
	machine, _ := kernels.NewMachine(kernels.Auto, 2)
	model := classModel{machine: machine}
	var gains []float64
	if err := machine.Run(t.Context(), func() {
		model.index(b.Build(), n)
		model.count(votes, 2)
		gains = model.chooseSmoothing()
	}); err != nil {
		t.Fatal(err)
	}
	// A value that follows from the cluster saves a bit for each vertex, less the cost of saying so.
	if most := n * math.Ln2; gains[0] > most || gains[0] < 0.9*most || gains[1] != 0 {
		t.Errorf("the gains are %v, want nearly %.0f and 0", gains, most)
	}
}
