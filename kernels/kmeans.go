package kernels

import (
	"math"
	"math/rand/v2"
	"slices"
)

// sampledRows are enough to fit DenseTile centres.
const sampledRows = 4096

// KMeans clusters the rows of a dense matrix. It keeps its buffers between runs.
type KMeans struct {
	machine               *Machine
	sample, centres, best Dense
	nearest               []uint32
	distance              []float32
}

// Cluster returns each point's nearest of c centres, at most DenseTile, from the best
// of several runs on a sample. The labels are valid until the next call.
func (k *KMeans) Cluster(m *Machine, points *Dense, c, restarts int, random *rand.Rand) []uint32 {
	k.machine = m
	k.sample.Reset(min(points.Rows, sampledRows), points.Columns)
	for i := range k.sample.Rows {
		copy(k.sample.Row(i), points.Row(SampleIndex(i, points.Rows, sampledRows)))
	}
	least := math.Inf(1)
	for range restarts {
		k.spreadCentres(c, random)
		spread := k.iterate()
		if spread < least {
			least, k.best, k.centres = spread, k.centres, k.best
		}
	}
	k.assign(points, &k.best)
	return k.nearest
}

func (k *KMeans) assign(points, centres *Dense) (spread float64) {
	k.nearest, k.distance = Resize(k.nearest, points.Rows), Resize(k.distance, points.Rows)
	k.machine.For(points.Rows, DenseTile, func(w *Worker, from, to int) {
		w.Nearest(points.Slice(from, to), centres, k.nearest[from:to], k.distance[from:to])
	})
	for _, distance := range k.distance {
		spread += float64(distance)
	}
	return spread
}

// spreadCentres is k-means++: each next centre is drawn by its squared distance
// from the earlier ones.
func (k *KMeans) spreadCentres(c int, random *rand.Rand) {
	k.centres.Reset(c, k.sample.Columns)
	closest := slices.Repeat([]float32{math.MaxFloat32}, k.sample.Rows)
	pick := random.IntN(k.sample.Rows)
	for i := range c {
		copy(k.centres.Row(i), k.sample.Row(pick))
		k.assign(&k.sample, k.centres.Slice(i, i+1))
		var total float64
		for point, distance := range k.distance {
			closest[point] = min(closest[point], distance)
			total += float64(closest[point])
		}
		left := random.Float64() * total
		for pick = 0; pick+1 < len(closest) && left >= float64(closest[pick]); pick++ {
			left -= float64(closest[pick])
		}
	}
}

// iterate is Lloyd's algorithm. It returns the summed squared distances.
func (k *KMeans) iterate() float64 {
	const rounds, settled = 40, 1e-4
	spread := k.assign(&k.sample, &k.centres)
	for range rounds {
		var sizes [DenseTile]float32
		for _, cluster := range k.nearest {
			sizes[cluster]++
			if sizes[cluster] == 1 {
				clear(k.centres.Row(int(cluster)))
			}
		}
		for point, cluster := range k.nearest {
			AddScaled(1/sizes[cluster], k.sample.Row(point), k.centres.Row(int(cluster)))
		}
		before := spread
		spread = k.assign(&k.sample, &k.centres)
		if spread >= before*(1-settled) {
			break
		}
	}
	return spread
}
