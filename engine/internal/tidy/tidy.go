// Package tidy turns the matrix U into a result's memberships.
//
// A cluster is then the strongest of some vertices, which are connected, and each of
// its other members has a neighbour among them. No two clusters have the same upper
// approximation, and they are numbered by its falling size.
package tidy

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/penumbra-graph/penumbra/engine/internal/affinity"
	"github.com/penumbra-graph/penumbra/engine/internal/fuzzy"
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// Rules say how the clusters may change.
type Rules struct {
	Threshold float64
	// Connect splits a cluster that is in pieces.
	Connect bool
	// KeepCount neither merges duplicates nor applies MinSize.
	KeepCount bool
	// MinSize is the fewest vertices that a cluster may be the strongest of.
	MinSize int
}

// Tidier keeps only buffers between runs.
type Tidier struct {
	pieces   pieceFinder
	clusters []cluster
	order    []uint64

	// What the parallel loops work on.
	graph   *affinity.Graph
	table   *fuzzy.Table
	rules   Rules
	offsets []int64
	entries []sparse.Membership
}

// cluster is one of U, or a piece that was split off one.
type cluster struct {
	upper, lower, led uint32 // the sizes of its approximations; whose strongest it is
	number            uint32 // in the result, or Nowhere
}

// Run returns the memberships, and how many of the clusters are left in pieces. It changes u.
func (t *Tidier) Run(m *kernels.Machine, g *affinity.Graph, u *fuzzy.Table, rules Rules) (_ *sparse.Memberships, inPieces int, _ error) {
	for {
		t.graph, t.table, t.rules = g, u, rules
		inPieces = t.pieces.find(m, &g.Graph, u)
		if rules.Connect {
			t.pieces.split(&g.Graph)
			inPieces = 0
		}
		memberships, err := t.export(m)
		if err != nil || rules.KeepCount {
			return memberships, inPieces, err
		}
		mergers := t.duplicates(memberships)
		if mergers == nil {
			mergers = undersized(m, g, memberships, rules.MinSize)
		}
		if mergers == nil {
			return memberships, inPieces, nil
		}
		u = merged(memberships, mergers, rules.Threshold)
	}
}

func (t *Tidier) export(m *kernels.Machine) (*sparse.Memberships, error) {
	const batch = 2048
	n := t.table.Vertices()
	t.offsets = kernels.Zeroed[int64](nil, n+1)
	t.countLeads()
	kernels.ForWith(m, n, batch, t, (*Tidier).settleRows)
	t.countMembers()
	clusters := t.numberClusters()
	t.entries = kernels.Resize[sparse.Membership](nil, int(t.offsets[n]))
	kernels.ForWith(m, n, batch, t, (*Tidier).exportRows)
	offsets, entries := t.offsets, t.entries
	t.offsets, t.entries = nil, nil
	return sparse.FromRegions(clusters, offsets, entries)
}

func (t *Tidier) countLeads() {
	t.clusters = kernels.Zeroed(t.clusters, len(t.pieces.origin))
	for _, label := range t.pieces.labels {
		if label != partition.Nowhere {
			t.clusters[label].led++
		}
	}
}

// settleRows puts pieces in the place of clusters in the rows of shared vertices,
// and leaves each row's length in the offsets.
func (t *Tidier) settleRows(_ *kernels.Worker, from, to int) {
	var spare fuzzy.Row
	for v := uint32(from); v < uint32(to); v++ {
		row := t.table.Row(v, &spare)
		if len(row.All()) > 1 {
			*row = t.settled(v, row.All())
		}
		t.offsets[v+1] = int64(len(row.All()))
	}
}

func (t *Tidier) settled(v uint32, ties []fuzzy.Tie) (row fuzzy.Row) {
	// The strongest leads by enough to show in six decimals, so that every reader takes the same.
	const leastLead = 1 + 1e-5
	row.Insert(fuzzy.Tie{Cluster: t.pieces.labels[v], Degree: max(ties[0].Degree, leastLead*ties[1].Degree), Support: ties[0].Support})
	for _, tie := range ties[1:] {
		if t.rules.Connect {
			tie.Cluster = t.pieces.beside(&t.graph.Graph, v, tie.Cluster)
		}
		if tie.Cluster != partition.Nowhere && t.clusters[tie.Cluster].led > 0 && row.Find(tie.Cluster) < 0 {
			row.Insert(tie)
		}
	}
	row.Normalize(t.rules.Threshold)
	return row
}

// countMembers sizes the approximations, and turns the rows' lengths into offsets.
func (t *Tidier) countMembers() {
	for i := range t.clusters {
		t.clusters[i].upper, t.clusters[i].lower = t.clusters[i].led, t.clusters[i].led
	}
	for v := range uint32(t.table.Vertices()) {
		if t.offsets[v+1] > 1 {
			upper := t.table.Row(v, nil).InUpper()
			t.clusters[upper[0].Cluster].lower -= uint32(kernels.Indicator(len(upper) > 1))
			for _, tie := range upper[1:] {
				t.clusters[tie.Cluster].upper++
			}
		}
		t.offsets[v+1] += t.offsets[v]
	}
}

// numberClusters numbers those that are some vertex's strongest, and returns how many they are.
func (t *Tidier) numberClusters() int {
	t.order = t.order[:0]
	for i, c := range t.clusters {
		t.clusters[i].number = partition.Nowhere
		if c.led > 0 {
			t.order = append(t.order, uint64(math.MaxUint32-c.upper)<<32|uint64(i))
		}
	}
	slices.Sort(t.order)
	for number, key := range t.order {
		t.clusters[uint32(key)].number = uint32(number)
	}
	return len(t.order)
}

func (t *Tidier) exportRows(_ *kernels.Worker, from, to int) {
	var spare fuzzy.Row
	for v := uint32(from); v < uint32(to); v++ {
		out := t.entries[t.offsets[v]:t.offsets[v+1]]
		if len(out) == 0 {
			continue
		}
		t.table.Row(v, &spare).Export(out)
		out[0].Cluster = t.pieces.labels[v]
		for i := range out {
			out[i].Cluster = t.clusters[out[i].Cluster].number
		}
	}
}

// duplicates maps each cluster to the first with the same upper approximation, or
// returns nil if all differ. Only clusters without a core can be equal.
func (t *Tidier) duplicates(memberships *sparse.Memberships) (mergers []uint32) {
	var first map[string]uint32
	for number, key := range t.order {
		if t.clusters[uint32(key)].lower > 0 {
			continue
		}
		if first == nil {
			first = map[string]uint32{}
		}
		members, _ := binary.Append(nil, binary.LittleEndian, memberships.Upper(number))
		twin, seen := first[string(members)]
		switch {
		case !seen:
			first[string(members)] = uint32(number)
			continue
		case mergers == nil:
			mergers = kernels.Identity(nil, len(t.order))
		}
		mergers[number] = twin
	}
	return mergers
}
