package kernels

// Total is a single sum for a Summer.
type Total float64

// Plus returns t + other.
func (t Total) Plus(other Total) Total { return t + other }

// Summer adds in parallel and then in chunk order, so that rounding does not
// depend on the workers.
type Summer[T interface{ Plus(T) T }] struct {
	parts []T
	chunk int
	body  func(from, to int) T
}

// Sum cuts 0..n into chunks and adds up what body returns for each.
func (s *Summer[T]) Sum(m *Machine, n, chunk int, body func(from, to int) T) (total T) {
	s.parts, s.chunk, s.body = Resize(s.parts, (n+chunk-1)/chunk), chunk, body
	ForWith(m, n, chunk, s, (*Summer[T]).sumChunk)
	for _, part := range s.parts {
		total = total.Plus(part)
	}
	return total
}

func (s *Summer[T]) sumChunk(_ *Worker, from, to int) {
	s.parts[from/s.chunk] = s.body(from, to)
}
