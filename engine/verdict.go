package engine

import (
	"github.com/penumbra-graph/penumbra/kernels"
)

// verdict says how far the graph itself bears out a partition.
//
// The index that chooses c works on C, which is derived from the edges, so it
// overstates the evidence. A verdict counts each edge once and each weight by
// its rank. Unlike the index, it compares partitions across similarities.
type verdict struct {
	// length is the description length by edge counts, less the evidence in the weights.
	length float64
	// proven is the share of the vertices in clusters that have a negative
	// length on their own, against the rest of the graph as one.
	proven float64
	// heavyInside says that the heaviest edges lie inside so often that it pays for the
	// clusters. It is found out only if nothing else does.
	heavyInside bool
	// inside is the share of the edges inside clusters, and perEdge the nats that
	// one edge tells of a vertex's cluster.
	inside, perEdge float64
}

func (v verdict) significant() bool { return v.length < -1e-6 || v.proven > 0 || v.heavyInside }

// convincing reports whether most of the candidate is more than chance.
func (v verdict) convincing() bool { return v.length < -1e-6 && v.proven > 0.5 }

// judge gives verdicts.
type judge struct {
	machine    *kernels.Machine
	describer  describer
	counted    groups          // with degrees as volumes and arcs as inner sums
	proven     []bool          // by cluster, in the latest verdict
	ranks      []float64       // of the weights of each cluster's inner edges, summed
	inner      []uint32        // edges, by their later vertex
	innerRank  []float32       // by vertex
	histograms []rankHistogram // by worker
	sums       chunkSums
}

// verdict ranks the weights only if the edges alone do not convince.
func (j *judge) verdict(a *similarities, p *candidate) verdict {
	j.countEdges(a, p)
	byEdges := j.score(a, noEvidence)
	if byEdges.convincing() || !a.weights.vary {
		return byEdges
	}
	return j.scoreWithWeights(a, p, byEdges.length)
}

// weighedVerdict always counts the evidence in the weights, which must vary.
func (j *judge) weighedVerdict(a *similarities, p *candidate) verdict {
	j.countEdges(a, p)
	return j.scoreWithWeights(a, p, j.score(a, noEvidence).length)
}

func noEvidence(_, _ float64) float64 { return 0 }

func (j *judge) score(a *similarities, weightEvidence func(edges, ranks float64) float64) verdict {
	g, n, arcs := &j.counted, float64(a.linked), 2*a.edges()
	model := blockModel{vertices: n, edges: a.edges(), fitEdges: a.edges(), total: arcs}
	totals := j.sums.over(j.machine, g.count(), 256, func(_ *kernels.Worker, from, to int) (chunk sums) {
		for i := from; i < to; i++ {
			size := float64(g.size[i])
			pair := model.cluster(size, g.volume[i], g.inner[i])
			pair.add(model.cluster(n-size, arcs-g.volume[i], arcs-2*g.volume[i]+g.inner[i]))
			j.proven[i] = size < n && model.length(pair, 2) < weightEvidence(g.inner[i]/2, j.ranks[i])
			chunk.add(sums{size * float64(indicator(j.proven[i])), g.inner[i] / 2, j.ranks[i]})
		}
		return chunk
	})
	length, inside := j.describer.length(j.machine, model, g)
	chance, weights := g.chanceShare(arcs), weightEvidence(totals[1], totals[2])
	return verdict{
		length: length - weights, proven: totals[0] / n,
		inside: inside, perEdge: xLogRatio(inside, chance) + xLogRatio(1-inside, 1-chance) + weights/a.edges(),
	}
}

func (j *judge) countEdges(a *similarities, p *candidate) {
	n := len(p.labels)
	j.inner = kernels.Resize(j.inner, n)
	j.machine.For(n, 4*a.graph.Batch(), func(_ *kernels.Worker, from, to int) {
		labels := p.labels
		for v := uint32(from); v < uint32(to); v++ {
			neighbors, _ := a.graph.Row(v)
			own, count := labels[v], 0
			for _, neighbor := range neighbors {
				if neighbor > v {
					break
				}
				count += indicator(labels[neighbor] == own)
			}
			j.inner[v] = uint32(count)
		}
	})
	g := &j.counted
	g.volume, g.inner, g.size = kernels.Zeroed(g.volume, p.count()), kernels.Zeroed(g.inner, p.count()), p.size
	j.ranks, j.proven = kernels.Zeroed(j.ranks, p.count()), kernels.Resize(j.proven, p.count())
	for v, label := range p.labels {
		if label != nowhere {
			g.volume[label] += float64(a.graph.Ends[v] - a.graph.Starts[v])
			g.inner[label] += 2 * float64(j.inner[v])
		}
	}
}
