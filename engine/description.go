package engine

import (
	"math"

	"github.com/penumbra-graph/penumbra/kernels"
)

// blockModel is a degree-corrected planted-candidate model. Its description
// length is the nats by which clusters lengthen the description of the graph;
// docs/method.md has the formula.
type blockModel struct {
	vertices, edges float64
	// fitEdges is the edge count that weighs the fit to the volumes.
	fitEdges float64
	// total is the sum of all volumes.
	total float64
}

// cluster returns what one cluster adds to the sums that length needs.
func (b blockModel) cluster(size, volume, inner float64) sums {
	share, internal := volume/b.total, inner/b.total
	gain := logFactorial(size) + b.fitEdges*xLogRatio(internal, share*share) + saturation(b.edges*internal, pairsOf(size))
	return sums{gain, inner, share * share, pairsOf(size)}
}

func (b blockModel) inside(clusters sums) float64 { return min(clusters[1]/b.total, 1) }

func (b blockModel) length(clusters sums, c float64) float64 {
	n, inside := b.vertices, b.inside(clusters)
	cost := logFactorial(n) + logBinomial(n-1, c-1) + logBinomial(b.edges*inside+c-1, c-1)
	gain := clusters[0] + b.fitEdges*xLogRatio(1-inside, 1-clusters[2]) +
		saturation(b.edges*(1-inside), pairsOf(n)-clusters[3]) - saturation(b.edges, pairsOf(n))
	return cost - gain
}

// describer scores whole partitions.
type describer struct {
	sums   chunkSums
	model  blockModel
	groups groups
	sum    func(_ *kernels.Worker, from, to int) sums // made once
}

// length returns the description length, and the share of the volume inside clusters.
func (d *describer) length(m *kernels.Machine, model blockModel, g *groups) (length, inside float64) {
	if g.count() == 1 {
		return 0, 1
	}
	if d.model, d.groups = model, *g; d.sum == nil {
		d.sum = d.sumClusters
	}
	totals := d.sums.over(m, g.count(), 1024, d.sum)
	return model.length(totals, float64(g.count())), model.inside(totals)
}

func (d *describer) sumClusters(_ *kernels.Worker, from, to int) (chunk sums) {
	g := &d.groups
	for i := from; i < to; i++ {
		chunk.add(d.model.cluster(float64(g.size[i]), g.volume[i], g.inner[i]))
	}
	return chunk
}

// handicap is the lead that a coarser candidate needs, per factor of e in c. The
// length scores hard labels, so a vertex in two clusters counts against keeping them apart.
const handicap = 0.05

// prefers reports whether a partition beats a rival, given their lengths and
// numbers of clusters.
func prefers(length float64, clusters int, rival float64, rivalClusters int) bool {
	if length >= 0 || rival >= 0 {
		return length < rival
	}
	return length < rival*math.Pow(float64(rivalClusters)/float64(clusters), handicap)
}

func pairsOf(n float64) float64 { return n * (n - 1) / 2 }

// xLogRatio is x ln(x/y), with 0 ln 0 = 0.
func xLogRatio(x, y float64) float64 {
	if x <= 0 || y <= 0 {
		return 0
	}
	return x * math.Log(x/y)
}

// saturation credits edges that fill nearly all of their pairs.
func saturation(edges, pairs float64) float64 {
	if pairs <= 0 {
		return 0
	}
	if edges >= pairs {
		return pairs
	}
	filled := edges / pairs
	return pairs * ((1-filled)*math.Log1p(-filled) + filled)
}

func logGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}

var logFactorials = func() (table [256]float64) {
	for n := range table {
		table[n] = logGamma(float64(n + 1))
	}
	return table
}()

func logFactorial(n float64) float64 {
	if whole := uint8(n); float64(whole) == n {
		return logFactorials[whole]
	}
	return logGamma(n + 1)
}

func logBinomial(n, k float64) float64 { return logFactorial(n) - logFactorial(k) - logFactorial(n-k) }
