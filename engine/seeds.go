package engine

import (
	"math"

	"github.com/penumbra-graph/penumbra/kernels"
)

// partition labels each vertex with a cluster, or with nowhere.
type partition struct {
	labels []uint32
	groups
	length float64
	inside float64 // share of C inside clusters
}

func (p *partition) significant() bool { return p.length < -1e-6 }

// seeder finds the partition U0 that the fuzzy rounds start from, and so c.
type seeder struct {
	machine  *kernels.Machine
	opts     *Options
	affinity *affinity

	mover      mover
	aggregator aggregator
	describer  describer

	ladder        ladder
	chosen, trial partition
	candidates    []Candidate
	steps         int

	before []uint32
	movers []movedNode
}

func (s *seeder) find(a *affinity, weightsOnly bool) (*partition, []Candidate) {
	s.affinity, s.candidates, s.steps = a, nil, 0
	s.chosen.length = math.Inf(1)
	if !weightsOnly {
		s.chooseRung()
	}
	if !s.chosen.significant() {
		s.chosen.length = math.Inf(1)
		s.settle(1)
		s.refine(s.ladder.best, 1)
	}
	return &s.chosen, s.candidates
}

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
			s.refine(rung, l.levels[rung].resolution())
		}
	}
}
