package engine

import (
	"math"

	"github.com/penumbra-graph/penumbra/kernels"
)

// rankHistogram counts arcs by rank: between clusters, then inside.
type rankHistogram [2][rankSteps + 1]int64

func (j *judge) scoreWithWeights(a *similarities, p *candidate, lengthByEdges float64) verdict {
	allRanks := j.rankWeights(a, p)
	// The evidence is that of a correlation r between lying inside and the rank,
	// whose variance is at most 1/12: -M ln(1 - r^2) / 2.
	v := j.score(a, func(edges, ranks float64) float64 {
		others := a.edges() - edges
		if edges == 0 || others == 0 {
			return 0
		}
		lead := max(0, ranks/edges-(allRanks-ranks)/others)
		const largestSquare = 0.75 // of r, reached when the heavier half is inside
		square := 12 * edges / a.edges() * others / a.edges() * lead * lead
		return -a.edges() / 2 * math.Log1p(-min(square, largestSquare))
	})
	v.heavyInside = !v.significant() && j.heavyEvidence(a.edges()) > lengthByEdges+1e-6
	return v
}

// rankWeights fills j.ranks and j.histograms, and returns the sum of all edges' ranks.
func (j *judge) rankWeights(a *similarities, p *candidate) float64 {
	ranks := a.weights.edgeRanks(j.machine)
	j.histograms = kernels.Zeroed(j.histograms, j.machine.Workers())
	j.innerRank = kernels.Resize(j.innerRank, len(p.labels))
	total := j.sums.over(j.machine, len(p.labels), a.graph.Batch(), func(w *kernels.Worker, from, to int) sums {
		all, histogram := 0, &j.histograms[w.Index]
		for v := from; v < to; v++ {
			var inner int
			for arc := a.graph.Starts[v]; arc < a.graph.Ends[v]; arc++ {
				all += int(ranks[arc])
				side := indicator(p.labels[a.graph.Neighbors[arc]] == p.labels[v])
				inner += int(ranks[arc]) & -side
				histogram[side][ranks[arc]]++
			}
			j.innerRank[v] = float32(inner)
		}
		return sums{float64(all)}
	})
	for v, label := range p.labels {
		if label != nowhere {
			j.ranks[label] += float64(j.innerRank[v]) / (2 * rankSteps)
		}
	}
	return total[0] / (2 * rankSteps)
}

// heavyEvidence returns the nats saved by knowing which edges lie inside, when
// saying which are above the best threshold. Where few edges lie inside, that
// tells far more than a correlation.
func (j *judge) heavyEvidence(edges float64) (best float64) {
	var counts [2][rankSteps + 1]float64
	var inside float64
	for _, histogram := range j.histograms {
		for rank := range rankSteps + 1 {
			counts[0][rank] += float64(histogram[0][rank]) / 2
			counts[1][rank] += float64(histogram[1][rank]) / 2
			inside += float64(histogram[1][rank]) / 2
		}
	}
	// choices is the log of the ways to pick some of all.
	choices := func(all, some float64) float64 { return -xLogRatio(some, all) - xLogRatio(all-some, all) }
	var heavy, heavyInside float64
	for rank := rankSteps; rank > 0; rank-- {
		heavy, heavyInside = heavy+counts[0][rank]+counts[1][rank], heavyInside+counts[1][rank]
		if counts[1][rank] > 0 && heavyInside*edges > heavy*inside {
			best = max(best, choices(edges, heavy)-choices(inside, heavyInside)-choices(edges-inside, heavy-heavyInside))
		}
	}
	return best - math.Log(rankSteps)
}
