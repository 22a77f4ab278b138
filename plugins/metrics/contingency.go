// Package metrics scores clusterings. Nothing in it builds a table of all
// pairs of vertices or of clusters.
package metrics

import (
	"errors"
	"fmt"
)

// contingency is the sparse table of how two labelings of the same items meet.
type contingency struct {
	items          int
	sizesA, sizesB []int
	cells          []cell // those that are not 0
}

type cell struct{ a, b, count int }

var errNoItems = errors.New("there are no items to compare")

func newContingency(a, b []int) (*contingency, error) {
	if len(a) != len(b) {
		return nil, fmt.Errorf("the labelings have %d and %d items", len(a), len(b))
	}
	if len(a) == 0 {
		return nil, errNoItems
	}
	t := &contingency{items: len(a)}
	a, t.sizesA = numberClasses(a)
	b, t.sizesB = numberClasses(b)

	ends := make([]int, len(t.sizesA))
	for class := 1; class < len(ends); class++ {
		ends[class] = ends[class-1] + t.sizesA[class-1]
	}
	grouped := make([]int, len(a))
	for item, class := range a {
		grouped[ends[class]] = b[item]
		ends[class]++
	}
	counts := make([]int, len(t.sizesB))
	for class, end := range ends {
		others := grouped[end-t.sizesA[class] : end]
		for _, other := range others {
			counts[other]++
		}
		for _, other := range others {
			if counts[other] > 0 {
				t.cells = append(t.cells, cell{class, other, counts[other]})
				counts[other] = 0
			}
		}
	}
	return t, nil
}

// numberClasses numbers the labels from 0. An item with a negative label is
// unassigned, and a class of its own.
func numberClasses(labels []int) (classes, sizes []int) {
	classes = make([]int, len(labels))
	numbers := map[int]int{}
	for item, label := range labels {
		class, known := numbers[label]
		if !known {
			class, sizes = len(sizes), append(sizes, 0)
			if label >= 0 {
				numbers[label] = class
			}
		}
		classes[item] = class
		sizes[class]++
	}
	return classes, sizes
}

// identical reports whether the labelings differ at most in their names.
func (t *contingency) identical() bool {
	return len(t.cells) == len(t.sizesA) && len(t.cells) == len(t.sizesB)
}
