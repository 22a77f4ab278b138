package affinity

import (
	"math"
	"testing"

	"github.com/penumbra-graph/penumbra/bench/sketch"
	"github.com/penumbra-graph/penumbra/kernels"
)

func TestProductMatchesTheDenseFormulaAtEveryLevel(t *testing.T) {
	const n = 60
	g := sketch.RingOfCliques(10, 6).Block(sketch.Seeded(1), 0, n, 0.1).Lognormal(sketch.Seeded(2), 0.4).Graph()
	var w [n][n]float64
	var degree [n]float64
	for _, e := range sketch.Of(g) {
		w[e.U][e.V], w[e.V][e.U] = e.Weight, e.Weight
		degree[e.U]++
		degree[e.V]++
	}
	for _, level := range kernels.Supported() {
		machine, _ := kernels.NewMachine(level, 2)
		var got Graph
		if err := machine.Run(t.Context(), func() { new(Builder).Build(machine, g, Product, 0.6, "", &got) }); err != nil {
			t.Fatal(err)
		}
		var unit float64 // of the kernels, which only ratios of C do not depend on
		for j := range uint32(n) {
			neighbors, similarities := got.Row(j)
			for k, l := range neighbors {
				var common float64
				for other := range n {
					common += float64(kernels.Indicator(w[j][other] > 0 && w[l][other] > 0))
				}
				f, x := got.Trust(), w[j][l]/got.Formula.Scale
				want := (0.6*common/math.Sqrt(degree[j]*degree[l]) + 0.2) * x * (1 + f) / (1 + f*x)
				if unit == 0 {
					unit = want / float64(similarities[k])
				}
				if c := unit * float64(similarities[k]); math.Abs(c-want) > 2e-3 {
					t.Fatalf("%v: C(%d,%d) = %v, want %v", level, j, l, c, want)
				}
			}
		}
	}
}

func TestProductIsThePapersAtTheTypicalWeightAndVanishesWithTheWeight(t *testing.T) {
	product, paper := Formula{Product, 0.6, 7, 0.8, 30}, Formula{Form: Saturating, Alpha: 0.6, Scale: 7}
	for _, structural := range []float64{0, 0.3, 1} {
		if got, want := product.Combine(structural, 7), paper.Combine(structural, 7); math.Abs(got-want) > 1e-12 {
			t.Errorf("S = %v gives %v, and the paper %v", structural, got, want)
		}
		if faint := product.Combine(structural, 7e-9); faint > 1e-8 {
			t.Errorf("S = %v keeps C = %v at no weight", structural, faint)
		}
	}
}
