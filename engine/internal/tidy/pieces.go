package tidy

import (
	"slices"

	"github.com/penumbra-graph/penumbra/engine/internal/fuzzy"
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse/lists"
)

// pieceFinder finds the connected pieces among the vertices whose strongest cluster is the same.
type pieceFinder struct {
	// labels are each vertex's strongest cluster or, after split, piece. The pieces
	// that were split off are numbered after the clusters.
	labels []uint32
	origin []uint32 // the cluster that each label comes from

	members   lists.Lists[uint32] // by cluster; piece after piece, if it has several
	ends      [][]int             // by cluster: where each of its pieces ends among its members
	searchers []searcher          // by worker
	root      []uint32            // by label: that of the piece that it joined
	links     []float64           // by label; zero between pieces
	linked    []uint32

	graph *kernels.Graph
	table *fuzzy.Table
}

// find returns how many clusters of u are in several pieces.
func (f *pieceFinder) find(m *kernels.Machine, g *kernels.Graph, u *fuzzy.Table) (inPieces int) {
	n := u.Vertices()
	f.graph, f.table, f.labels, f.origin = g, u, kernels.Resize(f.labels, n), kernels.Identity(f.origin, u.Clusters)
	kernels.ForWith(m, n, 1<<13, f, func(f *pieceFinder, _ *kernels.Worker, from, to int) {
		for v := from; v < to; v++ {
			f.labels[v] = f.table.Strongest(uint32(v))
		}
	})
	lists.ByLabel(&f.members, f.labels, u.Clusters)
	f.ends, f.searchers = kernels.Extend(f.ends, u.Clusters), kernels.Extend(f.searchers, m.Workers())
	kernels.ForWith(m, u.Clusters, 1+int(1024*int64(u.Clusters)/int64(n+1)), f, func(f *pieceFinder, w *kernels.Worker, from, to int) {
		for cluster := from; cluster < to; cluster++ {
			f.ends[cluster] = f.searchers[w.Index].search(f.graph, f.members.Of(uint32(cluster)), f.ends[cluster][:0])
		}
	})
	for _, ends := range f.ends {
		inPieces += kernels.Indicator(len(ends) > 0)
	}
	return inPieces
}

// split leaves each cluster its largest piece, and gives the others labels of their
// own. Those that are not firm, and single vertices, then join a neighbour.
func (f *pieceFinder) split(g *kernels.Graph) {
	var strays [][]uint32
	for cluster, ends := range f.ends {
		pieces := cutAt(f.members.Of(uint32(cluster)), ends)
		for i, piece := range pieces {
			if i > 0 {
				for _, v := range piece {
					f.labels[v] = uint32(len(f.origin))
				}
				f.origin = append(f.origin, uint32(cluster))
			}
			if i > 0 || len(piece) == 1 {
				strays = append(strays, piece)
			}
		}
	}
	f.root, f.links = kernels.Identity(f.root, len(f.origin)), kernels.Zeroed(f.links, len(f.origin))
	for _, piece := range strays {
		f.root[f.labels[piece[0]]] = f.home(g, piece)
	}
	for _, piece := range strays {
		home := kernels.FindRoot(f.root, f.labels[piece[0]])
		for _, v := range piece {
			f.labels[v] = home
		}
	}
}

// cutAt returns the pieces that end at the given places, largest first.
func cutAt(members []uint32, ends []int) (pieces [][]uint32) {
	if len(members) == 1 {
		return [][]uint32{members}
	}
	start := 0
	for _, end := range ends {
		pieces, start = append(pieces, members[start:end]), end
	}
	slices.SortStableFunc(pieces, func(a, b []uint32) int { return len(b) - len(a) })
	return pieces
}

// firmShare of its similarity inside makes a piece a cluster, however small.
const firmShare = 0.6

// home returns the label that a piece is most tied to, or its own if it is firm or tied to none.
func (f *pieceFinder) home(g *kernels.Graph, piece []uint32) uint32 {
	own, volume := f.labels[piece[0]], 0.0
	f.linked = f.linked[:0]
	for _, v := range piece {
		neighbors, similarities := g.Row(v)
		for k, neighbor := range neighbors {
			volume += float64(similarities[k])
			if f.labels[neighbor] == partition.Nowhere {
				continue
			}
			label := kernels.FindRoot(f.root, f.labels[neighbor])
			if f.links[label] == 0 {
				f.linked = append(f.linked, label)
			}
			f.links[label] += float64(similarities[k])
		}
	}
	home, most, firm := own, 0.0, f.links[own] >= firmShare*volume
	for _, label := range f.linked {
		if label != own && !firm && f.links[label] > most {
			home, most = label, f.links[label]
		}
		f.links[label] = 0
	}
	return home
}

// beside returns a piece of the cluster that holds a neighbour of v, or Nowhere.
func (f *pieceFinder) beside(g *kernels.Graph, v, cluster uint32) uint32 {
	neighbors, _ := g.Row(v)
	for _, neighbor := range neighbors {
		if label := f.labels[neighbor]; label != partition.Nowhere && f.origin[label] == cluster {
			return label
		}
	}
	return partition.Nowhere
}

// searcher is one worker's breadth-first search.
type searcher struct {
	unseen kernels.Bitmap // empty between searches
	queue  []uint32
	warmed uint32
	_      [64]byte
}

// search finds the connected pieces among the members. If there are several, it puts
// the members in order of pieces, and appends where each ends.
func (s *searcher) search(g *kernels.Graph, members []uint32, ends []int) []int {
	if 64*len(s.unseen) < g.Nodes() {
		s.unseen = kernels.EmptyBitmap(nil, g.Nodes())
	}
	s.queue = kernels.Resize(s.queue, len(members)+1)
	queue, unseen := s.queue, s.unseen
	for _, v := range members {
		unseen.Set(v)
		if g.Starts[v] < g.Ends[v] { // loading all the rows at once lets their cache misses overlap
			s.warmed += g.Neighbors[g.Starts[v]]
		}
	}
	for found, next := 0, 0; found < len(members); next++ {
		if !unseen.Has(members[next]) {
			continue
		}
		unseen.Unset(members[next])
		head := found
		for queue[found], found = members[next], found+1; head < found && found < len(members); head++ {
			neighbors, _ := g.Row(queue[head])
			for _, neighbor := range neighbors {
				queue[found] = neighbor
				found += kernels.Indicator(unseen.Has(neighbor))
				unseen.Unset(neighbor)
			}
		}
		if found < len(members) || len(ends) > 0 {
			ends = append(ends, found)
		}
	}
	if len(ends) > 0 {
		copy(members, queue)
	}
	return ends
}
