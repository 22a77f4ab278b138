package engine

import (
	"slices"

	"github.com/penumbra-graph/penumbra/engine/internal/arrays"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// searcher is one worker's breadth-first search.
type searcher struct {
	members, unseen arrays.Bitmap // empty between clusters
	queue           []uint32
	warmed          uint32
}

// findPieces finds the connected pieces of each upper approximation.
func (f *finisher) findPieces(g *kernels.Graph) {
	clusters := len(f.bounds) - 1
	f.pieces, f.pieceOf = kernels.Resize(f.pieces, clusters), kernels.Resize(f.pieceOf, len(f.members))
	f.searchers = kernels.Resize(f.searchers, f.machine.Workers())
	for i := range f.searchers {
		s, words := &f.searchers[i], (g.Nodes()+63)/64
		s.members, s.unseen = kernels.Zeroed(s.members, words), kernels.Zeroed(s.unseen, words)
	}
	batch := 1 + int(1024*int64(clusters)/int64(len(f.members)+1))
	f.machine.For(clusters, batch, func(w *kernels.Worker, from, to int) {
		s := f.searchers[w.Index]
		for cluster := from; cluster < to; cluster++ {
			f.pieces[cluster] = s.search(g, f.upper(cluster), f.pieceOf[f.bounds[cluster]:])
			for _, v := range f.upper(cluster) {
				s.members[v/64] = 0
			}
		}
		f.searchers[w.Index] = s
	})
}

// search returns the number of pieces among the sorted members. If there are
// several, it writes each member's to pieceOf.
func (s *searcher) search(g *kernels.Graph, members, pieceOf []uint32) (pieces uint32) {
	for _, v := range members {
		s.members.Set(v)
		s.unseen.Set(v)
	}
	var warmed uint32 // loading all the rows at once lets their cache misses overlap
	for _, v := range members {
		if start := g.Starts[v]; start < int64(len(g.Neighbors)) {
			warmed += g.Neighbors[start]
		}
	}
	s.warmed = warmed
	s.queue = kernels.Resize(s.queue, len(members)+1)
	queue, unseen, found := s.queue, s.unseen, 0
	for _, root := range members {
		if !unseen.Has(root) {
			continue
		}
		first := found
		unseen.Unset(root)
		queue[found] = root
		found++
		for head, turned := first, first > 0; head < found && found < len(members); head++ {
			if !turned && 2*found > len(members) {
				found, turned = s.joinFound(g, members, found), true
			}
			neighbors, _ := g.Row(queue[head])
			for _, neighbor := range neighbors {
				queue[found] = neighbor
				found += indicator(unseen.Has(neighbor))
				unseen.Unset(neighbor)
			}
		}
		if found-first == len(members) {
			return 1
		}
		for _, v := range queue[first:found] {
			at, _ := slices.BinarySearch(members, v)
			pieceOf[at] = pieces
		}
		pieces++
	}
	return pieces
}

// joinFound queues each unseen member with a neighbour that was found, and returns
// how many are then found. Once many are, that ends a search sooner than their rows do.
func (s *searcher) joinFound(g *kernels.Graph, members []uint32, found int) int {
	for before := -len(members); found-before > len(members)-found && found < len(members); {
		before = found
		for _, v := range members {
			if !s.unseen.Has(v) {
				continue
			}
			neighbors, _ := g.Row(v)
			for _, u := range neighbors {
				if (s.members[u/64]&^s.unseen[u/64])>>(u%64)&1 == 1 {
					s.unseen.Unset(v)
					s.queue[found] = v
					found++
					break
				}
			}
		}
	}
	return found
}

// splitPieces makes a cluster of each further piece, and then lets the weak ones join a neighbour.
func (f *finisher) splitPieces(g *kernels.Graph) {
	var strays [][]uint32 // the members of every piece but each cluster's largest
	for cluster, pieces := range f.pieces {
		if pieces < 2 {
			continue
		}
		members := make([][]uint32, pieces)
		for k, v := range f.upper(cluster) {
			piece := f.pieceOf[f.bounds[cluster]+k]
			members[piece] = append(members[piece], v)
		}
		slices.SortStableFunc(members, func(a, b []uint32) int { return len(b) - len(a) })
		for _, piece := range members[1:] {
			number := uint32(len(f.fates))
			f.fates = append(f.fates, fate{origin: uint32(cluster), number: nowhere})
			for _, v := range piece {
				f.upperEntry(v, uint32(cluster)).Cluster = number
			}
			strays = append(strays, piece)
		}
	}
	if len(strays) == 0 {
		return
	}
	for i, members := range strays {
		f.absorb(g, uint32(len(f.pieces)+i), members)
	}
	f.machine.For(g.Nodes(), 1024, func(_ *kernels.Worker, from, to int) {
		for v := uint32(from); v < uint32(to); v++ {
			row := f.row(v)
			for i := range row {
				if row[i].Region == sparse.Outside && row[i].Cluster != nowhere && f.pieces[row[i].Cluster] > 1 {
					row[i].Cluster = f.nearestPiece(g, v, row[i].Cluster)
				}
			}
		}
	})
}

// absorb moves a stray piece into the cluster that it is most tied to, unless it
// is firm, or is nobody's strongest and will be dropped.
func (f *finisher) absorb(g *kernels.Graph, piece uint32, members []uint32) {
	if !slices.ContainsFunc(members, func(v uint32) bool { return f.row(v)[0].Cluster == piece }) {
		return
	}
	links := map[uint32]float64{}
	var volume float64
	home := uint32(nowhere)
	for _, v := range members {
		neighbors, similarities := g.Row(v)
		for k, neighbor := range neighbors {
			volume += float64(similarities[k])
			if row := f.row(neighbor); len(row) > 0 {
				cluster := row[0].Cluster
				// Only a cluster that is no stray is sure to stay.
				if links[cluster] += float64(similarities[k]); int(cluster) < len(f.pieces) && links[cluster] > links[home] {
					home = cluster
				}
			}
		}
	}
	if home == nowhere || links[piece] >= firmShare*volume {
		return
	}
	for _, v := range members {
		row, seen := f.row(v), false
		for i := range row {
			if row[i].Region == sparse.Outside || (row[i].Cluster != piece && row[i].Cluster != home) {
				continue
			}
			if row[i].Cluster = home; seen {
				row[i].Cluster, row[i].Region = nowhere, sparse.Outside
			}
			seen = true
		}
	}
}

// upperEntry returns the membership that puts v in the upper approximation of
// a piece of the cluster, or nil.
func (f *finisher) upperEntry(v, cluster uint32) *sparse.Membership {
	row := f.row(v)
	for i := range row {
		if row[i].Region != sparse.Outside && f.fates[row[i].Cluster].origin == cluster {
			return &row[i]
		}
	}
	return nil
}

// nearestPiece returns the piece of the cluster that holds v's most similar
// neighbour, or nowhere.
func (f *finisher) nearestPiece(g *kernels.Graph, v, cluster uint32) uint32 {
	piece, best := uint32(nowhere), float32(0)
	neighbors, similarities := g.Row(v)
	for k, neighbor := range neighbors {
		if similarities[k] <= best {
			continue
		}
		if entry := f.upperEntry(neighbor, cluster); entry != nil {
			piece, best = entry.Cluster, similarities[k]
		}
	}
	return piece
}
