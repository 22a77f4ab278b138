package metrics

import (
	"fmt"

	"github.com/penumbra-graph/penumbra/sparse/lists"
)

// cover is a list of sets of items, which may overlap.
type cover struct {
	sets   *lists.Lists[uint32]
	setsOf *lists.Lists[uint32] // by item, rising
}

func coverOfSets(sets *lists.Lists[uint32], items int) cover {
	return cover{sets, transposed(sets, items)}
}

func checkedCover(sets [][]uint32, n int) (cover, error) {
	lastSet := make([]int, n)
	flat := &lists.Lists[uint32]{Offsets: []int{0}}
	for set, items := range sets {
		for _, item := range items {
			if int64(item) >= int64(n) {
				return cover{}, fmt.Errorf("set %d holds item %d, but there are only %d items", set, item, n)
			}
			if lastSet[item] == set+1 {
				return cover{}, fmt.Errorf("set %d holds item %d twice", set, item)
			}
			lastSet[item] = set + 1
		}
		flat.Items = append(flat.Items, items...)
		flat.Offsets = append(flat.Offsets, len(flat.Items))
	}
	return coverOfSets(flat, n), nil
}

func (c cover) sizes() []int32 {
	sizes := make([]int32, c.sets.Groups())
	for set := range sizes {
		sizes[set] = int32(len(c.sets.Of(uint32(set))))
	}
	return sizes
}

// coverPair is two covers of the same items, and how their sets meet.
type coverPair struct {
	a, b cover
	contingency
}

func newCoverPair(a, b cover) *coverPair {
	p := &coverPair{a, b, contingency{items: a.setsOf.Groups(), sizesA: a.sizes(), sizesB: b.sizes()}}
	met := newTally[int32](b.sets.Groups())
	for set := range uint32(a.sets.Groups()) {
		for _, item := range a.sets.Of(set) {
			for _, other := range b.setsOf.Of(item) {
				met.add(other, 1)
			}
		}
		p.addRow(set, met)
	}
	return p
}

func checkedCoverPair(a, b [][]uint32, n int) (*coverPair, error) {
	if n <= 0 {
		return nil, errNoItems
	}
	coverA, err := checkedCover(a, n)
	if err != nil {
		return nil, err
	}
	coverB, err := checkedCover(b, n)
	if err != nil {
		return nil, err
	}
	return newCoverPair(coverA, coverB), nil
}

// bestMatches returns, for each set of either cover, the highest score that a
// set of the other gives it, among those that it meets; and at least 0.
func (p *coverPair) bestMatches(score func(size, otherSize, shared float64) float64) (ofA, ofB []float64) {
	ofA, ofB = make([]float64, len(p.sizesA)), make([]float64, len(p.sizesB))
	for _, c := range p.cells {
		a, b, shared := float64(p.sizesA[c.a]), float64(p.sizesB[c.b]), float64(c.count)
		ofA[c.a], ofB[c.b] = max(ofA[c.a], score(a, b, shared)), max(ofB[c.b], score(b, a, shared))
	}
	return ofA, ofB
}

// transposed lists, for each of the given number of items, the groups that hold it.
func transposed(l *lists.Lists[uint32], items int) *lists.Lists[uint32] {
	return lists.Grouped(items, func(add func(uint32, uint32)) {
		for group := range uint32(l.Groups()) {
			for _, item := range l.Of(group) {
				add(item, group)
			}
		}
	})
}
