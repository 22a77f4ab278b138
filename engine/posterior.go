package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/penumbra-graph/penumbra/kernels"
)

// fewClusters is up to how many clusters a vertex's attributes are compared
// with all. Beyond, a short list keeps the cost linear.
const fewClusters = 32

// candidate is a cluster that a vertex's attributes are compared with.
type candidate struct {
	cluster   uint32
	odds      float32
	prior     float32
	ownWeight float32 // with which the vertex itself is counted there
}

// guesser is one worker's means to turn attributes into a pull.
type guesser struct {
	candidates []candidate
	place      []uint8 // by cluster: 1 + its index among the candidates, or 0
	ranked     []clusterShare
	_          [64]byte
}

func (g *guesser) consider(cluster uint32, sizes []float32) *candidate {
	if g.place[cluster] == 0 {
		g.candidates = append(g.candidates, candidate{cluster: cluster, prior: sizes[cluster]})
		g.place[cluster] = uint8(len(g.candidates))
	}
	return &g.candidates[g.place[cluster]-1]
}

// shortlist considers the clusters that a vertex is most linked to, and those
// that its most telling classes favour.
func (g *guesser) shortlist(m *classModel, v uint32, linked []uint32, links, sizes []float32) {
	// Among thousands of clusters, a neighbour's is far likelier than its size says.
	const nearPrior = 0.05
	g.ranked = g.ranked[:0]
	for k, cluster := range linked {
		if int(cluster) < len(sizes) {
			g.ranked = append(g.ranked, clusterShare{cluster: cluster, odds: links[k]})
		}
	}
	for _, near := range strongest(g.ranked) {
		g.consider(near.cluster, sizes).prior += nearPrior
	}
	g.ranked = g.ranked[:0]
	for _, entry := range m.row(v) {
		if favourite := m.classes[entry.Class].favourite; favourite.odds > 0 {
			g.ranked = append(g.ranked, favourite)
		}
	}
	for _, favourite := range strongest(g.ranked) {
		g.consider(favourite.cluster, sizes)
	}
}

func strongest(shares []clusterShare) []clusterShare {
	if len(shares) <= kernels.MaxMemberships {
		return shares
	}
	slices.SortFunc(shares, func(a, b clusterShare) int {
		return cmp.Or(cmp.Compare(b.odds, a.odds), cmp.Compare(a.cluster, b.cluster))
	})
	return shares[:kernels.MaxMemberships]
}

// addOdds sums the log odds of v's classes for each candidate, leaving out v's
// own part in the counts. It returns the number of values that took part.
func (g *guesser) addOdds(m *classModel, v uint32) (values float64) {
	for _, entry := range m.row(v) {
		class := &m.classes[entry.Class]
		if !m.used(class) {
			continue
		}
		values += max(class.sign, 0) * float64(entry.Count)
		add := func(share clusterShare) {
			c := &g.candidates[g.place[share.cluster]-1]
			if c.ownWeight > 0 {
				share.odds = m.odds(class, share.count-entry.Count*c.ownWeight)
			}
			c.odds += entry.Count * share.odds
		}
		shares := m.sharesOf(class)
		if len(shares) == len(g.place) {
			for _, c := range g.candidates {
				add(shares[c.cluster])
			}
			continue
		}
		if len(shares) <= 4*len(g.candidates) {
			for _, share := range shares {
				if g.place[share.cluster] > 0 {
					add(share)
				}
			}
			continue
		}
		for _, c := range g.candidates {
			at, found := slices.BinarySearchFunc(shares, c.cluster, func(s clusterShare, cluster uint32) int { return cmp.Compare(s.cluster, cluster) })
			if found {
				add(shares[at])
			}
		}
	}
	return values
}

// conclude writes the probability of each candidate, given the attributes, as a
// pull, and forgets the candidates. A vertex's values are far from independent,
// so they count as the square root of their number.
func (g *guesser) conclude(values float64, out *kernels.Pull) {
	trust := min(1, 1/math.Sqrt(values))
	top := float32(math.Inf(-1))
	for _, c := range g.candidates {
		top = max(top, c.odds)
	}
	var sum float32
	g.ranked = g.ranked[:0]
	for _, c := range g.candidates {
		weight := c.prior * float32(math.Exp(trust*float64(c.odds-top)))
		g.ranked, sum, g.place[c.cluster] = append(g.ranked, clusterShare{cluster: c.cluster, odds: weight}), sum+weight, 0
	}
	g.candidates, *out = g.candidates[:0], kernels.Pull{}
	kept := 0
	for _, c := range strongest(g.ranked) {
		if probability := c.odds / sum; probability >= kernels.Cutoff {
			out.Clusters[kept], out.Weights[kept] = c.cluster, kernels.PullScale*probability
			kept++
		}
	}
}
