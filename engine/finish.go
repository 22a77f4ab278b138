package engine

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/penumbra-graph/penumbra/engine/internal/fuzzy"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// finisher turns U into the result's memberships: clusters that are connected,
// distinct, somebody's strongest, and numbered by falling size.
type finisher struct {
	machine *kernels.Machine
	opts    *Options

	// The memberships in the making; the result takes them over.
	offsets []int64
	entries []sparse.Membership

	// The upper approximation of cluster i is members[bounds[i]:bounds[i+1]].
	bounds    []int
	members   []uint32
	pieceOf   []uint32 // of each of members, within its cluster
	pieces    []uint32 // how many each cluster has
	searchers []searcher

	fates []fate
	order []uint64
	spans []int64 // for relabel
}

// fate says what becomes of a cluster, or of a piece that was split off one.
type fate struct {
	origin uint32 // the cluster of U that it comes from
	size   uint32
	// led says that it is some vertex's strongest; cored that it has a core.
	led, cored bool
	number     uint32 // in the result, or nowhere
}

// tidying says which changes to the number of clusters are wanted.
type tidying struct{ split, mergeDuplicates bool }

func (f *finisher) run(g *kernels.Graph, t *fuzzy.Table, tidy tidying) (*sparse.Memberships, error) {
	f.copyRows(t)
	f.fates = kernels.Resize(f.fates, t.Clusters)
	for cluster := range f.fates {
		f.fates[cluster] = fate{origin: uint32(cluster), number: nowhere}
	}
	if tidy.split {
		f.listUpper(t.Clusters)
		f.findPieces(g)
		f.splitPieces(g)
	}
	clusters := f.numberClusters(tidy)
	f.relabel()
	offsets, entries := f.offsets, f.entries
	f.offsets, f.entries = nil, nil
	return sparse.NewMemberships(clusters, offsets, entries, f.opts.Threshold)
}

func (f *finisher) row(v uint32) []sparse.Membership { return f.entries[f.offsets[v]:f.offsets[v+1]] }

func (f *finisher) upper(cluster int) []uint32 {
	return f.members[f.bounds[cluster]:f.bounds[cluster+1]]
}

func (f *finisher) copyRows(t *fuzzy.Table) {
	n := t.Vertices()
	f.offsets = kernels.Zeroed[int64](nil, n+1)
	var spare fuzzy.Row
	for v := range n {
		f.offsets[v+1] = f.offsets[v] + int64(len(t.Row(uint32(v), &spare).All()))
	}
	f.entries = kernels.Resize[sparse.Membership](nil, int(f.offsets[n]))
	f.machine.For(n, 4096, func(_ *kernels.Worker, from, to int) {
		var spare fuzzy.Row
		for v := uint32(from); v < uint32(to); v++ {
			t.Row(v, &spare).Export(f.row(v))
		}
	})
}

// listUpper counting-sorts the members of upper approximations by cluster.
func (f *finisher) listUpper(clusters int) {
	next := kernels.Zeroed(f.bounds, clusters+2)
	for i := range f.entries {
		next[f.entries[i].Cluster+2] += indicator(f.entries[i].Region != sparse.Outside)
	}
	for i := 2; i < len(next); i++ {
		next[i] += next[i-1]
	}
	f.members = kernels.Resize(f.members, next[len(next)-1])
	for v := range uint32(len(f.offsets) - 1) {
		for _, entry := range f.row(v) {
			if entry.Region != sparse.Outside {
				f.members[next[entry.Cluster+1]] = v
				next[entry.Cluster+1]++
			}
		}
	}
	f.bounds = next[:clusters+1]
}

// numberClusters numbers the pieces that stay by falling size, and returns how
// many they are. Pieces with the same upper approximation get one number.
func (f *finisher) numberClusters(tidy tidying) int {
	coreless := false
	for v := range uint32(len(f.offsets) - 1) {
		for i, entry := range f.row(v) {
			if entry.Region != sparse.Outside {
				piece := &f.fates[entry.Cluster]
				piece.size++
				piece.led = piece.led || i == 0
				piece.cored = piece.cored || entry.Region == sparse.Core
			}
		}
	}
	f.order = f.order[:0]
	for i, piece := range f.fates {
		if piece.led {
			f.order = append(f.order, uint64(math.MaxUint32-piece.size)<<32|uint64(i))
			coreless = coreless || (!piece.cored && tidy.mergeDuplicates)
		}
	}
	slices.Sort(f.order)

	var sets map[uint32][]byte
	if coreless {
		sets = f.corelessSets()
	}
	var next uint32
	numberOfSet := map[string]uint32{}
	for _, key := range f.order {
		piece := &f.fates[uint32(key)]
		if coreless && !piece.cored {
			set := string(sets[uint32(key)])
			if number, seen := numberOfSet[set]; seen {
				piece.number = number
				continue
			}
			numberOfSet[set] = next
		}
		piece.number = next
		next++
	}
	return int(next)
}

// corelessSets spells out the upper approximations of the pieces without a
// core. Only those can equal another's.
func (f *finisher) corelessSets() map[uint32][]byte {
	sets := map[uint32][]byte{}
	for v := range uint32(len(f.offsets) - 1) {
		for _, entry := range f.row(v) {
			if entry.Region == sparse.Boundary && !f.fates[entry.Cluster].cored {
				sets[entry.Cluster] = binary.LittleEndian.AppendUint32(sets[entry.Cluster], v)
			}
		}
	}
	return sets
}

// relabel gives each membership its final number, drops those without one and
// the weaker of two with the same, and makes the rest sum to 1. A vertex's
// strongest always stays, so no other enters or leaves an upper approximation.
func (f *finisher) relabel() {
	const chunk = 4096
	n := len(f.offsets) - 1
	f.spans = kernels.Resize(f.spans, (n+chunk-1)/chunk)
	for i := range f.spans {
		f.spans[i] = f.offsets[i*chunk]
	}
	kernels.ForWith(f.machine, n, chunk, f, func(f *finisher, _ *kernels.Worker, from, to int) {
		f.relabelRows(f.spans[from/chunk], f.offsets[from+1:to+1])
	})
	var kept int64
	for i, start := range f.spans {
		ends := f.offsets[i*chunk+1 : min(i*chunk+chunk, n)+1]
		if gap := start - kept; gap > 0 {
			copy(f.entries[kept:], f.entries[start:ends[len(ends)-1]])
			for v := range ends {
				ends[v] -= gap
			}
		}
		kept = ends[len(ends)-1]
	}
	f.entries = f.entries[:kept]
}

// relabelRows closes up the rows from start on, and updates their ends.
func (f *finisher) relabelRows(start int64, ends []int64) {
	read, kept := start, start
	for v, end := range ends {
		first, sum := kept, 0.0
		for ; read < end; read++ {
			entry := f.entries[read]
			if entry.Cluster != nowhere {
				entry.Cluster = f.fates[entry.Cluster].number
			}
			same := func(other sparse.Membership) bool { return other.Cluster == entry.Cluster }
			if entry.Cluster != nowhere && (kept == first || !slices.ContainsFunc(f.entries[first:kept], same)) {
				f.entries[kept] = entry
				kept, sum = kept+1, sum+entry.Degree
			}
		}
		for k := first; k < kept && sum != 1; k++ {
			f.entries[k].Degree /= sum
		}
		ends[v] = kept
	}
}
