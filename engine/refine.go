package engine

import (
	"slices"

	"github.com/penumbra-graph/penumbra/kernels"
)

// refine carries a rung's clusters back to the vertices, with local moves on
// the way, and leaves the outcome in s.trial.
func (s *seeder) refine(rung int, gamma float64) {
	l, p := s.ladder.levels[rung], &s.trial
	p.labels, p.aside = identity(p.labels, l.count()), 0
	p.copyFrom(&l.groups)
	s.project(rung, gamma, mayFound)
	s.curve = append(s.curve, Score{p.count(), p.length})
}

// refineMerged is refine for the clusters that s.trial has on a rung's nodes. It
// neither empties a cluster nor founds one.
func (s *seeder) refineMerged(rung int, gamma float64) {
	l, p := s.ladder.levels[rung], &s.trial
	s.before = append(s.before[:0], p.labels...)
	s.mover.setVolumes(p.volume)
	s.mover.improveAll(l, p.labels, gamma/s.affinity.total, keepCount)
	s.account(l, p)
	s.project(rung, gamma, keepCount)
}

// land carries s.chosen the rest of the way, if the candidates were compared above the vertices.
func (s *seeder) land() {
	if s.ground = 0; s.chosen.depth > 0 {
		s.keepTrial()
		s.project(s.trial.depth, s.trial.resolution, s.trial.rule)
		s.keepTrial()
	}
}

// project carries s.trial from a rung's nodes down to those of s.ground, and scores it.
func (s *seeder) project(rung int, gamma float64, rule moveRule) {
	p := &s.trial
	p.depth, p.rule = min(rung, s.ground), rule
	s.mover.setVolumes(p.volume)
	for depth := rung - 1; depth >= s.ground; depth-- {
		fine := s.ladder.levels[depth]
		s.before = kernels.Resize(s.before, fine.count())
		s.level = fine
		kernels.ForWith(s.machine, fine.count(), 1<<14, s, func(s *seeder, _ *kernels.Worker, from, to int) {
			fine, p := s.level, &s.trial
			for v := from; v < to; v++ {
				if s.before[v] = nowhere; fine.parent[v] != nowhere {
					s.before[v] = p.labels[fine.parent[v]]
				}
			}
		})
		p.labels = cloneInto(p.labels, s.before)
		if depth == 0 && rule == mayFound {
			rule = mayEmpty // one vertex is no cluster
		}
		if fine.keepsArcs && rule != stay {
			sweeps := maxSweeps
			if depth > 0 && s.affinity.large() {
				sweeps = coarseSweeps
			}
			s.mover.improve(fine, p.labels, gamma/s.affinity.total, rule, sweeps)
			s.account(fine, p)
		}
	}
	p.dropEmpty()
	p.resolution = gamma
	s.score(p)
}

// score weighs the fit by the effective edges, since a few heavy edges say less
// than their share of C.
func (s *seeder) score(p *candidate) {
	p.length, p.inside = s.describer.length(s.machine, s.affinity.model(s.affinity.effectiveEdges), &p.groups)
	p.between = p.betweenDensity(s.affinity.total)
}

// account updates the groups of p for the nodes whose label is not as in s.before.
func (s *seeder) account(l *level, p *candidate) {
	before := s.before
	s.movers = s.movers[:0]
	for v, label := range p.labels {
		if label != before[v] {
			s.movers = append(s.movers, movedNode{node: uint32(v)})
		}
	}
	s.level, s.accounted = l, p
	kernels.ForWith(s.machine, len(s.movers), l.graph.Batch(), s, func(s *seeder, _ *kernels.Worker, from, to int) {
		l, before, p := s.level, s.before, s.accounted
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
		p.add(0, 0, 0)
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

func (p *candidate) dropEmpty() {
	if !slices.Contains(p.size, 0) {
		return
	}
	p.numbers = kernels.Resize(p.numbers, p.count())
	number, kept := p.numbers, 0
	for i, size := range p.size {
		if number[i] = nowhere; size > 0 {
			number[i] = uint32(kept)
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
