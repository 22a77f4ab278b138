package attribute

import (
	"cmp"
	"math"
	"slices"

	"github.com/penumbra-graph/penumbra/engine/internal/fuzzy"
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

// posterior is one worker's means to turn attributes into a pull.
type posterior struct {
	candidates []candidate
	place      []uint8 // by cluster: 1 + its index among the candidates, or 0
	_          [64]byte
}

func (g *posterior) consider(cluster uint32, sizes []float32) *candidate {
	if g.place[cluster] == 0 {
		g.candidates = append(g.candidates, candidate{cluster: cluster, prior: sizes[cluster]})
		g.place[cluster] = uint8(len(g.candidates))
	}
	return &g.candidates[g.place[cluster]-1]
}

// shortlist considers the clusters that a vertex is most linked to, and those
// that its most telling classes favour.
func (g *posterior) shortlist(m *classModel, v uint32, linked []uint32, links, sizes []float32) {
	// Among thousands of clusters, a neighbour's is far likelier than its size says.
	const nearPrior = 0.05
	var near, favoured fuzzy.Row // each keeps the strongest few
	for k, cluster := range linked {
		if int(cluster) < len(sizes) {
			near.Insert(fuzzy.Tie{Cluster: cluster, Degree: links[k]})
		}
	}
	for _, tie := range near.All() {
		g.consider(tie.Cluster, sizes).prior += nearPrior
	}
	for _, entry := range m.row(v) {
		if favourite := m.classes[entry.Class].favourite; favourite.odds > 0 {
			favoured.Insert(fuzzy.Tie{Cluster: favourite.cluster, Degree: favourite.odds})
		}
	}
	for _, tie := range favoured.All() {
		g.consider(tie.Cluster, sizes)
	}
}

// addOdds sums the log odds of v's classes for each candidate, leaving out v's
// own part in the counts. It returns the number of values that took part.
func (g *posterior) addOdds(m *classModel, v uint32) (values float64) {
	for _, entry := range m.row(v) {
		class := &m.classes[entry.Class]
		if !m.used(class) {
			continue
		}
		values += max(class.sign, 0) * float64(entry.Count)
		add := func(c *candidate, share *clusterShare) {
			odds := share.odds
			if c.ownWeight > 0 {
				odds = class.odds(share.count - entry.Count*c.ownWeight)
			}
			c.odds += entry.Count * odds
		}
		shares := m.sharesOf(class)
		if len(shares) == len(g.place) {
			for i := range g.candidates {
				add(&g.candidates[i], &shares[g.candidates[i].cluster])
			}
			continue
		}
		for i, c := range g.candidates {
			at, found := slices.BinarySearchFunc(shares, c.cluster, func(s clusterShare, cluster uint32) int { return cmp.Compare(s.cluster, cluster) })
			if found {
				add(&g.candidates[i], &shares[at])
			}
		}
	}
	return values
}

// conclude writes the probability of each candidate, given the attributes, as a
// pull, and forgets the candidates. A vertex's values are far from independent,
// so they count as the square root of their number.
func (g *posterior) conclude(values float64, out *kernels.Pull) {
	trust := min(1, 1/math.Sqrt(values))
	top := float32(math.Inf(-1))
	for _, c := range g.candidates {
		top = max(top, c.odds)
	}
	var sum float32
	var likeliest fuzzy.Row
	for _, c := range g.candidates {
		weight := c.prior * float32(math.Exp(trust*float64(c.odds-top)))
		likeliest.Insert(fuzzy.Tie{Cluster: c.cluster, Degree: weight})
		sum, g.place[c.cluster] = sum+weight, 0
	}
	g.candidates, *out = g.candidates[:0], kernels.Pull{}
	for i, tie := range likeliest.All() {
		if probability := tie.Degree / sum; probability >= kernels.Cutoff {
			out.Clusters[i], out.Weights[i] = tie.Cluster, kernels.PullScale*probability
		}
	}
}
