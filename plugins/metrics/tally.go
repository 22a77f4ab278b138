package metrics

// tally sums positive amounts by key, and is cleared in the time it took to fill.
type tally[T int32 | float64] struct {
	sums []T
	keys []uint32 // those whose sums are not 0
}

func newTally[T int32 | float64](keys int) *tally[T] { return &tally[T]{sums: make([]T, keys)} }

func (t *tally[T]) add(key uint32, amount T) {
	if t.sums[key] == 0 && amount != 0 {
		t.keys = append(t.keys, key)
	}
	t.sums[key] += amount
}

func (t *tally[T]) clear() {
	for _, key := range t.keys {
		t.sums[key] = 0
	}
	t.keys = t.keys[:0]
}
