package attribute

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/penumbra-graph/penumbra/engine/internal/affinity"
	"github.com/penumbra-graph/penumbra/engine/internal/arrays"
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// MaxMeans is the most clusters that k-means is tried with; it costs n times c.
const MaxMeans = kernels.DenseTile

// sampledRows are enough to fit that many centres.
const sampledRows = 4096

// farHops is how far the attributes are averaged along the edges. On a denser
// graph, fewer hops reach as many vertices.
func (k *means) farHops() int {
	return int(min(max(24*float64(k.edges.Linked)/max(k.edges.Edges(), 1), 3), 12))
}

// means proposes seeds by k-means on embeddings of the attributes.
type means struct {
	embedder
	attributes *sparse.Attributes
	seed       uint64
	projected  kernels.Dense
	embeddings map[int]*kernels.Dense // by hops

	sample, centres, best kernels.Dense
	nearest               []uint32
	distance              []float32
}

func (k *means) reset(m *kernels.Machine, edges *affinity.Graph, attributes *sparse.Attributes, seed uint64) {
	k.machine, k.edges, k.attributes, k.seed = m, edges, attributes, seed
	k.byVertex, k.embeddings = nil, map[int]*kernels.Dense{}
}

func (k *means) embedding(hops int) *kernels.Dense {
	if k.byVertex == nil {
		var columns int
		k.byVertex, columns = featuresOf(k.attributes, k.edges.Nodes())
		k.byIndex = transposed(k.byVertex, max(columns, 1))
		k.project(rand.New(rand.NewPCG(k.seed, 0)), &k.projected)
	}
	if k.embeddings[hops] == nil {
		k.embeddings[hops] = new(kernels.Dense)
		k.smooth(&k.projected, hops, k.embeddings[hops])
	}
	return k.embeddings[hops]
}

// cluster returns labels from the best of several runs on a sample. A vertex with
// neither edges nor attributes is nowhere.
func (k *means) cluster(labels []uint32, hops, c, restarts int) []uint32 {
	points, random := k.embedding(hops), rand.New(rand.NewPCG(k.seed, uint64(c)))
	k.sample.Reset(min(points.Rows, sampledRows), points.Columns)
	for i := range k.sample.Rows {
		copy(k.sample.Row(i), points.Row(arrays.SampleIndex(i, points.Rows, sampledRows)))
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
	labels = append(labels[:0], k.nearest...)
	for v := range labels {
		if k.edges.Strength[v] == 0 && len(k.attributes.Of(uint32(v))) == 0 {
			labels[v] = partition.Nowhere
		}
	}
	return labels
}

func (k *means) assign(points, centres *kernels.Dense) (spread float64) {
	k.nearest, k.distance = kernels.Resize(k.nearest, points.Rows), kernels.Resize(k.distance, points.Rows)
	k.machine.For(points.Rows, kernels.DenseTile, func(w *kernels.Worker, from, to int) {
		w.Nearest(points.Slice(from, to), centres, k.nearest[from:to], k.distance[from:to])
	})
	for _, distance := range k.distance {
		spread += float64(distance)
	}
	return spread
}

// spreadCentres is k-means++: each next centre is drawn by its squared distance
// from the earlier ones.
func (k *means) spreadCentres(c int, random *rand.Rand) {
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
func (k *means) iterate() float64 {
	const rounds, settled = 40, 1e-4
	spread := k.assign(&k.sample, &k.centres)
	for range rounds {
		var sizes [MaxMeans]float32
		for _, cluster := range k.nearest {
			sizes[cluster]++
			if sizes[cluster] == 1 {
				clear(k.centres.Row(int(cluster)))
			}
		}
		for point, cluster := range k.nearest {
			kernels.AddScaled(1/sizes[cluster], k.sample.Row(point), k.centres.Row(int(cluster)))
		}
		before := spread
		spread = k.assign(&k.sample, &k.centres)
		if spread >= before*(1-settled) {
			break
		}
	}
	return spread
}
