// Package sketch draws small graphs with a known shape, for tests and benchmarks.
package sketch

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/penumbra-graph/penumbra/sparse"
)

// Sketch is a graph in the making.
type Sketch []sparse.Edge

// Seeded returns a source of random numbers that repeats.
func Seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

// Of returns the edges of g.
func Of(g *sparse.Graph) (s Sketch) {
	for u := range uint32(g.Vertices()) {
		for _, v := range g.Neighbors(u) {
			if u < v {
				s = s.Edge(int(u), int(v), g.Weight(u, v))
			}
		}
	}
	return s
}

// Graph builds the graph. It panics on a weight that no graph can have.
func (s Sketch) Graph() *sparse.Graph {
	g, err := sparse.FromEdges(0, s)
	if err != nil {
		panic(err)
	}
	return g
}

// Edge adds one edge.
func (s Sketch) Edge(u, v int, weight float64) Sketch {
	return append(s, sparse.Edge{U: uint32(u), V: uint32(v), Weight: weight})
}

// Clique joins each pair of size vertices from first on.
func (s Sketch) Clique(first, size int) Sketch { return s.Block(Seeded(0), first, size, 1) }

// Block joins each pair of size vertices from first on with the given probability.
func (s Sketch) Block(random *rand.Rand, first, size int, probability float64) Sketch {
	for u := first; u < first+size; u++ {
		for v := u + 1; v < first+size; v++ {
			if random.Float64() < probability {
				s = s.Edge(u, v, 1)
			}
		}
	}
	return s
}

// Weighed returns the same edges with other weights.
func (s Sketch) Weighed(weight func(e sparse.Edge) float64) Sketch {
	out := make(Sketch, len(s))
	for i, e := range s {
		out[i] = sparse.Edge{U: e.U, V: e.V, Weight: weight(e)}
	}
	return out
}

// Lognormal returns the same edges with random weights.
func (s Sketch) Lognormal(random *rand.Rand, sigma float64) Sketch {
	return s.Weighed(func(sparse.Edge) float64 { return math.Exp(sigma * random.NormFloat64()) })
}

// RingOfCliques joins each clique to the next by one edge.
func RingOfCliques(cliques, size int) (s Sketch) {
	for i := range cliques {
		s = s.Clique(i*size, size).Edge(i*size, ((i+1)*size+1)%(cliques*size), 1)
	}
	return s
}

// Star joins vertex 0 to each leaf.
func Star(leaves int) (s Sketch) {
	for leaf := range leaves {
		s = s.Edge(0, leaf+1, 1)
	}
	return s
}

// GiantWithCliques hangs 50 cliques, by one edge each, on a random graph of the first 1000 vertices.
func GiantWithCliques(density float64, size int) Sketch {
	s := Sketch{}.Block(Seeded(size), 0, 1000, density)
	for i := range 50 {
		s = s.Clique(1000+i*size, size).Edge(1000+i*size, 20*i, 1)
	}
	return s
}

// WeightedGroups is a random graph in which only the weights tell four groups of 50 apart.
func WeightedGroups(density float64) Sketch {
	return Sketch{}.Block(Seeded(1), 0, 200, density).Weighed(func(e sparse.Edge) float64 {
		if e.U/50 == e.V/50 {
			return 10
		}
		return 1
	})
}

// Points are rows of coordinates.
type Points [][]float64

// Blobs draws n points with unit variance. Point v lies around centre v%blobs, and
// neighbouring centres are about gap apart on a circle.
func Blobs(random *rand.Rand, n, dimensions, blobs int, gap float64) Points {
	points, radius := make(Points, n), gap*float64(blobs)/(2*math.Pi)
	for v := range points {
		for range dimensions {
			points[v] = append(points[v], random.NormFloat64())
		}
		sin, cos := math.Sincos(2 * math.Pi * float64(v%blobs) / float64(blobs))
		points[v][0], points[v][1] = points[v][0]+radius*cos, points[v][1]+radius*sin
	}
	return points
}

// NearestNeighbours joins each point to its k nearest; a mutual pair has the weight 2.
func (p Points) NearestNeighbours(k int) (s Sketch) {
	distance, order := make([]float64, len(p)), make([]int, len(p))
	for u := range p {
		for v := range p {
			distance[v], order[v] = floats.Distance(p[u], p[v], 2), v
		}
		slices.SortFunc(order, func(a, b int) int { return cmp.Compare(distance[a], distance[b]) })
		for _, v := range order[1 : k+1] {
			s = s.Edge(u, v, 1)
		}
	}
	return s
}

// Kernel joins all points, with the weight exp(-(distance / width)^2 / 2).
func (p Points) Kernel(width float64) Sketch {
	return Sketch{}.Clique(0, len(p)).Weighed(func(e sparse.Edge) float64 {
		return math.Exp(-math.Pow(floats.Distance(p[e.U], p[e.V], 2)/width, 2) / 2)
	})
}
