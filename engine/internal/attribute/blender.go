// Package attribute lets vertex attributes take part in the fuzzy rounds.
//
// Each described vertex gets one more edge, to an imagined neighbour whose
// memberships are the probabilities of the clusters given the attributes. That edge
// weighs as many ordinary ones as the attributes are worth, so useless attributes
// change nothing. k-means on the attributes proposes more seeds, and the outcome of
// least length is kept:
//
//	length = description length of the edges - the attributes' gains
package attribute

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/penumbra-graph/penumbra/engine/internal/affinity"
	"github.com/penumbra-graph/penumbra/engine/internal/fuzzy"
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/engine/internal/score"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// Request says which clusters are wanted.
type Request struct {
	// Labels are the seeds from the edges, in so many Clusters; nil if there are none.
	Labels   []uint32
	Clusters int
	// Count, if above 0, is the number of clusters that must come out, each with
	// MinSize vertices.
	Count, MinSize int
	// Propose allows seeds from the attributes.
	Propose bool
	Rounds  fuzzy.Settings
}

// Outcome is the rounds with attributes, from one start.
type Outcome struct {
	fuzzy.Course
	Seeds fuzzy.Seeds
	// Strength is d with the imagined edges, and Share their part of its sum.
	Strength []float64
	Share    float64
	// Gains are the nats that the final clusters save in describing each attribute.
	Gains       []float64
	Length      float64
	Significant bool
}

func (o *Outcome) gain() float64 { return floats.Sum(o.Gains) }

// Blender runs the rounds with the attributes of one graph.
type Blender struct {
	machine  *kernels.Machine
	edges    *affinity.Graph
	extended affinity.Graph // with the imagined neighbours
	model    classModel
	means    means
	judge    score.Judge
	tally    score.Tally

	clusters   int
	votes      []kernels.Pull      // each vertex's weights in the class counts
	sizes      []float32           // each cluster's share of the votes
	hard       partition.Partition // strongest clusters, with one more for the unassigned
	linkedOnly partition.Partition // hard, less the vertices without edges
	best, try  partition.Partition
	posteriors []posterior // by worker
	vertices   []uint32
}

// Load indexes the attributes of a graph, for any number of runs.
func (b *Blender) Load(m *kernels.Machine, edges *affinity.Graph, attributes *sparse.Attributes, seed uint64) {
	b.machine, b.edges, b.model.machine = m, edges, m
	b.model.index(attributes, edges.Nodes())
	b.means.reset(m, edges, attributes, seed)
}

// Run writes to u the best outcome from the seeds of the edges and from k-means on
// the attributes. It reports false, and leaves u undefined, if the attributes are of no use.
func (b *Blender) Run(optimizer *fuzzy.Optimizer, request Request, u *fuzzy.Table) (best Outcome, useful bool) {
	attempt := func(seeds *partition.Partition) Outcome { return b.attempt(optimizer, seeds, request.Rounds, u) }
	best.Length = math.Inf(1)
	if request.Labels != nil {
		b.best.Labels = kernels.Clone(b.best.Labels, request.Labels)
		b.best.CountSizes(request.Clusters)
		best = attempt(&b.best)
	}
	c, fromMeans, inTable := b.meansCount(request), false, true
	// Averaged along the edges, and as they are, for graphs whose edges mislead.
	for _, hops := range [...]int{b.means.farHops(), 0} {
		if c == 0 {
			break
		}
		restarts := min(max(200/c, 3), 24) // each costs in proportion to c
		b.try.Labels = b.means.cluster(b.try.Labels, hops, c, restarts)
		if !b.try.CountSizes(c) || (request.Count > 0 && int(slices.Min(b.try.Size)) < request.MinSize) {
			continue
		}
		outcome := attempt(&b.try)
		inTable = outcome.gain() > 0 && outdoes(&outcome, &best, fromMeans)
		if inTable {
			best, fromMeans, b.best, b.try = outcome, true, b.try, b.best
		}
	}
	if best.gain() > 0 && !inTable {
		best = attempt(&b.best)
	}
	return best, best.gain() > 0
}

