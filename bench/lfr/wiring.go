package lfr

import (
	"context"
	"math"
	"slices"
)

// wire joins stubs at random, inside each cluster and then between clusters.
func (g *generator) wire(ctx context.Context) error {
	var local wiring
	innerScale := (1 - g.WeightMixing) / (1 - g.Mixing)
	for cluster, members := range g.clusters {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, e := range local.connect(g, g.innerDegrees[cluster]) {
			if err := g.add(members[e[0]], members[e[1]], innerScale); err != nil {
				return err
			}
		}
	}

	const passes = 8
	stubs := g.outerStubs
	for range passes {
		g.shuffle(stubs)
		refused := stubs[:0]
		for i := 0; i+1 < len(stubs); i += 2 {
			if i%(1<<16) == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			u, v := stubs[i], stubs[i+1]
			if slices.ContainsFunc(g.labels[u], func(cluster uint32) bool { return slices.Contains(g.labels[v], cluster) }) {
				refused = append(refused, u, v)
			} else if err := g.add(u, v, g.WeightMixing/g.Mixing); err != nil {
				return err
			}
		}
		stubs = refused
	}
	g.outerStubs, g.innerDegrees = nil, nil
	return nil
}

// add weighs an edge so that a vertex's strength grows about as degree^1.5, with
// noise of up to a quarter, and rounds it to three decimals.
func (g *generator) add(u, v uint32, scale float64) error {
	const steps = 1000
	weight := scale * math.Sqrt(math.Sqrt(float64(g.degrees[u])*float64(g.degrees[v]))) * (0.75 + g.random.Float64()/2)
	return g.builder.Add(u, v, max(1, math.Round(weight*steps))/steps)
}

func (g *generator) shuffle(stubs []uint32) {
	g.random.Shuffle(len(stubs), func(i, j int) { stubs[i], stubs[j] = stubs[j], stubs[i] })
}

// wiring builds a simple random graph with given degrees.
type wiring struct {
	stubs     []uint32
	edges     [][2]uint32
	neighbors [][]uint32
}

// connect pairs shuffled stubs. A pair that would be a loop or a repeat trades
// ends with a random earlier edge.
func (w *wiring) connect(g *generator, degrees []uint32) [][2]uint32 {
	w.stubs, w.edges = w.stubs[:0], w.edges[:0]
	w.neighbors = slices.Grow(w.neighbors[:0], len(degrees))[:len(degrees)]
	for v, degree := range degrees {
		w.neighbors[v] = w.neighbors[v][:0]
		for range min(int(degree), len(degrees)-1) {
			w.stubs = append(w.stubs, uint32(v))
		}
	}
	g.shuffle(w.stubs)
	for i := 0; i+1 < len(w.stubs); i += 2 {
		u, v := w.stubs[i], w.stubs[i+1]
		if w.free(u, v) {
			w.edges = append(w.edges, w.link(u, v))
			continue
		}
		const attempts = 40
		for range min(attempts, 2*len(w.edges)) {
			end := g.random.IntN(2 * len(w.edges))
			other := &w.edges[end/2]
			if x, y := other[end%2], other[1-end%2]; w.free(u, x) && w.free(v, y) {
				w.unlink(x, y)
				w.unlink(y, x)
				*other = w.link(u, x)
				w.edges = append(w.edges, w.link(v, y))
				break
			}
		}
	}
	return w.edges
}

func (w *wiring) free(u, v uint32) bool {
	if len(w.neighbors[u]) > len(w.neighbors[v]) {
		u, v = v, u
	}
	return u != v && !slices.Contains(w.neighbors[u], v)
}

func (w *wiring) link(u, v uint32) [2]uint32 {
	w.neighbors[u], w.neighbors[v] = append(w.neighbors[u], v), append(w.neighbors[v], u)
	return [2]uint32{u, v}
}

func (w *wiring) unlink(u, v uint32) {
	row := w.neighbors[u]
	row[slices.Index(row, v)] = row[len(row)-1]
	w.neighbors[u] = row[:len(row)-1]
}
