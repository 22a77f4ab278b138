package kernels

import "github.com/penumbra-graph/penumbra/sparse"

// Resize returns a slice of length n with arbitrary contents, in the memory of
// buffer if it fits.
func Resize[T any](buffer []T, n int) []T {
	if n <= cap(buffer) {
		return buffer[:n]
	}
	return allocate[T](n, cap(buffer))
}

func allocate[T any](n, outgrown int) []T {
	buffer := make([]T, n, max(n, outgrown+outgrown/2))
	sparse.AdviseHuge(buffer)
	return buffer
}

// Extend is Resize that keeps the contents.
func Extend[T any](buffer []T, n int) []T {
	extended := Resize(buffer, n)
	if n > cap(buffer) {
		copy(extended, buffer)
	}
	return extended
}

// Zeroed is Resize with every element zero.
func Zeroed[T any](buffer []T, n int) []T {
	if n <= cap(buffer) {
		clear(buffer[:n])
	}
	return Resize(buffer, n)
}

// Indicator is 1 for true, and compiles to no branch.
func Indicator(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// Clone returns a copy of values, in the memory of buffer if it fits.
func Clone[T any](buffer, values []T) []T {
	buffer = Resize(buffer, len(values))
	copy(buffer, values)
	return buffer
}

// Identity returns 0 to n-1, in the memory of buffer if it fits.
func Identity(buffer []uint32, n int) []uint32 {
	buffer = Resize(buffer, n)
	for i := range buffer {
		buffer[i] = uint32(i)
	}
	return buffer
}

// FindRoot returns the root of v in a forest of parents, and shortens the path to it.
func FindRoot(parent []uint32, v uint32) uint32 {
	for parent[v] != v {
		parent[v] = parent[parent[v]]
		v = parent[v]
	}
	return v
}

// Hash is SplitMix64.
func Hash(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// SampleIndex returns the k-th of size fixed pseudo-random indices below n, or
// k itself if that many cover them all.
func SampleIndex(k, n, size int) int {
	if n <= size {
		return k
	}
	return int(Hash(uint64(k)) % uint64(n))
}

// Bitmap is a set of whole numbers.
type Bitmap []uint64

// EmptyBitmap returns a set with room for the numbers below n, in the memory of buffer if it fits.
func EmptyBitmap(buffer Bitmap, n int) Bitmap { return Zeroed(buffer, (n+63)/64) }

// Set adds i.
func (b Bitmap) Set(i uint32) { b[i/64] |= 1 << (i % 64) }

// SetIf adds i if the condition holds, without a branch.
func (b Bitmap) SetIf(i uint32, condition bool) { b[i/64] |= uint64(Indicator(condition)) << (i % 64) }

// Unset removes i.
func (b Bitmap) Unset(i uint32) { b[i/64] &^= 1 << (i % 64) }

// Has reports whether i is in the set.
func (b Bitmap) Has(i uint32) bool { return b[i/64]>>(i%64)&1 == 1 }
