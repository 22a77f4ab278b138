package fuzzy

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/penumbra-graph/penumbra/bench/lfr"
	"github.com/penumbra-graph/penumbra/engine/internal/affinity"
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/kernels"
)

// dense is the formulas of docs/method.md on full matrices.
type dense struct {
	n      int
	c      [][]float64
	d, deg []float64
	total  float64
}

func matrix(rows, columns int) [][]float64 {
	m := make([][]float64, rows)
	for i := range m {
		m[i] = make([]float64, columns)
	}
	return m
}

func newDense(g *affinity.Graph) *dense {
	n := g.Nodes()
	m := &dense{n, matrix(n, n), g.Strength, make([]float64, n), g.Total}
	for j := range n {
		neighbors, similarities := g.Row(uint32(j))
		m.deg[j] = float64(len(neighbors))
		for k, l := range neighbors {
			m.c[j][l] = float64(similarities[k])
		}
	}
	return m
}

// The rounds stop waking a vertex on small changes, so their end is near a fixed
// point of the formulas, not on it.
func TestRoundsEndNearAFixedPointOfTheDenseFormulas(t *testing.T) {
	p := lfr.Defaults()
	p.Vertices, p.Degree, p.MaxDegree, p.MinCluster, p.MaxCluster, p.Overlap, p.Mixing, p.WeightMixing = 200, 12, 20, 20, 40, 0.3, 0.2, 0.2
	planted, err := lfr.Generate(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	var seeds partition.Partition
	for _, labels := range planted.Labels {
		seeds.Labels = append(seeds.Labels, labels[0])
	}
	for _, level := range kernels.Supported() {
		for _, fuzzifier := range []float64{2, 1.5} {
			machine, _ := kernels.NewMachine(level, 2)
			var g affinity.Graph
			var table Table
			if err := machine.Run(t.Context(), func() {
				new(affinity.Builder).Build(machine, planted.Graph, affinity.Product, 0.6, "", &g)
				seeds.Measure(machine, &g.Graph, g.Strength, len(planted.Clusters))
				settings := Settings{Fuzzifier: fuzzifier, Threshold: 0.25, MaxRounds: 30}
				new(Optimizer).Run(machine, &g, Seeds{seeds.Labels, seeds.Count(), seeds.Mixing(g.Total)}, nil, settings, &table)
			}); err != nil {
				t.Fatal(err)
			}
			if off := distanceFromFormulas(newDense(&g), &table, fuzzifier, 1-seeds.Mixing(g.Total).Inside); off > 0.006 {
				t.Errorf("%v, m = %v: a vertex's memberships are %.4f off on average", level, fuzzifier, off)
			}
		}
	}
}

func distanceFromFormulas(m *dense, table *Table, fuzzifier, mixing float64) (mean float64) {
	u := matrix(table.Clusters, m.n)
	for j := range m.n {
		for _, tie := range table.Row(uint32(j), new(Row)).All() {
			u[tie.Cluster][j] = float64(tie.Degree)
		}
	}
	pulls := m.pulls(u, fuzzifier)
	for j := range m.n {
		want := m.memberships(pulls, j, fuzzifier, mixing)
		for i := range want {
			mean += math.Abs(want[i]/floats.Sum(want)-u[i][j]) / float64(2*m.n)
		}
	}
	return mean
}

// pulls returns t for the memberships u[cluster][vertex].
func (m *dense) pulls(u [][]float64, fuzzifier float64) [][]float64 {
	upper, raised, uppers := matrix(len(u), m.n), matrix(len(u), m.n), make([]float64, m.n)
	for j := range m.n {
		var top float64
		for i := range u {
			top = max(top, u[i][j])
		}
		for i := range u {
			upper[i][j] = float64(kernels.Indicator(u[i][j] >= 0.25*top))
			raised[i][j] = math.Pow(u[i][j]/top, fuzzifier)
			uppers[j] += upper[i][j]
		}
	}
	t := matrix(len(u), m.n)
	for i := range u {
		vLower, vUpper := make([]float64, m.n), make([]float64, m.n)
		var mass, lowerNorm, upperNorm, lowerSize, upperSize float64
		for l := range m.n {
			lower := upper[i][l] * float64(kernels.Indicator(uppers[l] == 1))
			vLower[l], vUpper[l] = lower*raised[i][l], upper[i][l]*raised[i][l]
			mass, lowerNorm, upperNorm = mass+u[i][l]*m.d[l], lowerNorm+vLower[l]*m.d[l], upperNorm+vUpper[l]*m.d[l]
			lowerSize, upperSize = lowerSize+lower, upperSize+upper[i][l]
		}
		a := max(lowerSize/upperSize, 0.5)
		if lowerSize == 0 {
			a, lowerNorm = 0, 1
		}
		for l := range m.n {
			plain := vUpper[l] / upperNorm
			t[i][l] = min(2, mass*(plain/2+(a*vLower[l]/lowerNorm+(1-a)*vUpper[l]/upperNorm)/2))
		}
	}
	return t
}

// memberships returns vertex j's u before the cutoff, with 1 as the top.
func (m *dense) memberships(t [][]float64, j int, fuzzifier, mixing float64) (u []float64) {
	p := 1 / (fuzzifier - 1)
	s, evidence := make([]float64, len(t)), make([]float64, len(t))
	for i := range t {
		var share, chance float64
		for l := range m.n {
			share += m.c[j][l] * t[i][l] / m.d[j]
			chance += t[i][l] * m.d[l] / m.total * float64(kernels.Indicator(l != j))
		}
		s[i] = max(0, share-chance) / (1 - chance)
		evidence[i] = m.deg[j] * (share*math.Log(share/(mixing*chance)) - share + mixing*chance)
	}
	top := slices.Max(s)
	bar := min(math.Log(float64(len(t)))-2.5+5*top/(1-mixing), evidence[slices.Index(s, top)])
	u = make([]float64, len(t))
	for i := range u {
		if s[i] > 0 {
			u[i] = math.Pow(s[i]/top, p) * math.Exp(min(0, evidence[i]-bar))
		}
	}
	return u
}
