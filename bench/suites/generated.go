package suites

import (
	"context"
	"fmt"
	"math"

	"github.com/penumbra-graph/penumbra/bench/lfr"
	"github.com/penumbra-graph/penumbra/bench/sketch"
	"github.com/penumbra-graph/penumbra/sparse"
)

// Planted returns the generated graph that differs from lfr.Defaults by a change.
func Planted(change func(*lfr.Params)) (*Case, error) {
	p := lfr.Defaults()
	change(&p)
	planted, err := lfr.Generate(context.Background(), p)
	if err != nil {
		return nil, err
	}
	name := fmt.Sprintf("%d vertices of degree %v, clusters of %d to %d, mixing %v, %.0f%% overlap", p.Vertices, p.Degree, p.MinCluster, p.MaxCluster, p.Mixing, 100*p.Overlap)
	return &Case{Name: name, Graph: planted.Graph, Classes: planted.Clusters, Vertices: p.Vertices}, nil
}

func plantedAll(changes ...func(*lfr.Params)) (cases []*Case, err error) {
	cases = make([]*Case, len(changes))
	for i, change := range changes {
		if cases[i], err = Planted(change); err != nil {
			return nil, err
		}
	}
	return cases, nil
}

// Sparse returns planted graphs that are sparse and about half mixed.
func Sparse() ([]*Case, error) {
	mixed := func(degree, mixing float64, smallest, largest int) func(*lfr.Params) {
		return func(p *lfr.Params) {
			p.Degree, p.MaxDegree, p.Mixing, p.WeightMixing = degree, int(2.5*degree), mixing, mixing
			p.MinCluster, p.MaxCluster, p.Overlap, p.Seed = smallest, largest, 0, 7
		}
	}
	return plantedAll(mixed(6, 0.45, 20, 100), mixed(7, 0.5, 20, 100), mixed(8, 0.5, 20, 100), mixed(10, 0.5, 50, 500), mixed(10, 0.6, 20, 100))
}

// SmallOverlapping returns planted graphs with small clusters and a third or more of the vertices shared.
func SmallOverlapping() ([]*Case, error) {
	shared := func(degree, mixing, overlap float64, memberships int) func(*lfr.Params) {
		return func(p *lfr.Params) {
			p.Degree, p.MaxDegree, p.Mixing, p.WeightMixing = degree, int(2.5*degree), mixing, mixing
			p.MinCluster, p.MaxCluster, p.Overlap, p.Memberships, p.Seed = 10, 30, overlap, memberships, 7
		}
	}
	return plantedAll(shared(20, 0.3, 0.35, 2), shared(20, 0.2, 0.5, 2), shared(12, 0.2, 0.4, 2), shared(16, 0.1, 0.35, 3))
}

// Drawn returns the case of a sketch whose vertices each lie in one group.
func Drawn(name string, s sketch.Sketch, group func(v int) int) *Case {
	c := &Case{Name: name, Graph: s.Graph()}
	c.Vertices = c.Graph.Vertices()
	for v := range c.Vertices {
		for len(c.Classes) <= group(v) {
			c.Classes = append(c.Classes, nil)
		}
		c.Classes[group(v)] = append(c.Classes[group(v)], uint32(v))
	}
	return c
}

// Shapes returns graphs whose clusters mislead a simple rule.
func Shapes() ([]*Case, error) {
	inRuns := func(size int) func(int) int { return func(v int) int { return v / size } }
	inTurn := func(groups int) func(int) int { return func(v int) int { return v % groups } }
	faint := sketch.Sketch{}.Clique(0, 90).Weighed(func(sparse.Edge) float64 { return 1e-9 })
	halves := sketch.Sketch{}.Block(sketch.Seeded(1), 0, 200, 0.1).Block(sketch.Seeded(2), 200, 200, 0.1).Block(sketch.Seeded(3), 0, 400, 0.02)
	noisy := sketch.RingOfCliques(40, 8).Block(sketch.Seeded(1), 0, 320, 0.01).Weighed(func(e sparse.Edge) float64 {
		return math.Exp(2 * sketch.Seeded(int(1000*e.U+e.V)).NormFloat64())
	})
	return []*Case{
		Drawn("ring of triangles", sketch.RingOfCliques(30, 3), inRuns(3)),
		Drawn("triangles among faint edges", append(sketch.RingOfCliques(30, 3), faint...), inRuns(3)),
		Drawn("cliques with wild weights", noisy, inRuns(8)),
		Drawn("one huge weight", sketch.WeightedGroups(1).Edge(0, 50, 1e9), inRuns(50)),
		Drawn("giant with cliques", sketch.GiantWithCliques(0.02, 4), func(v int) int { return max(0, v-1000+4) / 4 }),
		Drawn("neighbours in a plane", sketch.Blobs(sketch.Seeded(1), 900, 2, 6, 7.5).NearestNeighbours(15), inTurn(6)),
		Drawn("neighbours in touching blobs", sketch.Blobs(sketch.Seeded(1), 400, 5, 8, 3).NearestNeighbours(20), inTurn(8)),
		Drawn("wide kernel", sketch.Blobs(sketch.Seeded(1), 400, 2, 8, 4).Kernel(4), inTurn(8)),
		Drawn("noisy weights", halves.Lognormal(sketch.Seeded(1), 1), inRuns(200)),
	}, nil
}
