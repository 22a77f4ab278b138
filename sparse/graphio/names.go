package graphio

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
)

// Names are the ids of a graph's vertices, as opaque text.
type Names struct {
	text []byte
	ends []int
}

// Len returns the number of names.
func (n *Names) Len() int { return len(n.ends) }

// Name returns the id of vertex v.
func (n *Names) Name(v uint32) string { return string(n.bytes(v)) }

func (n *Names) bytes(v uint32) []byte {
	start := 0
	if v > 0 {
		start = n.ends[v-1]
	}
	return n.text[start:n.ends[v]]
}

// interner numbers ids in order of first appearance, by open addressing.
//
// An id of up to 8 bytes is its own key, so finding it takes one cache miss. A
// longer one's key is a hash with a first byte of 0, which no id has.
type interner struct {
	names      Names
	slots      []nameSlot
	shift      uint
	multiplier uint64
	seed       maphash.Seed
	warmed     uint64
}

type nameSlot struct {
	key    uint64 // 0 if free
	vertex uint32
}

const inlineBytes = 8

func keyOf(id []byte, seed maphash.Seed) uint64 {
	switch {
	case len(id) > inlineBytes:
		return maphash.Bytes(seed, id)<<8 | 1<<63
	case cap(id) >= inlineBytes:
		return binary.LittleEndian.Uint64(id[:inlineBytes]) & (1<<(8*len(id)) - 1)
	}
	var padded [inlineBytes]byte
	copy(padded[:], id)
	return binary.LittleEndian.Uint64(padded[:])
}

func newInterner() *interner {
	const initialBits = 8
	return &interner{slots: make([]nameSlot, 1<<initialBits), shift: 64 - initialBits, multiplier: rand.Uint64() | 1, seed: maphash.MakeSeed()}
}

// internerOf returns an interner that knows a copy of the names.
func internerOf(names *Names) *interner {
	t := newInterner()
	for v := range uint32(names.Len()) {
		t.vertex(keyOf(names.bytes(v), t.seed), names.bytes(v))
	}
	return t
}

func (t *interner) home(key uint64) int {
	high, low := bits.Mul64(key, t.multiplier)
	return int((high ^ low) * 0x9e3779b97f4a7c15 >> t.shift)
}

// warm loads the slots of some ids at once, so that their cache misses overlap.
func (t *interner) warm(ids []token) {
	var sum uint64
	for i := range ids {
		sum += t.slots[t.home(ids[i].key)].key
	}
	t.warmed = sum
}

// slotOf returns the slot that holds an id, or the free one where it belongs.
func (t *interner) slotOf(key uint64, id []byte) int {
	at := t.home(key)
	for ; t.slots[at].key != 0; at = (at + 1) & (len(t.slots) - 1) {
		if slot := t.slots[at]; slot.key == key && (len(id) <= inlineBytes || bytes.Equal(id, t.names.bytes(slot.vertex))) {
			break
		}
	}
	return at
}

func (t *interner) knows(id []byte) bool {
	return len(id) > 0 && t.slots[t.slotOf(keyOf(id, t.seed), id)].key != 0
}

func (t *interner) vertex(key uint64, id []byte) uint32 {
	at := t.slotOf(key, id)
	if t.slots[at].key != 0 {
		return t.slots[at].vertex
	}
	v := uint32(t.names.Len())
	t.slots[at] = nameSlot{key, v}
	t.names.text = append(t.names.text, id...)
	t.names.ends = append(t.names.ends, len(t.names.text))
	if 2*t.names.Len() > len(t.slots) {
		t.grow()
	}
	return v
}

func (t *interner) grow() {
	old := t.slots
	t.slots, t.shift = make([]nameSlot, 2*len(old)), t.shift-1
	for _, slot := range old {
		if slot.key == 0 {
			continue
		}
		at := t.home(slot.key)
		for t.slots[at].key != 0 {
			at = (at + 1) & (len(t.slots) - 1)
		}
		t.slots[at] = slot
	}
}
