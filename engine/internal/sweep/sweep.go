// Package sweep decides which nodes of a graph are visited, and when.
//
// Updating all nodes at once can oscillate for ever, and updating them as the
// workers come does not repeat. A sweep therefore hashes the nodes into
// sub-rounds. Each is computed in parallel from frozen state and then applied,
// which gives the same result at any worker count. A visit puts a node to sleep
// until a neighbour wakes it.
package sweep

import (
	"math/bits"

	"github.com/penumbra-graph/penumbra/kernels"
)

// Visitor is the work of a sweep. Its methods are called for each sub-round in turn.
type Visitor interface {
	// Prepare makes room for the answers of so many nodes.
	Prepare(nodes int)
	// Visit computes the answers of a batch, which starts at the given place among
	// the sub-round's nodes. It runs in parallel, and may wake nodes.
	Visit(w *kernels.Worker, nodes []uint32, place int)
	// Apply makes the answers of all the sub-round's nodes take effect.
	Apply(nodes []uint32)
}

// Schedule keeps track of the nodes that are awake.
type Schedule struct {
	// Salt picks the order of the visits. Each sweep advances it.
	Salt uint64

	graph *kernels.Graph
	awake []kernels.Bitmap // one for each worker, so that waking needs no atomics
	due   []uint32

	// What the parallel loop in hand works on.
	selector Selector
	visitor  Visitor
}

// Selector picks the nodes that are awake at the start.
type Selector interface{ Restless(v int) bool }

type everyNode struct{}

func (everyNode) Restless(int) bool { return true }

// EveryNode spares no node.
var EveryNode Selector = everyNode{}

// Start wakes the nodes of g that have a neighbour and are restless, and no others.
func (s *Schedule) Start(m *kernels.Machine, g *kernels.Graph, selector Selector) {
	s.graph, s.selector = g, selector
	s.awake = kernels.Resize(s.awake, m.Workers())
	for i := range s.awake {
		s.awake[i] = kernels.EmptyBitmap(s.awake[i], g.Nodes())
	}
	kernels.ForWith(m, len(s.awake[0]), 256, s, (*Schedule).wakeRestless)
}

func (s *Schedule) wakeRestless(_ *kernels.Worker, from, to int) {
	g, selector := s.graph, s.selector
	for word := from; word < to; word++ {
		var awake uint64
		for v := word * 64; v < min(word*64+64, g.Nodes()); v++ {
			awake |= uint64(kernels.Indicator(g.Ends[v] > g.Starts[v] && selector.Restless(v))) << (v % 64)
		}
		s.awake[0][word] = awake
	}
}

const (
	subRounds = 16
	// Of each 64 nodes, a sub-round takes those at the bits of lanes, rotated.
	lanes, perWord = 0x0001000100010001, 64 / subRounds
	// A sweep finishes one window of about this many arcs before the next. Each
	// sub-round reads scattered rows, and the next finds their pages in cache.
	windowArcs = 1 << 21
)

// Sweep visits each node that is awake when its sub-round comes.
func (s *Schedule) Sweep(m *kernels.Machine, visitor Visitor) {
	s.Salt, s.visitor = kernels.Hash(s.Salt), visitor
	stride, batch := int(s.Salt>>8)%64|1, s.graph.Batch()
	words, windows := len(s.awake[0]), 1+len(s.graph.Neighbors)/windowArcs
	for window := range windows {
		from, to := words*window/windows, words*(window+1)/windows
		s.due = kernels.Resize(s.due, perWord*(to-from)+1)
		for round := range subRounds {
			s.collect(from, to, bits.RotateLeft64(lanes, round*stride))
			if len(s.due) > 0 {
				visitor.Prepare(len(s.due))
				kernels.ForWith(m, len(s.due), batch, s, (*Schedule).visit)
				visitor.Apply(s.due)
			}
		}
	}
}

func (s *Schedule) visit(w *kernels.Worker, from, to int) { s.visitor.Visit(w, s.due[from:to], from) }

// collect lists and puts to sleep the awake nodes at the given places of the
// words from..to, which a hash of each word rotates.
func (s *Schedule) collect(from, to int, places uint64) {
	due, count := s.due[:cap(s.due)], 0
	for word := from; word < to; word++ {
		mask := bits.RotateLeft64(places, int((uint64(word)+s.Salt)*(s.Salt|1)>>58))
		var found uint64
		for _, awake := range s.awake {
			found |= awake[word] & mask
		}
		if found == 0 {
			continue
		}
		for _, awake := range s.awake {
			awake[word] &^= mask
		}
		for range perWord { // fixed, so that no branch depends on the bits
			due[count] = uint32(word*64 + bits.TrailingZeros64(found))
			count += kernels.Indicator(found != 0)
			found &= found - 1
		}
	}
	s.due = due[:count]
}

// EachAwake calls do for the nodes that still wait for a visit, maybe twice.
func (s *Schedule) EachAwake(do func(v uint32)) {
	for _, awake := range s.awake {
		for word, found := range awake {
			for ; found != 0; found &= found - 1 {
				do(uint32(word*64 + bits.TrailingZeros64(found)))
			}
		}
	}
}

// Wake wakes v. It is for Apply, and not for parallel use.
func (s *Schedule) Wake(v uint32) { s.awake[0].Set(v) }

// WakeByInfluence wakes each neighbour l of v with the chance
//
//	boost * C(v,l) / strength of l
//
// Many small changes then add up to a visit, but no single one recomputes a hub.
func (s *Schedule) WakeByInfluence(w *kernels.Worker, v uint32, boost float64, strength []float64) {
	neighbors, similarities := s.graph.Row(v)
	awake := s.awake[w.Index]
	offset, scale := uint32(kernels.Hash(s.Salt+uint64(v))), boost*(1<<32)
	for k, neighbor := range neighbors {
		draw := offset + neighbor*0x9e3779b9
		awake.SetIf(neighbor, float64(similarities[k])*scale >= float64(draw)*strength[neighbor])
	}
}

// WakeOutsiders wakes the neighbours of v that are not in the cluster. A move to it
// only strengthens the case of those already there.
func (s *Schedule) WakeOutsiders(w *kernels.Worker, v, cluster uint32, labels []uint32) {
	neighbors, _ := s.graph.Row(v)
	awake := s.awake[w.Index]
	for _, neighbor := range neighbors {
		awake.SetIf(neighbor, labels[neighbor] != cluster)
	}
}
