package score

import (
	"math"

	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/kernels"
)

// blockModel is a degree-corrected planted partition of n vertices and M edges.
// Cluster i has the size n_i, the share v_i of the volume and the inner share e_i.
// With E = sum e_i and q = sum v_i^2, the description length is
//
//	cost = ln n! - sum ln n_i! + ln binom(n-1, c-1) + ln binom(M E + c-1, c-1)
//	fit  = M (sum e_i ln(e_i / v_i^2) + (1-E) ln((1-E)/(1-q)))
//	     + sum sat(M e_i, pairs in i) + sat(M (1-E), pairs between) - sat(M, all pairs)
//	L    = cost - fit, and 0 for one cluster
type blockModel struct {
	vertices, edges float64
	// unnamed takes ln k! off the cost, for the k clusters of two or more vertices,
	// as it does not matter which is called which.
	unnamed bool
}

// clusterSums are what L needs of the clusters.
type clusterSums struct {
	partition.Mixing
	orders float64 // ln n_i!
	fit    float64 // the cluster's own terms
	pairs  float64
	plural float64 // 1 for two or more vertices
}

func (s clusterSums) Plus(other clusterSums) clusterSums {
	mixing := partition.Mixing{Inside: s.Inside + other.Inside, Chance: s.Chance + other.Chance}
	return clusterSums{mixing, s.orders + other.orders, s.fit + other.fit, s.pairs + other.pairs, s.plural + other.plural}
}

// cluster takes the volume and the inner sum in arcs.
func (b *blockModel) cluster(size, volume, inner float64) clusterSums {
	inside, share := inner/(2*b.edges), volume/(2*b.edges)
	fit := b.edges*XLogRatio(inside, share*share) + saturation(inner/2, pairsOf(size))
	return clusterSums{partition.Mixing{Inside: inside, Chance: share * share}, logFactorial(size), fit, pairsOf(size), float64(kernels.Indicator(size > 1))}
}

func (b *blockModel) labelCost(sums clusterSums) float64 {
	return logFactorial(b.vertices) - sums.orders
}

// length returns L, given the sums of c clusters.
func (b *blockModel) length(sums clusterSums, c float64) float64 {
	if c < 2 {
		return 0
	}
	n, inside := b.vertices, min(sums.Inside, 1)
	cost := b.labelCost(sums) + logBinomial(n-1, c-1) + logBinomial(b.edges*inside+c-1, c-1)
	if b.unnamed {
		cost -= logFactorial(sums.plural)
	}
	if inside <= sums.Chance { // the fit is as good where clusters avoid their own members, as in a star
		return cost
	}
	between := b.edges*XLogRatio(1-inside, 1-sums.Chance) + saturation(b.edges*(1-inside), pairsOf(n)-sums.pairs)
	return cost - (sums.fit + between - saturation(b.edges, pairsOf(n)))
}

// saturation credits x edges that fill nearly all of their pairs:
//
//	sat(x, pairs) = pairs ((1-t) ln(1-t) + t),  t = min(x / pairs, 1)
func saturation(edges, pairs float64) float64 {
	if edges >= pairs || pairs <= 0 {
		return max(pairs, 0)
	}
	filled := edges / pairs
	return pairs * ((1-filled)*math.Log1p(-filled) + filled)
}

func pairsOf(n float64) float64 { return n * (n - 1) / 2 }

// describer sums a model over the clusters, in parallel.
type describer struct {
	summer   kernels.Summer[clusterSums]
	model    blockModel
	evidence *Evidence
	sum      func(from, to int) clusterSums // made once
}

// sums also sets what each cluster saves.
func (d *describer) sums(m *kernels.Machine, model blockModel, e *Evidence) clusterSums {
	d.model, d.evidence, e.saved = model, e, kernels.Resize(e.saved, e.Count())
	if d.sum == nil {
		d.sum = d.sumClusters
	}
	return d.summer.Sum(m, e.Count(), 1024, d.sum)
}

func (d *describer) sumClusters(from, to int) (sums clusterSums) {
	e := d.evidence
	for i := from; i < to; i++ {
		own := d.model.cluster(float64(e.Size[i]), e.Volume[i], e.Inner[i])
		sums, e.saved[i] = sums.Plus(own), own.orders+own.fit
	}
	return sums
}

// XLogRatio is x ln(x/y), with 0 ln 0 = 0.
func XLogRatio(x, y float64) float64 {
	if x <= 0 || y <= 0 {
		return 0
	}
	return x * math.Log(x/y)
}

// LogGamma is ln Gamma(x), for x above 0.
func LogGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}

var logFactorials = func() (table [256]float64) {
	for n := range table {
		table[n] = LogGamma(float64(n + 1))
	}
	return table
}()

func logFactorial(n float64) float64 {
	if whole := uint8(n); float64(whole) == n {
		return logFactorials[whole]
	}
	return LogGamma(n + 1)
}

func logBinomial(n, k float64) float64 { return logFactorial(n) - logFactorial(k) - logFactorial(n-k) }
