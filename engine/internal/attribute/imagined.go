package attribute

import (
	"math"
	"slices"

	"github.com/penumbra-graph/penumbra/engine/internal/fuzzy"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// extend adds the imagined edges. Each weighs as many mean edges as the gain per
// described vertex is worth, at the nats that one edge tells.
func (b *Blender) extend(gain, perEdge float64) {
	const mostEdges = 1000
	n, own := b.edges.Nodes(), &b.edges.Graph
	described := make([]bool, n)
	var count float64
	for v := range described {
		described[v] = slices.ContainsFunc(b.model.row(uint32(v)), func(entry sparse.ClassCount) bool { return b.model.used(&b.model.classes[entry.Class]) })
		count += float64(kernels.Indicator(described[v]))
	}
	weight := float64(kernels.Unit)
	if arcs := float64(len(own.Neighbors)); arcs > 0 {
		worth := min(gain/count/max(perEdge, 1e-9), mostEdges)
		weight = math.Ceil(worth * b.edges.Total / arcs)
	}

	g := &b.extended.Graph
	g.Starts, g.Ends = kernels.Zeroed(g.Starts, n), kernels.Zeroed(g.Ends, n)
	g.Neighbors, g.Weights = slices.Grow(g.Neighbors[:0], len(own.Neighbors)+n), slices.Grow(g.Weights[:0], len(own.Neighbors)+n)
	for v := range n {
		neighbors, weights := own.Row(uint32(v))
		g.Starts[v] = int64(len(g.Neighbors))
		g.Neighbors, g.Weights = append(g.Neighbors, neighbors...), append(g.Weights, weights...)
		if described[v] {
			g.Neighbors, g.Weights = append(g.Neighbors, uint32(n+v)), append(g.Weights, float32(weight))
		}
		g.Ends[v] = int64(len(g.Neighbors))
	}
	b.extended.SumRows(b.machine, nil)
}

// prior fits the classes to U and writes the pull of each imagined neighbour. A
// core vertex counts with the weight A, and a boundary vertex with Q times its
// membership.
func (b *Blender) prior(u *fuzzy.Table, pulls []kernels.Pull) {
	b.voteRoughly(u)
	b.model.count(b.votes, b.clusters)
	b.model.findOdds()
	b.posteriors = kernels.Resize(b.posteriors, b.machine.Workers())
	for i := range b.posteriors {
		g := &b.posteriors[i]
		g.place, g.candidates = kernels.Zeroed(g.place, b.clusters), g.candidates[:0]
	}
	b.vertices = kernels.Identity(b.vertices, len(pulls))
	b.machine.For(len(pulls), min(64, b.edges.Batch()), func(w *kernels.Worker, from, to int) {
		g := &b.posteriors[w.Index]
		var links *kernels.Rows
		if b.clusters > fewClusters {
			links = w.Links(&b.edges.Graph, b.hard.Labels, b.vertices[from:to], b.clusters+1)
		}
		for v := from; v < to; v++ {
			if links != nil {
				linked, weights := links.Row(v - from)
				g.shortlist(&b.model, uint32(v), linked, weights, b.sizes)
			} else {
				for cluster := range uint32(b.clusters) {
					g.consider(cluster, b.sizes)
				}
			}
			for i, vote := 0, &b.votes[v]; i < kernels.MaxMemberships && vote.Weights[i] > 0; i++ {
				g.consider(vote.Clusters[i], b.sizes).ownWeight = vote.Weights[i]
			}
			g.conclude(g.addOdds(&b.model, uint32(v)), &pulls[v])
		}
	})
}

func (b *Blender) voteRoughly(u *fuzzy.Table) {
	b.readStrongest(u)
	var spare fuzzy.Row
	var cores, uppers int
	for v := range uint32(len(b.votes)) {
		r := u.Row(v, &spare)
		cores, uppers = cores+kernels.Indicator(r.Core()), uppers+len(r.InUpper())
	}
	// Without cores, A and Q are 0 and nothing would count.
	cores = max(cores, uppers/20, 1)
	accuracy, quality := float32(cores)/float32(max(uppers, 1)), float32(cores)/float32(len(b.votes))
	b.sizes = kernels.Zeroed(b.sizes, b.clusters)
	for v := range b.votes {
		r, vote := u.Row(uint32(v), &spare), &b.votes[v]
		*vote = kernels.Pull{}
		for i, member := range r.InUpper() {
			vote.Clusters[i], vote.Weights[i] = member.Cluster, quality*member.Degree
			if r.Core() {
				vote.Weights[i] = accuracy
			}
			b.sizes[member.Cluster] += member.Degree / float32(len(b.votes))
		}
	}
}
