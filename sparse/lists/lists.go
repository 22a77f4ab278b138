// Package lists holds a list of items for each of some groups, in two flat
// arrays, and fills them by counting sort.
package lists

import "slices"

// Lists has the items of group g at Items[Offsets[g]:Offsets[g+1]].
//
// To fill it, call Reset, Count for each item, Allot, and Put for each item.
// Items keep their order within a group. The arrays are reused.
type Lists[T any] struct {
	Offsets []int
	Items   []T
}

// Groups returns the number of groups.
func (l *Lists[T]) Groups() int { return len(l.Offsets) - 1 }

// Of returns the items of a group.
func (l *Lists[T]) Of(group uint32) []T { return l.Items[l.Offsets[group]:l.Offsets[group+1]] }

// Reset starts a count of the items in so many groups.
func (l *Lists[T]) Reset(groups int) {
	l.Offsets = slices.Grow(l.Offsets[:0], groups+1)[:groups+1]
	clear(l.Offsets)
}

// Count announces one item of a group.
func (l *Lists[T]) Count(group uint32) { l.Offsets[group+1]++ }

// Allot makes room for the counted items. Until all are put, Offsets[g+1] is
// where the next item of group g goes.
func (l *Lists[T]) Allot() {
	total := 0
	for i, count := range l.Offsets {
		l.Offsets[i] = total
		total += count
	}
	l.Items = slices.Grow(l.Items[:0], total)[:total]
}

// Put adds an item that was counted.
func (l *Lists[T]) Put(group uint32, item T) {
	l.Items[l.Offsets[group+1]] = item
	l.Offsets[group+1]++
}

// Grouped sorts what each adds by group. It calls each twice.
func Grouped[T any](groups int, each func(add func(group uint32, item T))) *Lists[T] {
	l := new(Lists[T])
	l.Reset(groups)
	each(func(group uint32, _ T) { l.Count(group) })
	l.Allot()
	each(l.Put)
	return l
}

// ByLabel fills l with the indices of labels, by label. It leaves out labels
// that are not below groups.
func ByLabel(l *Lists[uint32], labels []uint32, groups int) {
	l.Reset(groups)
	for _, label := range labels {
		if label < uint32(groups) {
			l.Count(label)
		}
	}
	l.Allot()
	for index, label := range labels {
		if label < uint32(groups) {
			l.Put(label, uint32(index))
		}
	}
}
