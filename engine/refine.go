package engine

import (
	"slices"

	"github.com/penumbra-graph/penumbra/kernels"
)

// refine carries a rung's clusters back to the vertices, with local moves on
// the way, and leaves the outcome in s.trial.
func (s *seeder) refine(rung int, gamma float64) {
	levels, p := s.ladder.levels, &s.trial
	p.labels = identity(p.labels, levels[rung].count())
	p.copyFrom(&levels[rung].groups)
	s.mover.setVolumes(p.volume)
	for depth := rung - 1; depth >= 0; depth-- {
		fine := levels[depth]
		s.before = kernels.Resize(s.before, fine.count())
		s.machine.For(fine.count(), 1<<14, func(_ *kernels.Worker, from, to int) {
			for v := from; v < to; v++ {
				if s.before[v] = nowhere; fine.parent[v] != nowhere {
					s.before[v] = p.labels[fine.parent[v]]
				}
			}
		})
		p.labels = append(p.labels[:0], s.before...)
		if fine.keepsArcs {
			s.mover.improve(fine, p.labels, gamma/s.affinity.total, depth > 0)
			s.account(fine, s.before, p)
		}
	}
	s.dropEmpty(p)

	// The fit counts for the effective edges only, or skewed weights would make
	// a random graph significant.
	p.length, p.inside = s.describer.length(s.machine, s.affinity.model(s.affinity.effectiveEdges), &p.groups)
	s.candidates = append(s.candidates, Candidate{p.count(), gamma, p.length, true})
}

// account updates the groups of p for the nodes whose label is not as before.
func (s *seeder) account(l *level, before []uint32, p *partition) {
	s.movers = s.movers[:0]
	for v, label := range p.labels {
		if label != before[v] {
			s.movers = append(s.movers, movedNode{node: uint32(v)})
		}
	}
	s.machine.For(len(s.movers), l.graph.Batch(), func(_ *kernels.Worker, from, to int) {
		for i := from; i < to; i++ {
			v := s.movers[i].node
			neighbors, weights := l.graph.Row(v)
			var lost, gained int64
			for k, u := range neighbors {
				// A neighbour that moved too counts its own arc.
				weight := int64(weights[k]) << indicator(p.labels[u] == before[u])
				lost += weight & -int64(indicator(before[u] == before[v]))
				gained += weight & -int64(indicator(p.labels[u] == p.labels[v]))
			}
			s.movers[i].lost, s.movers[i].gained = float64(lost), float64(gained)
		}
	})
	for p.count() < len(s.mover.volume) {
		p.volume, p.inner, p.size = append(p.volume, 0), append(p.inner, 0), append(p.size, 0)
	}
	for _, m := range s.movers {
		from, to, inner := before[m.node], p.labels[m.node], l.innerOf(int(m.node))
		p.inner[from] -= m.lost + inner
		p.inner[to] += m.gained + inner
		p.size[from] -= l.sizeOf(m.node)
		p.size[to] += l.sizeOf(m.node)
	}
	copy(p.volume, s.mover.volume)
}

type movedNode struct {
	node         uint32
	lost, gained float64
}

func (s *seeder) dropEmpty(p *partition) {
	if !slices.Contains(p.size, 0) {
		return
	}
	number, kept := kernels.Resize(s.before, p.count()), 0
	for i, size := range p.size {
		if number[i] = uint32(kept); size > 0 {
			p.volume[kept], p.inner[kept], p.size[kept] = p.volume[i], p.inner[i], size
			kept++
		}
	}
	p.resize(kept)
	for v, label := range p.labels {
		if label != nowhere {
			p.labels[v] = number[label]
		}
	}
}
