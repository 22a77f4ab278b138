package engine

import (
	"math"

	"github.com/penumbra-graph/penumbra/engine/internal/track"
	"github.com/penumbra-graph/penumbra/kernels"
)

// candidate labels each vertex with a cluster, or with nowhere.
type candidate struct {
	labels []uint32
	groups
	length     float64
	resolution float64
	verdict    verdict
	// aside counts the last clusters, whole components that a given c had no room for.
	aside   int
	inside  float64  // share of C inside clusters
	between float64  // share of C between clusters, relative to chance
	numbers []uint32 // for dropEmpty
	// Above depth 0, the labels are of that level's nodes, and the moves by rule are still to come.
	depth int
	rule  moveRule
}

// seeder finds the candidate U0 that the fuzzy rounds start from, and so c.
type seeder struct {
	machine  *kernels.Machine
	opts     *Options
	affinity *similarities

	mover      mover
	aggregator aggregator
	describer  describer
	judge      judge
	merger     merger
	reviser    reviser
	history    *track.History // nil unless an earlier result is revised

	ladder        ladder
	chosen, trial candidate
	plans         []mergePlan
	curve         []Score
	levels        []Level
	steps         int
	ground        int // the level at which refinement ends

	before []uint32
	movers []movedNode
	// What the parallel loop in hand works on.
	level     *level
	accounted *candidate
	worth     func(size, volume, inner float64) float64
}

func (s *seeder) start(a *similarities) {
	s.affinity, s.curve, s.levels, s.steps, s.ground = a, nil, nil, 0, 0
}

// release gives up the ladder and the largest buffers, for the rounds to use their memory.
func (s *seeder) release() {
	s.ladder, s.aggregator, s.level, s.before = ladder{}, aggregator{}, nil, nil
	s.mover.level, s.mover.held, s.mover.volume, s.mover.rounded = nil, nil, nil, nil
}

// automatic returns the seeds of the c that the graph bears out best.
func (s *seeder) automatic() *candidate {
	if s.history != nil {
		return s.revise()
	}
	return s.fromNothing()
}

func (s *seeder) fromNothing() *candidate {
	a := s.affinity
	s.chosen.length, s.chosen.verdict, s.chosen.depth = math.Inf(1), verdict{}, 0
	if !a.weightsOnly && s.chooseRung() {
		s.chosen.verdict = s.judge.verdict(a, &s.chosen)
		continuum := s.chosen.verdict.significant() && s.chosen.resolution > 1 && a.cutsAContinuum(s.chosen.labels)
		if s.levels = s.ladder.list(); continuum {
			s.chooseLasting()
			s.chosen.verdict = s.judge.verdict(a, &s.chosen)
		}
		if continuum || s.chosen.verdict.convincing() {
			s.dissolveNoise()
			return &s.chosen
		}
	}

	// The ladder may have stopped while it was cutting up something random, as
	// the index can rise for many rungs before the pieces join.
	unproven := s.chosen.length >= 0 && s.chosen.verdict.length >= 0
	cutsEdges := s.tryResolution(1).inside < 1
	if unproven || s.trialIsProven() {
		s.keepTrial()
	}
	if cutsEdges && (!a.weightsOnly || !s.chosen.verdict.convincing()) {
		if s.tryResolution(0.5); s.trialIsProven() {
			s.keepTrial()
		}
	}
	return &s.chosen
}

func (s *seeder) trialIsProven() bool {
	return s.trial.verdict.length < min(0, s.chosen.verdict.length)
}

// tryResolution leaves in s.trial the clusters of greatest modularity at gamma, judged.
func (s *seeder) tryResolution(gamma float64) *candidate {
	s.maximizeModularity(gamma)
	s.trial.verdict = s.judge.verdict(s.affinity, &s.trial)
	return &s.trial
}

func (s *seeder) maximizeModularity(gamma float64) {
	s.settle(gamma)
	if s.ladder.best == 0 { // nothing merges
		s.merger.replay(s.ladder.top(), nil, &s.trial)
		s.project(0, gamma, stay)
	} else {
		s.refine(s.ladder.best, gamma)
	}
}

func (s *seeder) keepTrial() { s.chosen, s.trial = s.trial, s.chosen }

// chooseRung reports whether any rung has more than one cluster.
func (s *seeder) chooseRung() bool {
	first, usual := s.affinity.startingResolutions()
	s.descend(first, usual)
	// On a large graph, the candidates are compared before the costly moves of single vertices.
	s.ground = indicator(s.affinity.large())
	s.refineAroundBest()
	if s.ladder.best == 1 && s.chosen.length < 0 && first < 4*usual {
		s.land()
		s.descend(4*first, math.Inf(1))
		s.refineAroundBest()
	}
	if s.chosen.length < 0 && len(s.ladder.levels) > 2 {
		s.mixRungs()
	}
	s.land()
	return s.ladder.best > 0
}

// refineAroundBest refines the best rung, and each neighbour that is not clearly behind.
func (s *seeder) refineAroundBest() {
	const clearLead = 0.02
	l := &s.ladder
	if l.best == 0 {
		return
	}
	best := l.levels[l.best].length
	bar := best * (1 - clearLead)
	if best > 0 && !s.affinity.large() {
		bar = math.Inf(1) // on a small graph that proves nothing yet, refinement may tip the balance
	}
	s.refine(l.best, l.levels[l.best].resolution())
	refined, _ := s.describer.length(s.machine, s.affinity.model(s.affinity.edges()), &s.trial.groups)
	s.keepIfPreferred()

	// Rough clusters gain by merging even where they should stay apart. A finer rung
	// may therefore trail by twice what refinement gains, and still win.
	for rung := l.best - 1; s.contend(rung, max(bar, best+2*(best-refined))); {
		rung--
	}
	s.contend(l.best+1, bar)
}

// contend refines a rung that is within the bar and, on a large graph, not nearly
// the best one. It reports whether that became the chosen.
func (s *seeder) contend(rung int, bar float64) bool {
	const nearlySame = 1.02
	l := &s.ladder
	if rung == 0 || rung == len(l.levels) || l.levels[rung].count() == 1 || l.levels[rung].length > bar {
		return false
	}
	if counts := float64(l.levels[rung].count()) / float64(l.levels[l.best].count()); s.affinity.large() && max(counts, 1/counts) < nearlySame {
		return false
	}
	s.refine(rung, l.levels[rung].resolution())
	return s.keepIfPreferred()
}

func (s *seeder) keepIfPreferred() bool {
	preferred := prefers(s.trial.length, s.trial.count(), s.chosen.length, s.chosen.count())
	if preferred {
		s.keepTrial()
	}
	return preferred
}
