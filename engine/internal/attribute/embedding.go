package attribute

import (
	"math"
	"math/rand/v2"

	"github.com/penumbra-graph/penumbra/engine/internal/affinity"
	"github.com/penumbra-graph/penumbra/kernels"
)

// dimensions is how many an embedding of the attributes keeps.
const dimensions = 64

// embedder projects the attributes onto their leading singular directions, by
// randomised subspace iteration, and averages them over each vertex's surroundings.
type embedder struct {
	machine           *kernels.Machine
	edges             *affinity.Graph
	byVertex, byIndex *features
	basis, step, next kernels.Dense
}

// project finds the unsmoothed embedding.
func (e *embedder) project(random *rand.Rand, out *kernels.Dense) {
	const iterations = 6
	columns := e.byIndex.Groups()
	e.basis.Reset(columns, min(columns, dimensions))
	for i := range e.basis.Values {
		e.basis.Values[i] = float32(random.NormFloat64())
	}
	orthonormalize(e.machine, &e.basis)
	if columns > dimensions { // otherwise the basis spans them all already
		for range iterations {
			multiply(e.machine, e.byVertex, &e.basis, out)
			subtractMean(out)
			multiply(e.machine, e.byIndex, out, &e.basis)
			orthonormalize(e.machine, &e.basis)
		}
	}
	multiply(e.machine, e.byVertex, &e.basis, out)
}

// smooth sets out to the mean of d over where a walk is after 0 to hops steps.
// A step follows C or stays, and shuns hubs by the root of their degree.
func (e *embedder) smooth(d *kernels.Dense, hops int, out *kernels.Dense) {
	g := &e.edges.Graph
	for _, m := range []*kernels.Dense{out, &e.step} {
		m.Reset(d.Rows, d.Columns)
		copy(m.Values, d.Values)
	}
	appeal := func(v uint32) float32 { return float32(1 / math.Sqrt(float64(g.Ends[v]-g.Starts[v]+1))) }
	for range hops {
		e.next.Reset(d.Rows, d.Columns)
		e.machine.For(d.Rows, g.Batch(), func(_ *kernels.Worker, from, to int) {
			for v := from; v < to; v++ {
				neighbors, weights := g.Row(uint32(v))
				row, sum, perWeight := e.next.Row(v), appeal(uint32(v)), float32(float64(len(neighbors))/e.edges.Strength[v])
				kernels.AddScaled(sum, e.step.Row(v), row)
				for k, neighbor := range neighbors {
					share := weights[k] * perWeight * appeal(neighbor)
					kernels.AddScaled(share, e.step.Row(int(neighbor)), row)
					sum += share
				}
				scale(row, 1/sum)
				kernels.AddScaled(1, row, out.Row(v))
			}
		})
		e.step, e.next = e.next, e.step
	}

	subtractMean(out)
	if out.Columns <= 8 {
		return
	}
	// In many dimensions a row's length says more of how far it was averaged than
	// of its cluster, so only its square root is kept.
	for v := range out.Rows {
		if squares := float64(kernels.Dot(out.Row(v), out.Row(v))); squares > 0 {
			scale(out.Row(v), float32(1/math.Sqrt(math.Sqrt(squares))))
		}
	}
}

func scale(row []float32, factor float32) {
	for i := range row {
		row[i] *= factor
	}
}

func subtractMean(d *kernels.Dense) {
	mean := make([]float32, d.Columns)
	for i := range d.Rows {
		kernels.AddScaled(1/float32(d.Rows), d.Row(i), mean)
	}
	for i := range d.Rows {
		kernels.AddScaled(-1, mean, d.Row(i))
	}
}

// orthonormalize runs modified Gram-Schmidt on the columns. A dependent one becomes 0.
func orthonormalize(m *kernels.Machine, d *kernels.Dense) {
	var columns kernels.Dense
	columns.Reset(d.Columns, d.Rows)
	for k := range d.Columns {
		m.Poll()
		column := columns.Row(k)
		for i := range column {
			column[i] = d.Row(i)[k]
		}
		before := kernels.Dot(column, column)
		for earlier := range k {
			kernels.AddScaled(-kernels.Dot(columns.Row(earlier), column), columns.Row(earlier), column)
		}
		if left := kernels.Dot(column, column); left > 1e-8*before {
			scale(column, float32(1/math.Sqrt(float64(left))))
		} else {
			clear(column)
		}
		for i, value := range column {
			d.Row(i)[k] = value
		}
	}
}
