package engine

import (
	"math"

	"github.com/penumbra-graph/penumbra/kernels"
)

// partition labels each vertex with a cluster, or with nowhere.
type partition struct {
	labels []uint32
	groups
	length  float64
	verdict verdict
	inside  float64 // share of C inside clusters
}

// seeder finds the partition U0 that the fuzzy rounds start from, and so c.
type seeder struct {
	machine  *kernels.Machine
	opts     *Options
	affinity *affinity

	mover      mover
	aggregator aggregator
	describer  describer
	judge      judge

	ladder        ladder
	chosen, trial partition
	candidates    []Candidate
	steps         int

	before []uint32
	movers []movedNode
}

func (s *seeder) find(a *affinity, weightsOnly bool) (*partition, []Candidate) {
	s.affinity, s.candidates, s.steps = a, nil, 0
	s.chosen.length, s.chosen.verdict = math.Inf(1), verdict{}
	if !weightsOnly {
		s.chooseRung()
		if s.ladder.best > 0 {
			s.chosen.verdict = s.judge.verdict(a, &s.chosen, false)
		}
	}
	if s.chosen.verdict.convincing() {
		return &s.chosen, s.candidates
	}
	// The ladder may have stopped while it was cutting up something random, as
	// the index can rise for many rungs before the pieces join.
	for _, gamma := range [...]float64{1, 0.5} {
		s.settle(gamma)
		s.refine(s.ladder.best, gamma)
		s.trial.verdict = s.judge.verdict(a, &s.trial, false)
		unproven := s.chosen.length >= 0 && s.chosen.verdict.length >= 0
		if (gamma == 1 && unproven) || s.trial.verdict.length < min(0, s.chosen.verdict.length) {
			s.keepTrial()
		}
		if s.chosen.verdict.convincing() && weightsOnly {
			break
		}
	}
	return &s.chosen, s.candidates
}

func (s *seeder) keepTrial() { s.chosen, s.trial = s.trial, s.chosen }

func (s *seeder) chooseRung() {
	n := float64(s.affinity.linked)
	usual := max(4, math.Sqrt(n)/2)
	// At this resolution a cluster can still hold several times the mean degree.
	const headroom = 12
	first := max(usual, n/(headroom*2*s.affinity.edges()/n))
	s.descend(first, usual)
	s.refineAroundBest()
	if s.ladder.best == 1 && first < 4*usual {
		s.descend(4*first, math.Inf(1))
		s.refineAroundBest()
	}
}

// refineAroundBest refines the best rung, and each neighbour that is not clearly behind.
func (s *seeder) refineAroundBest() {
	const clearLead = 0.02
	l := &s.ladder
	if l.best == 0 {
		return
	}
	best := l.levels[l.best].length
	for _, rung := range [...]int{l.best, l.best - 1, l.best + 1} {
		if rung == 0 || rung == len(l.levels) || l.levels[rung].count() == 1 {
			continue
		}
		if best > 0 || l.levels[rung].length <= best*(1-clearLead) {
			if s.refine(rung, l.levels[rung].resolution()); s.trial.length < s.chosen.length {
				s.keepTrial()
			}
		}
	}
}
