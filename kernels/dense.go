package kernels

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
)

// Dense is a row-major matrix.
type Dense struct {
	Rows, Columns int
	Values        []float32
}

// DenseTile is the most rows and columns that Nearest takes at once. Up to it,
// gonum's product starts no goroutines of its own.
const DenseTile = 64

// Row returns row i.
func (d *Dense) Row(i int) []float32 { return d.Values[i*d.Columns:][:d.Columns] }

// Slice returns the rows from..to, in the same memory.
func (d *Dense) Slice(from, to int) *Dense {
	return &Dense{to - from, d.Columns, d.Values[from*d.Columns : to*d.Columns]}
}

// Reset makes d a matrix of zeros.
func (d *Dense) Reset(rows, columns int) {
	// gonum's sums round by the alignment of their input, which varies only
	// among the smallest allocations.
	const aligned = 16
	*d = Dense{rows, columns, Zeroed(d.Values, max(rows*columns, aligned))[:rows*columns]}
}

// product sets out to a times the transpose of b.
func product(a, b, out *Dense) {
	gonum.Implementation{}.Sgemm(blas.NoTrans, blas.Trans, a.Rows, b.Rows, a.Columns,
		1, a.Values, a.Columns, b.Values, b.Columns, 0, out.Values, out.Columns)
}

// AddScaled adds factor times x to y.
func AddScaled(factor float32, x, y []float32) {
	gonum.Implementation{}.Saxpy(len(x), factor, x, 1, y, 1)
}

// Dot returns the inner product of x and y.
func Dot(x, y []float32) float32 { return gonum.Implementation{}.Sdot(len(x), x, 1, y, 1) }

// Nearest writes the nearest of the centres to each of the points, and its
// squared distance, by |x - c|^2 = |x|^2 - 2 x.c + |c|^2.
func (w *Worker) Nearest(points, centres *Dense, nearest []uint32, distance []float32) {
	w.products.Reset(points.Rows, centres.Rows)
	product(points, centres, &w.products)
	var squares [DenseTile]float32
	for c := range centres.Rows {
		squares[c] = Dot(centres.Row(c), centres.Row(c))
	}
	for i := range points.Rows {
		products, best := w.products.Row(i), 0
		for c, product := range products {
			if squares[c]-2*product < squares[best]-2*products[best] {
				best = c
			}
		}
		nearest[i], distance[i] = uint32(best), max(0, Dot(points.Row(i), points.Row(i))+squares[best]-2*products[best])
	}
}

// Scale multiplies a row by a factor.
func Scale(row []float32, factor float32) {
	for i := range row {
		row[i] *= factor
	}
}

// SubtractMean centres each column.
func (d *Dense) SubtractMean() {
	mean := make([]float32, d.Columns)
	for i := range d.Rows {
		AddScaled(1/float32(d.Rows), d.Row(i), mean)
	}
	for i := range d.Rows {
		AddScaled(-1, mean, d.Row(i))
	}
}

// Orthonormalize runs modified Gram-Schmidt on the columns. A dependent one becomes 0.
func (d *Dense) Orthonormalize(m *Machine) {
	var columns Dense
	columns.Reset(d.Columns, d.Rows)
	for k := range d.Columns {
		m.Poll()
		column := columns.Row(k)
		for i := range column {
			column[i] = d.Row(i)[k]
		}
		before := Dot(column, column)
		for earlier := range k {
			AddScaled(-Dot(columns.Row(earlier), column), columns.Row(earlier), column)
		}
		if left := Dot(column, column); left > 1e-8*before {
			Scale(column, float32(1/math.Sqrt(float64(left))))
		} else {
			clear(column)
		}
		for i, value := range column {
			d.Row(i)[k] = value
		}
	}
}
