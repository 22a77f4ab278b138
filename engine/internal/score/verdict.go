package score

import (
	"math"

	"github.com/penumbra-graph/penumbra/engine/internal/affinity"
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/kernels"
)

// Verdict says how far the graph itself bears out some clusters. Unlike a Score, it
// counts each firm edge once, and each weight only by its rank.
type Verdict struct {
	// Length is L on the edge counts. Unless that is negative, the evidence in the
	// weights is taken off it.
	Length float64
	// Significant says that chance does not explain the clusters, or one of them.
	Significant bool
	// Inside is the share of the edges inside clusters, and PerEdge the nats that
	// one edge tells of a vertex's cluster.
	Inside, PerEdge float64
}

// Judge gives verdicts. It keeps only buffers between them.
type Judge struct {
	describer describer
	evidence  Evidence
}

// Verdict judges the clusters of the labels, given their counts from a Tally.
func (j *Judge) Verdict(m *kernels.Machine, g *affinity.Graph, labels []uint32, counted *partition.Groups) Verdict {
	model := blockModel{vertices: float64(g.Linked), edges: g.Edges()}
	j.evidence.Groups = *counted
	sums := j.describer.sums(m, model, &j.evidence)
	inside := min(sums.Inside, 1)
	v := Verdict{Length: model.length(sums, float64(counted.Count())), Inside: inside}
	v.PerEdge = XLogRatio(inside, sums.Chance) + XLogRatio(1-inside, 1-sums.Chance)
	if v.Length >= 0 {
		weights := weightEvidence(g.Sample, labels)
		v.Length, v.PerEdge = v.Length-g.Edges()*weights, v.PerEdge+weights
	}
	v.Significant = v.Length < -1e-6 || provesOne(&model, counted)
	return v
}

// provesOne reports whether some cluster is denser than chance and has a negative L
// on its own, against the rest of the graph as one.
func provesOne(model *blockModel, counted *partition.Groups) bool {
	arcs := 2 * model.edges
	for i, volume := range counted.Volume {
		size, inner := float64(counted.Size[i]), counted.Inner[i]
		if inner*arcs <= volume*volume {
			continue
		}
		rest := model.cluster(model.vertices-size, arcs-volume, arcs-2*volume+inner)
		if model.length(rest.Plus(model.cluster(size, volume, inner)), 2) < 0 {
			return true
		}
	}
	return false
}

// weightEvidence returns the nats, for each edge, of the correlation r between lying
// inside a cluster and the rank of the weight: -ln(1 - r^2) / 2. It takes the
// variance of the ranks at its largest, 1/12.
func weightEvidence(sample []affinity.Edge, labels []uint32) float64 {
	var edges, ranks [2]float64 // between clusters, and inside
	for _, edge := range sample {
		side := kernels.Indicator(labels[edge.U] == labels[edge.V])
		edges[side], ranks[side] = edges[side]+1, ranks[side]+float64(edge.Rank)
	}
	if edges[0] == 0 || edges[1] == 0 {
		return 0
	}
	const largestSquare = 0.75 // of r, reached when the heavier half is inside
	lead, inside := max(0, ranks[1]/edges[1]-ranks[0]/edges[0]), edges[1]/float64(len(sample))
	return -math.Log1p(-min(12*inside*(1-inside)*lead*lead, largestSquare)) / 2
}
