package attribute

import (
	"cmp"
	"math"
	"slices"

	"github.com/penumbra-graph/penumbra/engine/internal/score"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
	"github.com/penumbra-graph/penumbra/sparse/lists"
)

// classModel is formula (15): each cluster's share in each equivalence class,
// smoothed towards the class's share pi in the whole graph by beta imagined
// members. Against the whole graph, a member of class f has in cluster i the log odds
//
//	ln(1 + n_if / (beta pi_f)) - ln(1 + n_i / beta)
//
// where n_i counts all values of the attribute. The second term has the form of
// the first with pi = 1, so an attribute's total is one more class, with the sign -1.
type classModel struct {
	machine *kernels.Machine

	classes []classInfo // those of the attributes, then a total for each
	// The classes of vertex v are rows[rowBounds[v]:rowBounds[v+1]].
	rowBounds []int
	rows      []sparse.ClassCount
	members   *lists.Lists[member] // by class
	shares    []clusterShare
	// beta is infinite for an attribute that tells no clusters apart.
	beta        []float64
	information []float64   // by attribute: the nats that describe it without clusters
	tallies     [][]float32 // by worker and cluster, zero between classes
	gains       [][betaSteps]float64
}

type classInfo struct {
	attribute        int
	pi, sign         float64
	signed, perCount float32 // the sign, and 1 / (beta pi)
	// Its clusters are shares[firstShare:][:clusters], in rising order.
	firstShare, clusters int
	favourite            clusterShare // the cluster with most of it
}

type member struct {
	vertex uint32
	count  float32
}

type clusterShare struct {
	cluster     uint32
	count, odds float32
}

func (m *classModel) index(attributes *sparse.Attributes, vertices int) {
	own := attributes.Classes()
	m.beta = kernels.Resize(m.beta, len(attributes.List()))
	m.classes = kernels.Zeroed(m.classes, len(own)+len(m.beta))
	m.rows, m.rowBounds = m.rows[:0], append(m.rowBounds[:0], 0)
	for v := range uint32(vertices) {
		row, total := attributes.Of(v), float32(0)
		for k, entry := range row {
			entry.Count = damped(entry.Count)
			m.rows, total = append(m.rows, entry), total+entry.Count
			if attribute := own[entry.Class].Attribute; k+1 == len(row) || own[row[k+1].Class].Attribute != attribute {
				m.rows, total = append(m.rows, sparse.ClassCount{Class: uint32(len(own) + attribute), Count: total}), 0
			}
		}
		m.rowBounds = append(m.rowBounds, len(m.rows))
	}

	for _, entry := range m.rows {
		m.classes[entry.Class].pi += float64(entry.Count)
	}
	m.information = kernels.Zeroed(m.information, len(m.beta))
	for f := range m.classes {
		class := &m.classes[f]
		class.attribute, class.sign = f-len(own), -1
		if f < len(own) {
			class.attribute, class.sign = own[f].Attribute, 1
			count, total := class.pi, m.classes[len(own)+class.attribute].pi
			class.pi = count / total
			m.information[class.attribute] -= score.XLogRatio(count, total)
		} else {
			class.pi = 1
		}
	}
	m.members = lists.Grouped(len(m.classes), func(add func(uint32, member)) {
		for v := range uint32(vertices) {
			for _, entry := range m.row(v) {
				add(entry.Class, member{v, entry.Count})
			}
		}
	})
}

// damped discounts a word that comes again, as it is little fresh evidence.
func damped(count float32) float32 {
	if count <= 1 {
		return count
	}
	return 1 + float32(math.Log(float64(count)))
}

func (m *classModel) row(v uint32) []sparse.ClassCount {
	return m.rows[m.rowBounds[v]:m.rowBounds[v+1]]
}

func (m *classModel) sharesOf(class *classInfo) []clusterShare {
	return m.shares[class.firstShare:][:class.clusters]
}

func (m *classModel) used(class *classInfo) bool { return !math.IsInf(m.beta[class.attribute], 1) }

// eachClass visits the classes in parallel.
func (m *classModel) eachClass(visit func(w *kernels.Worker, f int, class *classInfo)) {
	classes := len(m.classes)
	m.machine.For(classes, 1+int(4096*int64(classes)/int64(len(m.members.Items)+1)), func(w *kernels.Worker, from, to int) {
		for f := from; f < to; f++ {
			visit(w, f, &m.classes[f])
		}
	})
}

