package engine

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"github.com/penumbra-graph/penumbra/engine/internal/fuzzy"
)

// mergePlan leads from one level of the ladder down to any c of a range.
type mergePlan struct {
	rung  int
	nodes int // that have edges
	steps []mergeStep
	// length is that of the outcome for the c in hand, before refinement.
	length float64
}

// refinedPlans is how many of the best plans are refined for each c.
const refinedPlans = 4

// planMerges builds the whole ladder and the merges from its levels, once for
// all c from fewest to most.
func (s *seeder) planMerges(fewest, most int) {
	s.descendFully()
	s.plans = s.plans[:0]
	for rung, l := range s.ladder.levels {
		nodes := l.count()
		if rung == 0 {
			nodes = s.affinity.linked
		}
		if !l.keepsArcs || nodes < fewest || s.needless(rung, most) {
			continue
		}
		steps := s.merger.plan(s.machine, l, func(v uint32) float64 { return l.volume[v] }, func(left int, _ float64) bool { return left > fewest })
		s.plans = append(s.plans, mergePlan{rung: rung, nodes: nodes, steps: steps})
	}
}

// needless reports whether a rung is that of the vertices themselves, the last
// resort, while the next one has enough nodes for c clusters.
func (s *seeder) needless(rung, c int) bool {
	levels := s.ladder.levels
	return rung == 0 && len(levels) > 1 && levels[1].count() >= c
}

// given returns seeds with c clusters besides those set aside, or nil if it finds
// none whose clusters all have the least size.
func (s *seeder) given(c int) *candidate {
	var usable []mergePlan
	for _, plan := range s.plans {
		if plan.nodes < c || s.needless(plan.rung, c) {
			continue
		}
		plan.steps = plan.steps[:plan.nodes-c]
		s.merger.replay(s.ladder.levels[plan.rung], plan.steps, &s.trial)
		if s.score(&s.trial); s.largeEnough(&s.trial) {
			plan.length = s.trial.length
			usable = append(usable, plan)
		}
	}
	if len(usable) == 0 {
		return nil
	}
	slices.SortStableFunc(usable, func(a, b mergePlan) int { return cmp.Compare(a.length, b.length) })

	s.chosen.length = math.Inf(1)
	for _, plan := range usable[:min(len(usable), refinedPlans)] {
		s.merger.replay(s.ladder.levels[plan.rung], plan.steps, &s.trial)
		s.refineMerged(plan.rung, s.trial.fittedResolution(s.affinity.total))
		if !s.largeEnough(&s.trial) {
			s.merger.replay(s.ladder.levels[plan.rung], plan.steps, &s.trial)
			s.project(plan.rung, 0, stay)
		}
		if s.trial.length < s.chosen.length {
			s.keepTrial()
		}
	}
	s.chosen.verdict = s.judge.verdict(s.affinity, &s.chosen)
	return &s.chosen
}

func (s *seeder) largeEnough(p *candidate) bool {
	return int(slices.Min(p.size[:p.kept()])) >= s.opts.MinSize
}

// fittedResolution is the gamma at which modularity is the likelihood of the
// planted candidate that fits g: the logarithmic mean of the densities inside
// and between clusters, relative to chance (Newman 2016).
func (g *groups) fittedResolution(total float64) float64 {
	chance, inside := g.chanceShare(total), min(g.insideShare(total), 1-minMixing)
	if inside <= chance {
		return 1
	}
	within, between := inside/chance, g.betweenDensity(total)
	return (within - between) / math.Log(within/between)
}

// kept is the number of clusters that are not set aside.
func (p *candidate) kept() int { return p.count() - p.aside }

// rehome replaces those labels that name a cluster that p set aside: it joins the
// lightest of the others or, if it is small beside that, is nowhere.
func (p *candidate) rehome(labels []uint32) {
	const small = 0.1
	if p.aside == 0 {
		return
	}
	kept := p.kept()
	var queue weightQueue
	for cluster, volume := range p.volume[:kept] {
		queue = append(queue, queued{volume, uint32(cluster)})
	}
	heap.Init(&queue)
	least := small * queue[0].weight
	homes := slices.Repeat([]uint32{nowhere}, p.aside)
	for i, volume := range p.volume[kept:] {
		if volume >= least {
			homes[i] = queue[0].cluster
			queue[0].weight += volume
			heap.Fix(&queue, 0)
		}
	}
	for v, label := range labels {
		if label >= uint32(kept) && label < uint32(p.count()) {
			labels[v] = homes[int(label)-kept]
		}
	}
}

// holdCount makes U have exactly the clusters that seeds does not set aside. A
// cluster that the rounds left the strongest of too few vertices gets its seeds back.
func holdCount(t *fuzzy.Table, labels []uint32, kept, minSize int) {
	var spare fuzzy.Row
	for restoring := true; restoring; {
		restoring = false
		leads := make([]int, t.Clusters)
		for v := range uint32(len(labels)) {
			if r := t.Row(v, &spare).All(); len(r) == 1 || (len(r) > 1 && r[0].Degree > r[1].Degree) {
				leads[r[0].Cluster]++
			}
		}
		for v, label := range labels {
			if label < uint32(kept) && leads[label] < max(minSize, 1) && (t.Strongest(uint32(v)) != label || len(t.Row(uint32(v), &spare).All()) > 1) {
				t.Assign(uint32(v), label)
				restoring = true
			}
		}
	}
}
