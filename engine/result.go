package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// Result is a rough-fuzzy clustering. Clusters are numbered from 0 by the
// falling size of their upper approximations. A vertex without edges is
// unassigned, unless its attributes place it. A Result is safe for concurrent use.
type Result struct {
	*sparse.Memberships

	// Significant is false if the graph is too small or too random to prove any
	// structure. A random graph would then give clusters as good as these.
	Significant bool
	// Continuum says that the clusters are cuts through something smooth, such as the
	// neighbour graph of one cloud of points. Other cuts would be about as good.
	Continuum bool
	// Disconnected counts the clusters whose strongest members are not connected.
	// Only a given number of clusters, or attributes, can join such parts.
	Disconnected int
	// DescriptionLength is the validity index of the seeds: their description length in
	// nats, corrected for a continuum and for overlap. Lower is better, and one cluster
	// has 0. Where attributes took part, it is the plain length of the final clusters,
	// less the attributes' gains.
	DescriptionLength float64
	// Curve is the index for each c that was tried: each of a range, or the outcome
	// of each cycle of the automatic choice.
	Curve []Score
	// Levels are the rungs of the ladder of resolutions, finest first: those that
	// the choice of c needed, or all with Options.AllLevels.
	Levels []Level
	// Attributes says what the attributes contributed; it is nil without them.
	Attributes *AttributeUse
	// Changes says what became of the earlier clusters; it is nil except after Update.
	Changes *Changes

	// Objective is J after each round. It need not fall in every round.
	Objective []float64
	// Converged is false if the rounds ended at Options.MaxRounds.
	Converged bool

	// Similarity says which similarity applied, and gives it for any two vertices.
	Similarity *Similarity
	Kernels    kernels.Level
	Workers    int
	Times      Times

	strength  []float64 // d, in kernel units
	fuzzifier float64
	placer    *placer
	described *sparse.Attributes
	overall   func() []float64 // the share of all vertices in each class
}

func (j *job) newResult() *Result {
	r := &Result{
		Converged: true, Similarity: j.similarity, Kernels: j.machine.Level(), Workers: j.machine.Workers(),
		strength: j.affinity.Strength, fuzzifier: j.opts.Fuzzifier,
	}
	r.describeBy(j.Attributes)
	for _, cycle := range j.seeds.Curve {
		r.Curve = append(r.Curve, Score{cycle.Clusters, cycle.Index})
	}
	r.Levels = make([]Level, len(j.seeds.Levels))
	for i, rung := range j.seeds.Levels {
		r.Levels[i] = Level{rung.Clusters, rung.Resolution, rung.Index}
	}
	return r
}

// AttributeUse says what the attributes contributed to a result.
type AttributeUse struct {
	// Gains are, for each of Attributes.List, the nats that the clusters save in
	// describing it. An attribute with 0 tells no clusters apart and took no part.
	Gains []float64
	// Share is the part of all similarity that came from the attributes, the rest
	// coming from the edges.
	Share float64
}

// Score is the validity index of one number of clusters. Lower is better.
type Score struct {
	Clusters int
	Index    float64
}

// Level is a finer or coarser grouping of the graph. Give its Clusters or its
// Resolution in Options to get one like it.
type Level struct {
	Clusters   int
	Resolution float64
	// DescriptionLength is taken before refinement, so it compares only with
	// that of other levels.
	DescriptionLength float64
}

// Centre is a weighted mean of vertices in the space whose inner product is the
// combined similarity. With d a vertex's summed similarity,
//
//	Weights[k] = u^m / sum over Vertices of u^m d
type Centre struct {
	Vertices []uint32
	Weights  []float64
}

// Centres are the three centres of a cluster: over all its members, over its
// lower approximation (empty if that is), and over its upper approximation.
type Centres struct{ Plain, Lower, Upper Centre }

// Centres computes the centres of a cluster. It panics if there is no such cluster.
func (r *Result) Centres(cluster int) Centres {
	return Centres{
		Plain: r.centre(cluster, r.Members(cluster)),
		Lower: r.centre(cluster, r.Lower(cluster)),
		Upper: r.centre(cluster, r.Upper(cluster)),
	}
}

func (r *Result) centre(cluster int, vertices []uint32) Centre {
	weights := make([]float64, len(vertices))
	var norm float64
	for k, v := range vertices {
		weights[k] = math.Pow(r.Degree(v, cluster), r.fuzzifier)
		norm += weights[k] * r.Strength(v)
	}
	for k := range weights {
		weights[k] /= norm
	}
	return Centre{slices.Clone(vertices), weights}
}

// Central returns up to the given number of a cluster's vertices, those with the
// largest part u^m d in its upper centre first.
func (r *Result) Central(cluster, most int) []uint32 {
	type ranked struct {
		vertex uint32
		part   float64
	}
	upper := r.Upper(cluster)
	ranking := make([]ranked, len(upper))
	for k, v := range upper {
		ranking[k] = ranked{v, math.Pow(r.Degree(v, cluster), r.fuzzifier) * r.Strength(v)}
	}
	slices.SortStableFunc(ranking, func(a, b ranked) int { return cmp.Compare(b.part, a.part) })
	vertices := make([]uint32, min(max(most, 0), len(upper)))
	for k := range vertices {
		vertices[k] = ranking[k].vertex
	}
	return vertices
}

// Strength returns d, the combined similarity summed over the edges of v,
// and what its attributes add.
func (r *Result) Strength(v uint32) float64 { return r.strength[v] / kernels.Unit }
