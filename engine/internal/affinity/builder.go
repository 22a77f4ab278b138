package affinity

import (
	"math"
	"slices"

	"github.com/penumbra-graph/penumbra/engine/internal/rule"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// Builder makes Graphs. A Graph uses the builder's memory until the next is built.
type Builder struct {
	scales     scales
	faint      faintFilter
	all        kernels.Topology
	structural []float32 // by firm arc, if some edges are faint
	order      []uint64
}

// weightCap bounds x, so that one huge weight does not erase the others.
const weightCap = 30

// Build writes the similarities of g to out. In the paper's forms no edge is faint.
func (b *Builder) Build(m *kernels.Machine, g *sparse.Graph, form Form, alpha float64, off rule.Rule, out *Graph) {
	_, _, weights := g.CSR()
	b.all = kernels.TopologyOf(g)
	out.Graph = kernels.Graph{
		Starts: b.all.Offsets[:g.Vertices()], Ends: b.all.Offsets[1:], Neighbors: b.all.Neighbors,
		Weights: kernels.Resize(out.Weights, len(b.all.Neighbors)),
	}
	out.Formula = Formula{Form: form, Alpha: alpha, Scale: b.scales.find(g, form), Cap: weightCap}
	if off == rule.CommonNeighbours {
		out.Formula.Alpha = 0
	}
	if off == rule.WeightCap {
		out.Formula.Cap = math.MaxInt16 // what a kernel unit can hold
	}

	// S is written in the place of C, unless its arcs are fewer.
	out.Firm, out.TriangleRatio = &b.all, 0
	structural := out.Weights
	if form == Product && off != rule.FaintEdges && b.faint.filter(m, &b.all, weights, out.Formula.Scale) {
		out.Firm = &b.faint.firm
		b.structural = kernels.Resize(b.structural, len(out.Firm.Neighbors))
		structural = b.structural
	}
	if g.Edges() > 0 {
		out.TriangleRatio = m.Similarity(out.Firm, structural)
	}
	if off != rule.Damping {
		out.Formula.Damping = out.Trust()
	}
	b.drawSample(out, structural, weights)

	out.SumRows(m, func(from, to int) {
		if out.Firm != &b.all {
			spread(out, structural, from, to)
		}
		out.Formula.combineArcs(out.Weights, weights, out.Starts[from], out.Ends[to-1])
	})
}

// spread copies the S of the firm arcs in the rows from..to to their places among
// all arcs. A faint arc gets 0.
func spread(g *Graph, structural []float32, from, to int) {
	for v := uint32(from); v < uint32(to); v++ {
		neighbors, out := g.Row(v)
		firm, end := g.Firm.Offsets[v], g.Firm.Offsets[v+1]
		for k, neighbor := range neighbors {
			out[k] = 0
			if firm < end && g.Firm.Neighbors[firm] == neighbor {
				out[k] = structural[firm]
				firm++
			}
		}
	}
}

// combineArcs replaces the S of the arcs from..to with C, in kernel units.
func (f *Formula) combineArcs(arcs []float32, weights []float64, from, to int64) {
	arcs = arcs[from:to]
	switch {
	case weights == nil:
		perStructural, base := f.Combine(1, 1)-f.Combine(0, 1), f.Combine(0, 1)
		for i, structural := range arcs {
			arcs[i] = kernels.Fixed(float64(perStructural*float64(structural)) + base)
		}
	case f.Form == Product: // apart, so that it is inlined
		local := *f
		for i, weight := range weights[from:to] {
			arcs[i] = kernels.Fixed(local.product(float64(arcs[i]), weight))
		}
	default:
		for i, weight := range weights[from:to] {
			arcs[i] = kernels.Fixed(f.Combine(float64(arcs[i]), weight))
		}
	}
}

// Edge is one of a Graph's sample.
type Edge struct {
	U, V       uint32
	Structural float32 // S
	// Rank, from 0 to 1, is the place of its weight in the sample. Equal weights
	// share the middle of their places.
	Rank float32
}

const sampledEdges = 2048

// drawSample takes one arc from each of twice as many even stretches of the firm
// arcs, and keeps those that lead to a higher vertex.
func (b *Builder) drawSample(g *Graph, structural []float32, weights []float64) {
	arcs := int64(len(structural))
	stretches := min(arcs, 2*sampledEdges)
	g.Sample, b.order = g.Sample[:0], b.order[:0]
	var u uint32
	for k := range stretches {
		first, end := k*arcs/stretches, (k+1)*arcs/stretches
		arc := first + int64(kernels.Hash(uint64(k))>>32)*(end-first)>>32
		for g.Firm.Offsets[u+1] <= arc {
			u++
		}
		v := g.Firm.Neighbors[arc]
		if v < u {
			continue
		}
		if weights != nil {
			weight := weights[b.placeAmongAll(g.Firm, u, arc)]
			// Rounding to 32 bits makes weights equal that differ by noise.
			b.order = append(b.order, uint64(math.Float32bits(float32(weight/g.Formula.Scale)))<<32|uint64(len(g.Sample)))
		}
		g.Sample = append(g.Sample, Edge{U: u, V: v, Structural: structural[arc]})
	}
	rank(g.Sample, b.order)
	for i := range g.Sample {
		other := (kernels.Hash(uint64(i)) >> 32 * uint64(i+1)) >> 32
		g.Sample[i], g.Sample[other] = g.Sample[other], g.Sample[i]
	}
}

// placeAmongAll returns the index among all arcs of a firm arc of u.
func (b *Builder) placeAmongAll(firm *kernels.Topology, u uint32, arc int64) int64 {
	if firm == &b.all {
		return arc
	}
	place, _ := slices.BinarySearch(b.all.Row(u), firm.Neighbors[arc])
	return b.all.Offsets[u] + int64(place)
}

// rank sets the ranks, given each edge's weight above its index in one key.
func rank(edges []Edge, keys []uint64) {
	slices.Sort(keys)
	for first, end := 0, 0; first < len(keys); first = end {
		for end < len(keys) && keys[end]>>32 == keys[first]>>32 {
			end++
		}
		for _, key := range keys[first:end] {
			edges[uint32(key)].Rank = float32(first+end) / float32(2*len(keys))
		}
	}
}
