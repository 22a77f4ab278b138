package seed

import (
	"slices"

	"github.com/penumbra-graph/penumbra/engine/internal/affinity"
	"github.com/penumbra-graph/penumbra/engine/internal/louvain"
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/engine/internal/rule"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse/lists"
)

// PrepareCounts builds the whole ladder, once for any calls of Count. Those score by C
// alone, which also tells clusters apart that lie in the weights.
func (s *Searcher) PrepareCounts(m *kernels.Machine, g *affinity.Graph, request Request) {
	request.Off = rule.EdgeCounts
	s.start(m, g, request, new(Seeds))
	s.climbFully()
}

// Count writes to out seeds with c clusters. Each
// has minSize vertices; c times that must have edges. It merges down to c from a few
// levels, each a third finer than the last, and keeps the best outcome.
func (s *Searcher) Count(c, minSize int, out *Seeds) {
	const tries = 4
	*out = Seeds{Partition: out.Partition}
	s.ladder.Resalt(kernels.Hash(s.request.Salt + uint64(c)))
	tried, fewest := 0, c
	for depth, level := range slices.Backward(s.ladder.Levels) {
		if tried == tries || !level.HasArcs || level.Count() < fewest || (depth == 0 && tried > 0) {
			continue
		}
		tried, fewest = tried+1, (4*level.Count()+2)/3
		s.merger.Merge(s.machine, level, level.Volume, func(left int, _ float64) bool { return left > c }, &s.trial)
		gamma := s.trial.Mixing(s.graph.Total).FittedResolution()
		s.ladder.Refine(s.machine, s.graph, &s.trial, depth, louvain.Refinement{Rule: louvain.KeepCount, Resolution: gamma, VertexResolution: gamma})
		fillUp(s.machine, s.graph, &s.trial, c, minSize)
		index := s.assess(&s.trial, &s.rival)
		if tried == 1 || index < out.Index {
			out.Partition, s.trial, s.best, s.rival, out.Index = s.trial, out.Partition, s.rival, s.best, index
		}
	}
	s.conclude(out)
	if out.Count() > c {
		louvain.Rehome(&out.Partition, c)
	}
}

// fillUp gives each of the first c clusters minSize vertices. One that has too few
// grows along its edges, and failing that takes any vertex, from clusters that can
// spare them or that come after the first c.
func fillUp(m *kernels.Machine, g *affinity.Graph, p *partition.Partition, c, minSize int) {
	if int(slices.Min(p.Size[:c])) >= minSize {
		return
	}
	var members lists.Lists[uint32]
	lists.ByLabel(&members, p.Labels, c)
	anyVertex := uint32(0)
	for cluster := range uint32(c) {
		m.Poll()
		queue := slices.Clone(members.Of(cluster))
		take := func(v uint32) {
			giver := p.Labels[v]
			if int(p.Size[cluster]) < minSize && giver != partition.Nowhere && (int(giver) >= c || int(p.Size[giver]) > minSize) {
				p.Labels[v], p.Size[giver], p.Size[cluster] = cluster, p.Size[giver]-1, p.Size[cluster]+1
				queue = append(queue, v)
			}
		}
		for head := 0; int(p.Size[cluster]) < minSize; {
			if head == len(queue) {
				take(anyVertex)
				anyVertex++
				continue
			}
			neighbors, _ := g.Row(queue[head])
			for _, neighbor := range neighbors {
				take(neighbor)
			}
			head++
		}
	}
	p.Measure(m, &g.Graph, g.Strength, p.Count())
}

// byDensity finds seeds in which each member's mean similarity to the others is at
// least about the density D: the constant Potts model, with the gain
//
//	C(j,i) - D size_j size_i
//
// That is modularity on a graph whose vertices all have one volume, which self-loops
// can pretend. A vertex that fits no group is left out, and so is a pair, unless nearly
// all of its similarity is inside.
func (s *Searcher) byDensity(out *Seeds) {
	g, linked := s.graph, float64(s.graph.Linked)
	volume, loops := make([]float64, g.Nodes()), make([]float64, g.Nodes())
	for v, strength := range g.Strength {
		if strength > 0 {
			volume[v], loops[v] = kernels.Unit, kernels.Unit-strength
		}
	}
	gamma := s.request.Density * linked
	s.rungs = kernels.Extend(s.rungs, 1)
	s.ladder.Reset(&g.Graph, volume, loops, kernels.Unit*linked, s.request.Salt)
	for s.ladder.Climb(s.machine, gamma) {
		s.announce()
	}
	s.ladder.Top().Singletons(&out.Partition)
	moves := louvain.Refinement{Rule: louvain.MayFound, Resolution: gamma, VertexResolution: gamma}
	s.ladder.Refine(s.machine, g, &out.Partition, len(s.ladder.Levels)-1, moves)
	s.assess(&out.Partition, &s.best)
	s.conclude(out)
	for cluster, size := range out.Size {
		if size < 3 && out.Inner[cluster] < 0.8*out.Volume[cluster] {
			out.Size[cluster] = 0
		}
	}
	out.DropEmpty()
}
