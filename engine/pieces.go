package engine

import (
	"slices"

	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// searcher is one worker's breadth-first search.
type searcher struct {
	unseen bitmap // empty between clusters
	queue  []uint32
}

// findPieces finds the connected pieces of each upper approximation.
func (f *finisher) findPieces(g *kernels.Graph) {
	clusters := len(f.bounds) - 1
	f.pieces, f.pieceOf = kernels.Resize(f.pieces, clusters), kernels.Resize(f.pieceOf, len(f.members))
	f.searchers = kernels.Resize(f.searchers, f.machine.Workers())
	for i := range f.searchers {
		f.searchers[i].unseen = kernels.Zeroed(f.searchers[i].unseen, bitmapWords(g.Nodes()))
	}
	batch := 1 + int(1024*int64(clusters)/int64(len(f.members)))
	f.machine.For(clusters, batch, func(w *kernels.Worker, from, to int) {
		s := f.searchers[w.Index]
		for cluster := from; cluster < to; cluster++ {
			f.pieces[cluster] = s.search(g, f.upper(cluster), f.pieceOf[f.bounds[cluster]:])
		}
		f.searchers[w.Index] = s
	})
}

// search returns the number of pieces among the sorted members. If there are
// several, it writes each member's to pieceOf.
func (s *searcher) search(g *kernels.Graph, members, pieceOf []uint32) (pieces uint32) {
	for _, v := range members {
		s.unseen.set(v)
	}
	s.queue = kernels.Resize(s.queue, len(members)+1)
	queue, unseen, found := s.queue, s.unseen, 0
	for _, root := range members {
		if !unseen.has(root) {
			continue
		}
		first := found
		unseen.unset(root)
		queue[found] = root
		found++
		for head := first; head < found && found < len(members); head++ {
			neighbors, _ := g.Row(queue[head])
			for _, neighbor := range neighbors {
				queue[found] = neighbor
				found += indicator(unseen.has(neighbor))
				unseen.unset(neighbor)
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

// splitPieces makes a cluster of each further piece.
func (f *finisher) splitPieces(g *kernels.Graph) {
	f.fates = kernels.Resize(f.fates, len(f.pieces))
	for cluster := range f.fates {
		f.fates[cluster] = fate{origin: uint32(cluster), number: nowhere}
	}
	for cluster, pieces := range f.pieces {
		if pieces < 2 {
			continue
		}
		base := uint32(len(f.fates)) - 1
		for range pieces - 1 {
			f.fates = append(f.fates, fate{origin: uint32(cluster), number: nowhere})
		}
		for k, v := range f.upper(cluster) {
			if piece := f.pieceOf[f.bounds[cluster]+k]; piece > 0 {
				f.upperEntry(v, uint32(cluster)).Cluster = base + piece
			}
		}
	}
	if len(f.fates) == len(f.pieces) {
		return
	}
	for v := range uint32(g.Nodes()) {
		row := f.row(v)
		for i := range row {
			if row[i].Region == sparse.Outside && f.pieces[row[i].Cluster] > 1 {
				row[i].Cluster = f.nearestPiece(g, v, row[i].Cluster)
			}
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
