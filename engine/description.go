package engine

import (
	"math"

	"github.com/penumbra-graph/penumbra/kernels"
)

// describer computes the default validity index: the nats by which a
// degree-corrected planted-partition model lengthens the description of the
// graph. docs/method.md has the formula.
type describer struct{ sums chunkSums }

// length returns L, and the share of C inside clusters. fitEdges is the edge
// count that weighs the fit to the similarities.
func (d *describer) length(m *kernels.Machine, a *affinity, g *groups, fitEdges float64) (length, inside float64) {
	if g.count() == 1 {
		return 0, 1
	}
	edges, n, c := a.edges(), float64(a.linked), float64(g.count())
	totals := d.sums.over(m, g.count(), 1024, func(_ *kernels.Worker, from, to int) sums {
		var gain, inner, squares, pairs float64
		for i := from; i < to; i++ {
			size, share, internal := float64(g.size[i]), g.volume[i]/a.total, g.inner[i]/a.total
			gain += logFactorial(size) + fitEdges*xLogRatio(internal, share*share) + saturation(edges*internal, pairsOf(size))
			inner, squares, pairs = inner+g.inner[i], squares+share*share, pairs+pairsOf(size)
		}
		return sums{gain, inner, squares, pairs}
	})
	inside = min(totals[1]/a.total, 1)
	cost := logFactorial(n) + logBinomial(n-1, c-1) + logBinomial(edges*inside+c-1, c-1)
	gain := totals[0] + fitEdges*xLogRatio(1-inside, 1-totals[2]) +
		saturation(edges*(1-inside), pairsOf(n)-totals[3]) - saturation(edges, pairsOf(n))
	return cost - gain, inside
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

func logFactorial(n float64) float64 {
	value, _ := math.Lgamma(n + 1)
	return value
}

func logBinomial(n, k float64) float64 { return logFactorial(n) - logFactorial(k) - logFactorial(n-k) }
