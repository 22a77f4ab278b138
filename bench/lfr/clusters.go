package lfr

import (
	"math"
	"slices"
)

func (g *generator) overlapping() int { return int(math.Round(g.Overlap * float64(g.Vertices))) }

// drawSizes returns falling cluster sizes that sum to the number of memberships.
func (g *generator) drawSizes() (sizes []int) {
	left := g.Vertices + g.overlapping()*(g.Memberships-1)
	spread := float64(g.MaxCluster+1) / float64(g.MinCluster)
	for left >= g.MinCluster {
		size := min(int(float64(g.MinCluster)*math.Pow(spread, g.random.Float64())), g.MaxCluster, left)
		sizes, left = append(sizes, size), left-size
	}
	for i := range sizes {
		extra := min(left, g.MaxCluster-sizes[i])
		sizes[i], left = sizes[i]+extra, left-extra
	}
	if left > 0 { // no sizes within the bounds have that sum
		sizes = append(sizes, left)
	}
	slices.Sort(sizes)
	slices.Reverse(sizes)
	return sizes
}

// seatVertices gives each membership a random free seat in a cluster that is
// large enough for its edges. The most demanding choose first.
func (g *generator) seatVertices(sizes []int) {
	byInnerDegree := g.splitDegrees()
	g.clusters, g.innerDegrees = make([][]uint32, len(sizes)), make([][]uint32, len(sizes))
	var free []uint32 // a cluster's number for each of its seats
	opened := 0
	for inner, vertices := range slices.Backward(byInnerDegree) {
		for _, v := range vertices {
			for opened < len(sizes) && (sizes[opened] > inner || len(free) == 0) {
				g.clusters[opened], g.innerDegrees[opened] = make([]uint32, 0, sizes[opened]), make([]uint32, 0, sizes[opened])
				free = append(free, slices.Repeat([]uint32{uint32(opened)}, sizes[opened])...)
				opened++
			}
			const attempts = 50
			for range attempts {
				seat := g.random.IntN(len(free))
				cluster := free[seat]
				if slices.Contains(g.labels[v], cluster) {
					continue
				}
				free[seat] = free[len(free)-1]
				free = free[:len(free)-1]
				g.labels[v] = append(g.labels[v], cluster)
				g.clusters[cluster] = append(g.clusters[cluster], v)
				g.innerDegrees[cluster] = append(g.innerDegrees[cluster], uint32(inner))
				break
			}
		}
	}
}

// splitDegrees shares each vertex's edges between the outside and its
// memberships, and lists the memberships' vertices by their number of edges.
func (g *generator) splitDegrees() (byInnerDegree [][]uint32) {
	byInnerDegree = make([][]uint32, g.MaxDegree+2)
	g.labels = make([][]uint32, g.Vertices)
	overlapping := g.overlapping()
	room := make([]uint32, g.Vertices+overlapping*(g.Memberships-1))
	for v, degree := range g.degrees {
		memberships := 1
		if g.random.IntN(g.Vertices-v) < overlapping {
			memberships, overlapping = g.Memberships, overlapping-1
		}
		g.labels[v], room = room[:0:memberships], room[memberships:]
		outer := min(g.round(g.Mixing*float64(degree)), max(degree, 1)-1)
		for range outer {
			g.outerStubs = append(g.outerStubs, uint32(v))
		}
		for i := range memberships {
			inner := (int(degree-outer) + i) / memberships
			byInnerDegree[inner] = append(byInnerDegree[inner], uint32(v))
		}
	}
	return byInnerDegree
}
