package engine

import (
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// Under the first triangle ratio, common neighbours are noise. Up to the second,
// they may still say less than the weights that they would drown.
const minTriangleRatio, clearTriangleRatio = 1.15, 2.5

// chooseSimilarity sets e.affinity and e.similarity. Where neither the combined
// similarity nor the weights alone are clearly right, it seeds with both and keeps
// the one with the better verdict. It then returns those seeds, and otherwise nil.
func (e *Engine) chooseSimilarity(g *sparse.Graph) (seeds *candidate) {
	a, s := &e.affinity, &e.seeder
	e.schedule.Salt = mix(e.opts.Seed)
	var open bool
	e.timed(PhaseSimilarity, func() {
		a.combine(e.machine, g, &e.opts)
		open = e.opts.Alpha == nil && g.Edges() > 0 && a.weights.vary
		if open && a.triangleRatio < minTriangleRatio {
			a.weighOnly(e.machine, g, &e.opts)
		}
	})
	s.start(a)
	e.schedule.Large = a.large()
	if open && !a.weightsOnly && a.triangleRatio < clearTriangleRatio {
		e.timed(PhaseSeeds, func() { seeds = e.contest(g) })
	}
	e.similarity = &Similarity{TriangleRatio: a.triangleRatio, WeightsOnly: a.weightsOnly, graph: g, blend: a.blend}
	return seeds
}

func (e *Engine) contest(g *sparse.Graph) *candidate {
	a, rival, s := &e.affinity, &e.rival, &e.seeder
	combined := s.judge.weighedVerdict(a, s.automatic())
	curve := s.curve

	own := rival.graph.Weights
	*rival = *a
	rival.graph.Weights = kernels.Resize(own, len(a.graph.Weights))
	rival.weighOnly(e.machine, g, &e.opts)
	a.weights = rival.weights // its buffers may have grown
	s.affinity = rival
	s.maximizeModularity(1)
	s.trial.verdict = s.judge.weighedVerdict(rival, &s.trial)
	if s.affinity = a; s.trial.verdict.length >= min(combined.length, 0) {
		s.curve = curve
		return &s.chosen
	}
	*a, *rival = *rival, *a
	s.curve, s.levels = s.curve[len(curve):], nil
	if s.history != nil {
		return s.revise()
	}
	s.keepTrial()
	return &s.chosen
}
