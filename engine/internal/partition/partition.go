// Package partition holds hard clusters, and the sums by which they are moved and scored.
package partition

import (
	"math"
	"slices"

	"github.com/penumbra-graph/penumbra/kernels"
)

// Nowhere is the label of a node that is in no cluster.
const Nowhere = math.MaxUint32

// MinMixing is the least share of the similarity that is taken to lie between
// clusters, which keeps logarithms finite.
const MinMixing = 0.001

// Groups describes groups of vertices.
type Groups struct {
	Volume []float64 // the summed strengths
	Inner  []float64 // the summed arcs inside, in both directions
	Size   []uint32  // the vertices
}

// Count returns the number of groups.
func (g *Groups) Count() int { return len(g.Volume) }

// Resize makes room for n groups, with arbitrary sums.
func (g *Groups) Resize(n int) {
	g.Volume, g.Inner, g.Size = kernels.Resize(g.Volume, n), kernels.Resize(g.Inner, n), kernels.Resize(g.Size, n)
}

// Reset makes n empty groups.
func (g *Groups) Reset(n int) {
	g.Volume, g.Inner, g.Size = kernels.Zeroed(g.Volume, n), kernels.Zeroed(g.Inner, n), kernels.Zeroed(g.Size, n)
}

// Add appends a group.
func (g *Groups) Add(volume, inner float64, size uint32) {
	g.Volume, g.Inner, g.Size = append(g.Volume, volume), append(g.Inner, inner), append(g.Size, size)
}

// CopyFrom makes g equal to other, in its own memory.
func (g *Groups) CopyFrom(other *Groups) {
	g.Volume, g.Inner, g.Size = kernels.Clone(g.Volume, other.Volume), kernels.Clone(g.Inner, other.Inner), kernels.Clone(g.Size, other.Size)
}

// EffectiveCount is e to the entropy of the sizes, to which tiny groups add little.
func (g *Groups) EffectiveCount() float64 {
	var members, sizeLogs float64
	for _, size := range g.Size {
		members, sizeLogs = members+float64(size), sizeLogs+float64(size)*math.Log(float64(max(size, 1)))
	}
	return members / math.Exp(sizeLogs/members)
}

// Mixing says how a total volume is spread over groups.
type Mixing struct {
	// Inside is E, the share of the volume that lies inside groups.
	Inside float64
	// Chance is q = sum (volume / total)^2, the E of a random graph with the same volumes.
	Chance float64
}

// Mixing returns that of the groups in a graph of the given total volume.
func (g *Groups) Mixing(total float64) (m Mixing) {
	for i, volume := range g.Volume {
		m.Inside += g.Inner[i] / total
		m.Chance += volume / total * volume / total
	}
	return m
}

// Between returns (1-E) / (1-q), the density between groups relative to chance.
func (m Mixing) Between() float64 { return max(1-m.Inside, MinMixing) / max(1-m.Chance, MinMixing) }

// FittedResolution is the gamma at which modularity is the likelihood of the
// planted partition with this mixing: the logarithmic mean of the densities
// inside and between clusters, relative to chance (Newman 2016).
func (m Mixing) FittedResolution() float64 {
	inside := min(m.Inside, 1-MinMixing)
	if inside <= m.Chance {
		return 1
	}
	within, between := inside/m.Chance, m.Between()
	return (within - between) / math.Log(within/between)
}

// Partition labels each node with one of its groups, or with Nowhere.
type Partition struct {
	Labels []uint32
	Groups

	numbers []uint32
	inner   []float64 // by vertex: its C to the earlier vertices of its cluster
	graph   *kernels.Graph
}

// Measure sets the groups from labels of a graph's vertices, and drops the empty ones.
func (p *Partition) Measure(m *kernels.Machine, g *kernels.Graph, strength []float64, clusters int) {
	p.graph, p.inner = g, kernels.Resize(p.inner, g.Nodes())
	kernels.ForWith(m, g.Nodes(), 4*g.Batch(), p, (*Partition).sumInner)
	p.CountSizes(clusters)
	for v, label := range p.Labels {
		if label != Nowhere {
			p.Volume[label], p.Inner[label] = p.Volume[label]+strength[v], p.Inner[label]+2*p.inner[v]
		}
	}
	p.DropEmpty()
}

func (p *Partition) sumInner(_ *kernels.Worker, from, to int) {
	for v := uint32(from); v < uint32(to); v++ {
		neighbors, similarities := p.graph.Row(v)
		labels, inner := p.Labels, int64(0)
		for k := 0; k < len(neighbors) && neighbors[k] < v; k++ {
			inner += int64(similarities[k]) & -int64(kernels.Indicator(labels[neighbors[k]] == labels[v]))
		}
		p.inner[v] = float64(inner)
	}
}

// CountSizes resets the groups to so many, and sets only their sizes, from the
// labels. It reports whether each has a member.
func (p *Partition) CountSizes(clusters int) bool {
	p.Reset(clusters)
	for _, label := range p.Labels {
		if label != Nowhere {
			p.Size[label]++
		}
	}
	return !slices.Contains(p.Size, 0)
}

// DropEmpty removes the groups of size 0, and closes up the labels.
func (p *Partition) DropEmpty() {
	if !slices.Contains(p.Size, 0) {
		return
	}
	p.numbers = kernels.Resize(p.numbers, p.Count())
	kept := 0
	for i, size := range p.Size {
		p.numbers[i] = Nowhere
		if size > 0 {
			p.numbers[i] = uint32(kept)
			p.Volume[kept], p.Inner[kept], p.Size[kept] = p.Volume[i], p.Inner[i], size
			kept++
		}
	}
	p.Resize(kept)
	p.Relabel(p.numbers)
}

// Relabel replaces each label i with to[i].
func (p *Partition) Relabel(to []uint32) {
	for v, label := range p.Labels {
		if label != Nowhere {
			p.Labels[v] = to[label]
		}
	}
}
