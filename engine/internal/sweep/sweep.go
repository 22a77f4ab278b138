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

	"github.com/penumbra-graph/penumbra/engine/internal/arrays"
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
	Salt  uint64
	Large bool

	graph *kernels.Graph
	awake []arrays.Bitmap // one for each worker, so that waking needs no atomics
	due   []uint32

	// What the parallel loop in hand works on.
	restless func(v int) bool
	visitor  Visitor
}

// EveryNode is the argument of Start that spares no node.
func EveryNode(int) bool { return true }

// Start wakes the nodes of g that have a neighbour and are restless, and no others.
func (s *Schedule) Start(m *kernels.Machine, g *kernels.Graph, restless func(v int) bool) {
	s.graph, s.restless = g, restless
	s.awake = kernels.Resize(s.awake, m.Workers())
	for i := range s.awake {
		s.awake[i] = arrays.EmptyBitmap(s.awake[i], g.Nodes())
	}
	kernels.ForWith(m, len(s.awake[0]), 256, s, (*Schedule).wakeRestless)
}

func (s *Schedule) wakeRestless(_ *kernels.Worker, from, to int) {
	g, restless := s.graph, s.restless
	for word := from; word < to; word++ {
		var awake uint64
		for v := word * 64; v < min(word*64+64, g.Nodes()); v++ {
			awake |= uint64(arrays.Indicator(g.Ends[v] > g.Starts[v] && restless(v))) << (v % 64)
		}
		s.awake[0][word] = awake
	}
}

// A sweep finishes one window of about this many arcs before the next. Each
// sub-round reads scattered rows, and the next finds their pages in cache.
const windowArcs = 1 << 21

// Sweep visits each node that is awake when its sub-round comes.
func (s *Schedule) Sweep(m *kernels.Machine, visitor Visitor) {
	subRounds, lanes := 16, uint64(0x0001000100010001)
	if s.graph.Nodes() < 4096 {
		subRounds, lanes = 64, 1
	}
	s.Salt, s.visitor = arrays.Hash(s.Salt), visitor
	stride, batch := int(s.Salt>>8)%64|1, s.graph.Batch()
	words, windows := len(s.awake[0]), 1+len(s.graph.Neighbors)/windowArcs
	for window := range windows {
		from, to := words*window/windows, words*(window+1)/windows
		s.due = kernels.Resize(s.due, 4*(to-from)+1)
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
	perWord := bits.OnesCount64(places)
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
			count += arrays.Indicator(found != 0)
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