// count sums each class by cluster. A vertex counts in the clusters, and with the
// weights, of its entry in votes.
func (m *classModel) count(votes []kernels.Pull, clusters int) {
	room := 0
	for f := range len(m.classes) {
		m.classes[f].firstShare = room
		room += min(clusters, kernels.MaxMemberships*len(m.members.Of(uint32(f))))
	}
	m.shares, m.tallies = kernels.Resize(m.shares, room), kernels.Resize(m.tallies, m.machine.Workers())
	for i := range m.tallies {
		m.tallies[i] = kernels.Zeroed(m.tallies[i], clusters)
	}
	m.eachClass(func(w *kernels.Worker, f int, class *classInfo) {
		tally, shares := m.tallies[w.Index], m.shares[class.firstShare:][:0]
		for _, of := range m.members.Of(uint32(f)) {
			vote := &votes[of.vertex]
			for i := 0; i < kernels.MaxMemberships && vote.Weights[i] > 0; i++ {
				cluster, weight := vote.Clusters[i], float32(of.count*vote.Weights[i])
				if tally[cluster] == 0 {
					shares, weight = append(shares, clusterShare{cluster: cluster}), max(weight, math.SmallestNonzeroFloat32)
				}
				tally[cluster] += weight
			}
		}
		if kernels.MaxMemberships*min(len(shares), len(m.members.Of(uint32(f)))) >= clusters { // list them all, to be found without a search
			shares = shares[:clusters]
			for i := range shares {
				shares[i].cluster = uint32(i)
			}
		} else {
			slices.SortFunc(shares, func(a, b clusterShare) int { return cmp.Compare(a.cluster, b.cluster) })
		}
		for i := range shares {
			shares[i].count, tally[shares[i].cluster] = tally[shares[i].cluster], 0
		}
		class.clusters = len(shares)
	})
}

// The values of beta that are tried are 1/4, 1, 4 and so on.
const betaSteps = 11

func betaAt(step int) float64 { return math.Ldexp(1, 2*step-2) }

// chooseSmoothing sets each beta to the one under which the counts are likeliest,
// and returns each attribute's gain: the nats that the clusters save in describing it.
func (m *classModel) chooseSmoothing() []float64 {
	m.gains = kernels.Zeroed(m.gains, len(m.classes))
	m.eachClass(func(_ *kernels.Worker, f int, class *classInfo) {
		for step := range betaSteps {
			prior := betaAt(step) * class.pi
			base, logPrior := score.LogGamma(prior), math.Log(prior)
			for _, share := range m.sharesOf(class) {
				if n := float64(share.count); n != 0 && n != 1 { // which gain nothing
					m.gains[f][step] += class.sign * (score.LogGamma(prior+n) - base - n*logPrior)
				}
			}
		}
	})
	byAttribute := make([][betaSteps]float64, len(m.beta))
	for f, gains := range m.gains {
		for step, gain := range gains {
			byAttribute[m.classes[f].attribute][step] += gain
		}
	}
	best := make([]float64, len(m.beta))
	for attribute, gains := range byAttribute {
		// Naming beta, and that the attribute is used, costs nats too; but a handful
		// of vertices could never pay for that, however well their values fit.
		cost := min(math.Log(betaSteps*float64(len(m.beta))), m.information[attribute]/4)
		m.beta[attribute] = math.Inf(1)
		for step, gain := range gains {
			if gain-cost > best[attribute]+1e-9 && cost > 0 {
				best[attribute], m.beta[attribute] = gain-cost, betaAt(step)
			}
		}
	}
	return best
}

// findOdds turns the counts into log odds.
func (m *classModel) findOdds() {
	m.eachClass(func(_ *kernels.Worker, _ int, class *classInfo) {
		class.favourite = clusterShare{}
		if !m.used(class) {
			return
		}
		class.signed, class.perCount = float32(class.sign), float32(1/(m.beta[class.attribute]*class.pi))
		shares := m.sharesOf(class)
		for i := range shares {
			shares[i].odds = class.odds(shares[i].count)
			if shares[i].odds > class.favourite.odds {
				class.favourite = shares[i]
			}
		}
	})
}

func (class *classInfo) odds(count float32) float32 {
	if count <= 0 {
		return 0
	}
	return class.signed * kernels.Log(1+float32(count*class.perCount))
}
