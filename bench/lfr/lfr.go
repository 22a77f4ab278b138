// Package lfr generates weighted graphs with planted, overlapping clusters, in
// the style of the benchmark of Lancichinetti and Fortunato (2009). Degrees and
// cluster sizes follow power laws with the exponents 2 and 1. It is not their
// program, and its graphs differ from that one's.
package lfr

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/penumbra-graph/penumbra/sparse"
)

// MaxEdges is the most edges that can be asked for. The peak is about 50 bytes each.
const MaxEdges = 100_000_000

// Params describe a graph. Start from Defaults.
type Params struct {
	Vertices int
	// Degree is the mean degree.
	Degree    float64
	MaxDegree int
	// MinCluster and MaxCluster bound the sizes of clusters.
	MinCluster, MaxCluster int
	// Mixing is the share of a vertex's edges that leave its clusters, and
	// WeightMixing the share of its weight.
	Mixing, WeightMixing float64
	// Overlap is the share of vertices that are in Memberships clusters, not in one.
	Overlap     float64
	Memberships int
	Seed        uint64
}

// Defaults returns the parameters of a clearly clustered graph of about 50,000 edges.
func Defaults() Params {
	return Params{
		Vertices: 5000, Degree: 20, MaxDegree: 50, MinCluster: 20, MaxCluster: 100,
		Mixing: 0.3, WeightMixing: 0.3, Overlap: 0.1, Memberships: 2,
	}
}

// Validate returns why no graph can be made from p, or nil.
func (p Params) Validate() error {
	share := func(x float64) bool { return x >= 0 && x <= 1 }
	switch {
	case p.Vertices < 2 || p.Vertices > MaxEdges:
		return fmt.Errorf("the number of vertices is %d, but must be from 2 to %d", p.Vertices, MaxEdges)
	case !(p.Degree >= 1 && p.Degree <= float64(p.MaxDegree)):
		return fmt.Errorf("the mean degree is %v, but must be from 1 to the largest degree, %d", p.Degree, p.MaxDegree)
	case p.MaxDegree >= p.Vertices:
		return fmt.Errorf("the largest degree is %d, but must be below the number of vertices, %d", p.MaxDegree, p.Vertices)
	case p.Degree < meanDegree(1, float64(p.MaxDegree)):
		return fmt.Errorf("a mean degree of %v is too low for a largest degree of %d: it must be at least %.1f",
			p.Degree, p.MaxDegree, math.Ceil(10*meanDegree(1, float64(p.MaxDegree)))/10)
	case float64(p.Vertices)*p.Degree/2 > MaxEdges:
		return fmt.Errorf("%d vertices of mean degree %v are over the limit of %d edges", p.Vertices, p.Degree, MaxEdges)
	case p.MinCluster < 2 || p.MinCluster > p.MaxCluster || p.MaxCluster > p.Vertices:
		return fmt.Errorf("cluster sizes are %d to %d, but must rise within 2 to the number of vertices, %d", p.MinCluster, p.MaxCluster, p.Vertices)
	case !share(p.Mixing) || p.Mixing == 1:
		return fmt.Errorf("the mixing is %v, but must be at least 0 and below 1", p.Mixing)
	case !share(p.WeightMixing) || p.WeightMixing == 1 || (p.WeightMixing == 0 && p.Mixing > 0):
		return fmt.Errorf("the weight mixing is %v, but must be below 1, and above 0 if any edges leave clusters", p.WeightMixing)
	case !share(p.Overlap):
		return fmt.Errorf("the overlap is %v, but must be from 0 to 1", p.Overlap)
	case p.Overlap > 0 && (p.Memberships < 2 || float64(p.Memberships) > p.Degree):
		return fmt.Errorf("an overlapping vertex has %d memberships, but must have from 2 to the mean degree, %v", p.Memberships, p.Degree)
	case p.Degree*(1-p.Mixing) >= float64(p.MaxCluster):
		return fmt.Errorf("clusters of at most %d vertices cannot hold %.3g edges of each member", p.MaxCluster, p.Degree*(1-p.Mixing))
	}
	return nil
}

// Planted is a graph and its truth.
type Planted struct {
	Graph *sparse.Graph
	// Labels are the clusters of each vertex, and Clusters the vertices of each
	// cluster. Vertex numbers say nothing about clusters.
	Labels, Clusters [][]uint32
}

// Generate returns the graph that p describes; the same p gives the same graph.
// The few edges that cannot be wired without a repeat are left out.
func Generate(ctx context.Context, p Params) (*Planted, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	g := &generator{Params: p, random: rand.New(rand.NewPCG(p.Seed, 0x6c6672))}
	if err := g.builder.EnsureVertices(p.Vertices); err != nil {
		return nil, err
	}
	g.drawDegrees()
	g.seatVertices(g.drawSizes())
	if err := g.wire(ctx); err != nil {
		return nil, err
	}
	graph, _, err := g.builder.Build(ctx)
	if err != nil {
		return nil, err
	}
	return &Planted{Graph: graph, Labels: g.labels, Clusters: g.clusters}, nil
}

type generator struct {
	Params
	random  *rand.Rand
	builder sparse.Builder

	degrees          []uint32
	labels, clusters [][]uint32
	// innerDegrees parallels clusters: each member's edges inside that cluster.
	innerDegrees [][]uint32
	outerStubs   []uint32
}

// meanDegree is the mean of the density k^-2 between low and high.
func meanDegree(low, high float64) float64 {
	if low >= high {
		return high
	}
	return math.Log(high/low) / (1/low - 1/high)
}

func (g *generator) drawDegrees() {
	most := float64(g.MaxDegree)
	low, high := 1.0, most
	for range 60 {
		if middle := (low + high) / 2; meanDegree(middle, most) < g.Degree {
			low = middle
		} else {
			high = middle
		}
	}
	g.degrees = make([]uint32, g.Vertices)
	for v := range g.degrees {
		g.degrees[v] = g.round(1 / (1/low - g.random.Float64()*(1/low-1/most)))
	}
}

// round rounds at random, so that the mean is kept.
func (g *generator) round(x float64) uint32 { return uint32(x + g.random.Float64()) }
