package engine

import (
	"math"
	"slices"
	"testing"

	"github.com/penumbra-graph/penumbra/bench/lfr"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// dense is the method's formulas on full matrices, as docs/method.md gives them.
type dense struct {
	n        int
	combined [][]float64 // for every pair
	c        [][]float64 // on edges only
	d, deg   []float64
	total    float64
}

func matrix(rows, columns int) [][]float64 {
	m := make([][]float64, rows)
	for i := range m {
		m[i] = make([]float64, columns)
	}
	return m
}

func newDense(g *sparse.Graph) *dense {
	n := g.Vertices()
	m := &dense{n: n, combined: matrix(n, n), c: matrix(n, n), d: make([]float64, n), deg: make([]float64, n)}
	w := matrix(n, n)
	var weights []float64
	for _, e := range sketchOf(g) {
		w[e.U][e.V], w[e.V][e.U] = e.Weight, e.Weight
		weights = append(weights, e.Weight, e.Weight)
		m.deg[e.U]++
		m.deg[e.V]++
	}
	slices.Sort(weights)
	var typical float64
	for _, weight := range weights {
		typical += min(weight, weights[len(weights)*95/100]) / float64(len(weights))
	}
	for j := range n {
		for l := range n {
			var common float64
			for k := range n {
				common += float64(indicator(w[j][k] > 0 && w[l][k] > 0))
			}
			m.combined[j][l] = 0.6*common/math.Sqrt(m.deg[j]*m.deg[l]) + 0.4*w[j][l]/(w[j][l]+typical)
			if w[j][l] > 0 {
				m.c[j][l] = m.combined[j][l]
				m.d[j] += m.c[j][l]
				m.total += m.c[j][l]
			}
		}
	}
	return m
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
			upper[i][j] = float64(indicator(u[i][j] >= 0.25*top))
			raised[i][j] = math.Pow(u[i][j]/top, fuzzifier)
			uppers[j] += upper[i][j]
		}
	}
	t := matrix(len(u), m.n)
	for i := range u {
		vLower, vUpper := make([]float64, m.n), make([]float64, m.n)
		var mass, lowerNorm, upperNorm, lowerSize, upperSize float64
		for l := range m.n {
			lower := upper[i][l] * float64(indicator(uppers[l] == 1))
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

// memberships returns vertex j's u before the cutoff, with 1 as the top, and its term of J.
func (m *dense) memberships(t [][]float64, j int, fuzzifier, mixing float64) (u []float64, term float64) {
	p := 1 / (fuzzifier - 1)
	s, evidence, sum := make([]float64, len(t)), make([]float64, len(t)), math.Pow(0.1, p)
	for i := range t {
		var share, chance float64
		for l := range m.n {
			share += m.c[j][l] * t[i][l] / m.d[j]
			chance += t[i][l] * m.d[l] / m.total * float64(indicator(l != j))
		}
		s[i] = max(0, share-chance) / (1 - chance)
		evidence[i] = m.deg[j] * (share*math.Log(share/(mixing*chance)) - share + mixing*chance)
		sum += math.Pow(s[i], p)
	}
	top := slices.Max(s)
	bar := min(math.Log(float64(len(t)))-2.5+5*top/(1-mixing), evidence[slices.Index(s, top)])
	u = make([]float64, len(t))
	for i := range u {
		if s[i] > 0 {
			u[i] = math.Pow(s[i]/top, p) * math.Exp(min(0, evidence[i]-bar))
		}
	}
	return u, math.Pow(sum, 1-fuzzifier)
}

// length is the second scoring of a partition, and the share of C between its clusters.
func (m *dense) length(labels []uint32) (length, mixing float64) {
	c := int(slices.Max(labels)) + 1
	size, v, e := make([]float64, c), make([]float64, c), make([]float64, c)
	var edges, squares float64
	for j, i := range labels {
		size[i], v[i], edges = size[i]+1, v[i]+m.d[j]/m.total, edges+m.deg[j]/2
		for l, other := range labels {
			e[i] += m.c[j][l] / m.total * float64(indicator(other == i))
			squares += m.c[j][l] * m.c[j][l]
		}
	}
	lnFactorial := func(x float64) float64 { y, _ := math.Lgamma(x + 1); return y }
	lnBinomial := func(n, k float64) float64 { return lnFactorial(n) - lnFactorial(k) - lnFactorial(n-k) }
	sat := func(x, pairs float64) float64 {
		t := min(x/pairs, 1-1e-15)
		return pairs * ((1-t)*math.Log(1-t) + t)
	}
	n, effective := float64(m.n), m.total*m.total/squares/2
	inside, q, between := 0.0, 0.0, n*(n-1)/2
	length = lnFactorial(n) + lnBinomial(n-1, float64(c-1)) + sat(edges, between)
	for i := range c {
		pairs := size[i] * (size[i] - 1) / 2
		length -= lnFactorial(size[i]) + effective*e[i]*math.Log(e[i]/v[i]/v[i]) + sat(edges*e[i], pairs)
		inside, q, between = inside+e[i], q+v[i]*v[i], between-pairs
	}
	length += lnBinomial(edges*inside+float64(c-1), float64(c-1))
	return length - effective*(1-inside)*math.Log((1-inside)/(1-q)) - sat(edges*(1-inside), between), 1 - inside
}

func near(got, want, tolerance float64) bool {
	return math.Abs(got-want) <= tolerance*(1+math.Abs(want))
}

func TestEngineMatchesTheDenseFormulas(t *testing.T) {
	// Few enough arcs that the percentile of the weights is exact.
	g := planted(t, 110, func(p *lfr.Params) {
		p.Degree, p.MaxDegree, p.MinCluster, p.MaxCluster, p.Overlap, p.Mixing, p.WeightMixing = 9, 20, 12, 25, 0.3, 0.2, 0.2
	}).Graph
	m := newDense(g)
	for _, level := range kernels.Supported() {
		for _, fuzzifier := range []float64{2, 1.5, 4} {
			e, _ := New(Options{Alpha: new(0.6), Kernels: level, Fuzzifier: fuzzifier, MaxRounds: 3})
			err := e.machine.Run(t.Context(), func() {
				e.chooseSimilarity(g)
				checkPairs(t, m, e.similarity)
				seeds := e.seeder.automatic()
				length, _ := m.length(seeds.labels)
				if !near(seeds.length, length, 1e-3) {
					t.Errorf("L = %v, want %v", seeds.length, length)
				}
			})
			if err != nil {
				t.Fatal(err)
			}
		}
	}
}

func checkPairs(t *testing.T, m *dense, s *Similarity) {
	for j, row := range m.combined {
		for l, want := range row {
			if got := s.Combined(uint32(j), uint32(l)); !near(got, want, 1e-12) {
				t.Fatalf("C(%d,%d) = %v, want %v", j, l, got, want)
			}
		}
	}
}

func TestCentresAreNormalisedPowersOfMembership(t *testing.T) {
	g := sketch{}.clique(0, 5).clique(4, 5).graph(t)
	centres := clustered(t, g, Options{}).Centres(0)
	// Among the four core vertices C = 0.6*3/4 + 0.2, and to the shared one
	// C = 0.6*3/sqrt(32) + 0.2. That one has u = 0.5.
	toShared := 0.6*3/math.Sqrt(32) + 0.2
	core, shared := 3*0.65+toShared, 8*toShared
	upper := 1 / (4*core + shared/4)
	for name, c := range map[string]struct {
		got  Centre
		want []float64
	}{
		"lower": {centres.Lower, slices.Repeat([]float64{1 / (4 * core)}, 4)},
		"upper": {centres.Upper, []float64{upper, upper, upper, upper, upper / 4}},
		"plain": {centres.Plain, []float64{upper, upper, upper, upper, upper / 4}},
	} {
		if !slices.EqualFunc(c.got.Weights, c.want, func(a, b float64) bool { return near(a, b, 1e-4) }) {
			t.Errorf("the %s centre is %v, want %v", name, c.got, c.want)
		}
	}
}