// outdoes reports whether an outcome from k-means is better than the best so
// far. It must owe at least half of its lead to the attributes, or it is just a
// lucky restart. Against an earlier k-means it needs a clear lead, because less
// smoothing flatters the fit of the attributes.
func outdoes(outcome, best *Outcome, fromMeans bool) bool {
	const clearLead = 0.02
	lead := best.Length - outcome.Length
	if fromMeans {
		return lead > clearLead*math.Abs(best.Length)
	}
	return math.IsInf(lead, 1) || (lead > 0 && outcome.gain()-best.gain() > lead/2)
}

// meansCount returns the c to try k-means with, or 0 for none. Unless it is given,
// c rises until three in a row are no better.
func (b *Blender) meansCount(request Request) int {
	const patience = 3
	switch {
	case !request.Propose || len(b.model.rows) == 0 || request.Count > MaxMeans:
		return 0
	case request.Count > 0:
		return request.Count
	}
	best, least := 0, 0.0
	for c, worse := 2, 0; c <= MaxMeans && worse < patience; c += 1 + c/6 {
		b.try.Labels = b.means.cluster(b.try.Labels, b.means.farHops(), c, 2)
		if !b.try.CountSizes(c) {
			break
		}
		b.vote(b.try.Labels, c)
		length, _, _ := b.score()
		worse++
		if best == 0 || length < least {
			best, least, worse = c, length, 0
		}
	}
	if least < 0 {
		return best
	}
	return 0
}

// attempt runs the rounds from the seeds. The outcome has a gain only if some
// attribute tells the clusters apart, both before and after.
func (b *Blender) attempt(optimizer *fuzzy.Optimizer, seeds *partition.Partition, settings fuzzy.Settings, u *fuzzy.Table) (o Outcome) {
	b.vote(seeds.Labels, seeds.Count())
	length, gains, verdict := b.score()
	if floats.Sum(gains) == 0 {
		return Outcome{Length: length}
	}
	b.extend(floats.Sum(gains), verdict.PerEdge)
	inside := max(verdict.Inside, 0.5)
	o.Seeds = fuzzy.Seeds{Labels: seeds.Labels, Clusters: seeds.Count(), Mixing: partition.Mixing{Inside: inside}}
	o.Course = optimizer.Run(b.machine, &b.extended, o.Seeds, b.prior, settings, u)

	b.readStrongest(u)
	b.vote(b.hard.Labels, seeds.Count())
	o.Length, o.Gains, verdict = b.score()
	o.Strength, o.Share = b.extended.Strength, 1-b.edges.Total/b.extended.Total
	o.Significant = o.Length < 0 || verdict.Significant
	return o
}

// vote counts each vertex wholly in the cluster of its label, if it has one.
func (b *Blender) vote(labels []uint32, clusters int) {
	b.clusters, b.votes = clusters, kernels.Zeroed(b.votes, len(labels))
	b.hard.Labels = kernels.Resize(b.hard.Labels, len(labels))
	for v, label := range labels {
		b.hard.Labels[v] = min(label, uint32(clusters))
		if label < uint32(clusters) {
			b.votes[v].Clusters[0], b.votes[v].Weights[0] = label, 1
		}
	}
}

func (b *Blender) readStrongest(u *fuzzy.Table) {
	for v := range b.hard.Labels {
		b.hard.Labels[v] = min(u.Strongest(uint32(v)), uint32(b.clusters))
	}
}

// score returns the description length of edges and attributes under the votes.
func (b *Blender) score() (length float64, gains []float64, verdict score.Verdict) {
	b.model.count(b.votes, b.clusters)
	gains = b.model.chooseSmoothing()
	length = -floats.Sum(gains)

	// The verdict pays for the labels of the vertices with edges, and this for the rest.
	b.hard.CountSizes(b.clusters + 1)
	linked := &b.linkedOnly
	linked.Labels = kernels.Clone(linked.Labels, b.hard.Labels)
	for v, label := range b.hard.Labels {
		if b.edges.Strength[v] == 0 {
			linked.Labels[v] = partition.Nowhere
			if int(label) < b.clusters {
				length -= math.Log(float64(b.hard.Size[label]) / float64(len(b.hard.Labels)))
			}
		}
	}
	if b.edges.Linked > 0 {
		linked.CountSizes(b.clusters + 1)
		linked.DropEmpty()
		b.tally.Count(b.machine, b.edges, linked.Labels, linked.Count(), false, &linked.Groups)
		verdict = b.judge.Verdict(b.machine, b.edges, linked.Labels, &linked.Groups)
	}
	return length + verdict.Length, gains, verdict
}
