package score

import (
	"math"

	"github.com/penumbra-graph/penumbra/engine/internal/rule"
	"github.com/penumbra-graph/penumbra/kernels"
)

// Texture is what the triangles on cut edges tell of a graph. Between planted
// clusters there are few. Between patches of a continuum, such as a nearest-neighbour
// graph, a cut edge has common neighbours on both sides. Between overlapping
// clusters it has them on one side, as one of its ends is in both.
//
// The gain is misled by both: near points do share more edges, so it likes patches
// small; and it takes labels for hard, so it likes overlapping clusters merged. The
// zero Texture corrects nothing.
type Texture struct {
	// Softness is the S of a cut edge from both sides, over the mean S of all edges.
	Softness       float64
	charge, credit float64
}

// Texture measures it on the cut of some clusters, which have the share E of C inside:
//
//	both     = 2 * the share of the pairs of common neighbours that lie on opposite sides
//	softness = both * S of a cut edge / mean S
//	charge   = 320 (softness f^4)^4
//	credit   = 4 M f^4 max(0, 1 - 2 both) (1 - E) * S of a cut edge
//
// Only common neighbours in the clusters of the edge's ends count towards its S.
func (s *Scorer) Texture(labels []uint32, inside float64) (t Texture) {
	cut := s.sampleCut(labels)
	if cut.structural == 0 {
		return t
	}
	both := min(1, (2*cut.opposite+1)/(cut.pairs+2)) // a half, where there are no pairs
	structural, trust := cut.structural/cut.edges, math.Pow(s.graph.Trust(), 4)
	t.Softness = both * structural / s.graph.MeanStructural()
	if s.off != rule.Continuum {
		t.charge = 320 * math.Pow(t.Softness*trust, 4)
	}
	if s.off != rule.Overlap {
		t.credit = 4 * s.graph.Edges() * trust * max(0, 1-2*both) * (1 - inside) * structural
	}
	return t
}

// cutSums are over a sample of cut edges.
type cutSums struct {
	edges, structural float64
	pairs, opposite   float64 // of common neighbours
}

func (s *Scorer) sampleCut(labels []uint32) (sums cutSums) {
	const enough = 256
	g := s.graph
	for i := 0; i < len(g.Sample) && sums.edges < enough; i++ {
		edge := &g.Sample[i]
		own, other := labels[edge.U], labels[edge.V]
		sums.edges += float64(kernels.Indicator(own != other))
		if own == other || edge.Structural == 0 {
			continue
		}
		s.common = kernels.AppendCommon(s.common[:0], g.Firm.Row(edge.U), g.Firm.Row(edge.V))
		near, far := 0, 0
		for _, v := range s.common {
			near, far = near+kernels.Indicator(labels[v] == own), far+kernels.Indicator(labels[v] == other)
		}
		sums.structural += float64(edge.Structural) * float64(near+far) / float64(len(s.common))
		sums.pairs, sums.opposite = sums.pairs+pairsOf(float64(near+far)), sums.opposite+float64(near)*float64(far)
	}
	return sums
}

// Index returns -(G + credit ln c) exp(-charge (1 - E)), or -G without a gain.
func (t Texture) Index(s *Score) float64 {
	if s.Gain <= 0 {
		return 0 - s.Gain
	}
	return -t.credited(s) * math.Exp(-t.charge*max(0, 1-s.Inside))
}

func (t Texture) credited(s *Score) float64 { return s.Gain + t.credit*math.Log(float64(s.Clusters)) }

// Bound returns about the least index that merging the clusters can reach: that of
// no charge, and of labels that cost a quarter less.
func (t Texture) Bound(s *Score) float64 {
	return -(t.credited(s) + s.LabelCost/4)
}
