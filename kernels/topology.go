package kernels

import (
	"slices"

	"github.com/penumbra-graph/penumbra/sparse"
)

// Topology is the sorted rows of a symmetric graph: those of v are at the indices
// Offsets[v] to Offsets[v+1]-1 of Neighbors.
type Topology struct {
	Offsets   []int64
	Neighbors []uint32
}

// TopologyOf returns that of g, in its memory.
func TopologyOf(g *sparse.Graph) Topology {
	offsets, neighbors, _ := g.CSR()
	if g.Vertices() == 0 {
		offsets = []int64{0}
	}
	return Topology{offsets, neighbors}
}

// Vertices returns the number of vertices.
func (g *Topology) Vertices() int { return len(g.Offsets) - 1 }

// Degree returns the number of neighbours of v.
func (g *Topology) Degree(v uint32) int { return int(g.Offsets[v+1] - g.Offsets[v]) }

// Row returns the neighbours of v.
func (g *Topology) Row(v uint32) []uint32 { return g.Neighbors[g.Offsets[v]:g.Offsets[v+1]] }

// AppendCommon appends the vertices that two sorted rows share. It serves single
// pairs; Similarity is much quicker for all edges.
func AppendCommon(common, short, long []uint32) []uint32 {
	if len(short) > len(long) {
		short, long = long, short
	}
	if len(long) > 16*len(short) { // a hub's row is searched, not read
		for _, v := range short {
			if _, found := slices.BinarySearch(long, v); found {
				common = append(common, v)
			}
		}
		return common
	}
	count := len(common)
	common = slices.Grow(common, len(short))[:count+len(short)]
	for i, k := 0, 0; i < len(short) && k < len(long); { // no branch: half of them would miss
		ahead := int64(short[i]) - int64(long[k])
		shortStep, longStep := int(uint64(ahead-1)>>63), int(uint64(-ahead-1)>>63)
		common[count] = short[i]
		i, k, count = i+shortStep, k+longStep, count+shortStep&longStep
	}
	return common[:count]
}
