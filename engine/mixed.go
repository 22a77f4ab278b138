package engine

import (
	"math"
	"slices"

	"github.com/penumbra-graph/penumbra/kernels"
)

// mixRungs tries a partition that takes each cluster from the rung that suits
// it, since one resolution rarely fits large and small clusters alike. The rungs
// form a tree, and near the best rung the description length is a sum over
// clusters, so one pass up finds the best cut and one pass down labels it.
func (s *seeder) mixRungs() {
	levels, best := s.ladder.levels, s.ladder.levels[s.ladder.best]
	s.worth = s.affinity.clusterWorth(best)
	for depth := 1; depth < len(levels); depth++ {
		l, finer := levels[depth], levels[depth-1]
		l.worth, l.whole = kernels.Zeroed(l.worth, l.count()), kernels.Resize(l.whole, l.count())
		if depth > 1 { // single vertices have no worth
			for v, parent := range finer.parent {
				l.worth[parent] += finer.worth[v]
			}
		}
		s.level = l
		kernels.ForWith(s.machine, l.count(), 1024, s, func(s *seeder, _ *kernels.Worker, from, to int) {
			l, first := s.level, s.level == s.ladder.levels[1]
			for i := from; i < to; i++ {
				own := s.worth(float64(l.size[i]), l.volume[i], l.inner[i])
				if l.whole[i] = first || own >= l.worth[i]-1e-6; l.whole[i] {
					l.worth[i] = own
				}
			}
		})
	}

	p := &s.trial
	s.labelCut()
	if p.count() == 1 || slices.Equal(p.volume, best.volume) {
		return
	}
	// Refinement costs a pass over the vertices, and does not put a cut ahead that starts level.
	const leastLead = 1.0005
	if length, _ := s.describer.length(s.machine, s.affinity.model(s.affinity.edges()), &p.groups); s.affinity.large() && length > best.length*leastLead {
		return
	}
	p.aside = 0
	s.project(1, best.resolution(), mayEmpty)
	s.curve = append(s.curve, Score{p.count(), p.length})
	if p.length < s.chosen.length {
		s.keepTrial()
	}
}

// labelCut leaves in s.trial, on the first rung's nodes, the coarsest nodes that are whole.
func (s *seeder) labelCut() {
	levels, p := s.ladder.levels, &s.trial
	p.reset(0)
	for depth := len(levels) - 1; depth >= 1; depth-- {
		l := levels[depth]
		s.before, p.labels = p.labels, kernels.Resize(s.before, l.count())
		for i := range p.labels {
			if p.labels[i] = nowhere; depth < len(levels)-1 {
				p.labels[i] = s.before[l.parent[i]]
			}
			if p.labels[i] == nowhere && l.whole[i] {
				p.labels[i] = uint32(p.count())
				p.add(l.volume[i], l.inner[i], l.size[i])
			}
		}
	}
}

// clusterWorth returns how many nats one cluster saves, with the terms that all
// clusters share linearised at the level g, and with half the handicap of coarseness.
func (a *similarities) clusterWorth(g *level) func(size, volume, inner float64) float64 {
	model, c := a.model(a.edges()), float64(g.count())
	inside, between := g.insideShare(a.total), g.betweenDensity(a.total)
	perInner := model.edges * (math.Log(between) + 1) / a.total
	price := math.Log(max(model.vertices-c, 1)/c) + math.Log(model.edges*inside/c+1)
	price += min(g.length, 0) / c * handicap / 2
	return func(size, volume, inner float64) float64 {
		own := model.cluster(size, volume, inner)
		return own[0] - perInner*inner + model.edges*between*own[2] - price
	}
}
