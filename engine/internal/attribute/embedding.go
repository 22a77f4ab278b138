package attribute

import (
	"math"
	"math/rand/v2"

	"github.com/penumbra-graph/penumbra/engine/internal/affinity"
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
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
	e.basis.Orthonormalize(e.machine)
	if columns > dimensions { // otherwise the basis spans them all already
		for range iterations {
			multiply(e.machine, e.byVertex, &e.basis, out)
			out.SubtractMean()
			multiply(e.machine, e.byIndex, out, &e.basis)
			e.basis.Orthonormalize(e.machine)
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
				kernels.Scale(row, 1/sum)
				kernels.AddScaled(1, row, out.Row(v))
			}
		})
		e.step, e.next = e.next, e.step
	}

	out.SubtractMean()
	if out.Columns <= 8 {
		return
	}
	// In many dimensions a row's length says more of how far it was averaged than
	// of its cluster, so only its square root is kept.
	for v := range out.Rows {
		if squares := float64(kernels.Dot(out.Row(v), out.Row(v))); squares > 0 {
			kernels.Scale(out.Row(v), float32(1/math.Sqrt(math.Sqrt(squares))))
		}
	}
}

// MaxMeans is the most clusters that k-means is tried with; it costs n times c.
const MaxMeans = kernels.DenseTile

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
	kMeans     kernels.KMeans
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
	labels = kernels.Clone(labels, k.kMeans.Cluster(k.machine, points, c, restarts, random))
	for v := range labels {
		if k.edges.Strength[v] == 0 && len(k.attributes.Of(uint32(v))) == 0 {
			labels[v] = partition.Nowhere
		}
	}
	return labels
}
