// Package seed finds the hard clusters that the fuzzy rounds start from, and so c.
//
// A cycle builds a ladder of ever coarser clusters, takes the cut of its tree that
// has the least index, and refines that on the way back to the vertices. If refining
// changed much, the rungs were too rough to choose from, and another cycle builds
// the ladder inside the refined clusters and on above them. An update starts with
// such a cycle.
package seed

import (
	"math"

	"github.com/penumbra-graph/penumbra/engine/internal/affinity"
	"github.com/penumbra-graph/penumbra/engine/internal/louvain"
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/engine/internal/rule"
	"github.com/penumbra-graph/penumbra/engine/internal/score"
	"github.com/penumbra-graph/penumbra/kernels"
)

// Request says which clusters are wanted; engine.Options explains the first two fields.
type Request struct {
	Resolution, Density float64
	// Earlier, unless nil, are clusters to start from, and to keep unless others are clearly better.
	Earlier []uint32
	Salt    uint64
	Off     rule.Rule
	// Announce, if set, is told of each rung.
	Announce func(step int)
}

// Seeds are clusters of the vertices. There may be none.
type Seeds struct {
	partition.Partition
	Mixing  partition.Mixing
	Index   float64
	Verdict score.Verdict
	// Continuum says that the clusters are cuts through something smooth.
	Continuum bool
	// Curve has the outcome of each cycle, and Levels the rungs of the last ladder.
	Curve, Levels []Level
}

// Level sums up one set of clusters.
type Level struct {
	Clusters          int
	Resolution, Index float64
}

// Searcher finds seeds. It keeps only buffers between searches.
type Searcher struct {
	// What the search in hand works on.
	machine *kernels.Machine
	graph   *affinity.Graph
	request Request
	steps   int

	ladder  louvain.Ladder
	rungs   []rung // by depth; that of the vertices is empty
	texture score.Texture

	scorer      score.Scorer
	tally       score.Tally
	judge       score.Judge
	cutter      cutter
	best, rival rung
	trial       partition.Partition
	merger      louvain.Merger
}

const (
	maxCycles = 4
	// settledShare of the index changing in a refinement, or less, ends the cycles.
	settledShare = 0.05
	// loyalty is the share of their gain by which earlier clusters may trail and still stay.
	loyalty = 0.05
	// Earlier clusters with under usefulShare of the gain that they led to were a poor start.
	usefulShare = 0.85
)

// Search writes to out the seeds of a graph that has edges.
func (s *Searcher) Search(m *kernels.Machine, g *affinity.Graph, request Request, out *Seeds) {
	s.start(m, g, request, out)
	if request.Density > 0 {
		s.byDensity(out)
		return
	}
	var homes []uint32
	if request.Earlier != nil {
		settled, carried := s.cycle(request.Earlier, loyalty, out)
		if carried >= usefulShare*s.best.Gain || s.best.Gain <= 0 {
			homes = out.Labels
		}
		if settled && homes != nil {
			s.conclude(out)
			return
		}
	}
	for range maxCycles {
		settled, _ := s.cycle(homes, 0, out)
		if settled || request.Off == rule.Cycles {
			break
		}
		homes = out.Labels
	}
	s.conclude(out)
}

func (s *Searcher) start(m *kernels.Machine, g *affinity.Graph, request Request, out *Seeds) {
	s.machine, s.graph, s.request, s.steps, s.texture = m, g, request, 0, score.Texture{}
	s.scorer.Load(g, request.Off)
	*out = Seeds{Partition: out.Partition}
}

// cycle builds a ladder, and writes its best clusters to out, carried down to the
// vertices. It reports whether that left their index as it was, and the homes' gain.
func (s *Searcher) cycle(homes []uint32, bonus float64, out *Seeds) (settled bool, homesGain float64) {
	homesGain = s.buildLadder(homes, bonus)
	p, off, depth := &out.Partition, s.request.Off, s.leastIndex()
	depths := len(s.rungs)
	if off != rule.ClearLead && s.leadsNarrowly(depth) {
		depth, depths = s.mostModular(), s.mostModular()+1
	}
	doubted := homes == nil && off != rule.RoughLadder && s.isRough(depth)
	chosen := depth > 0 && !doubted && s.request.Resolution == 0
	moves := louvain.Refinement{Rule: louvain.MayFound, Resolution: 1}
	switch {
	case s.request.Resolution > 0:
		depth, moves.Resolution, doubted = len(s.rungs)-1, s.request.Resolution, false
	case chosen:
		moves.Resolution = s.rungs[depth].resolution()
	default:
		depth = s.mostModular()
	}
	expected := s.plainIndex(&s.rungs[depth])
	s.ladder.Levels[depth].Singletons(p)
	if chosen && off != rule.MixedCut {
		depth, expected = s.mix(depth, depths, p)
	}

	if off == rule.Founding {
		moves.Rule = louvain.MayEmpty
	}
	moves.VertexResolution = moves.Resolution
	if off != rule.FittedResolution && s.request.Resolution == 0 {
		moves.VertexResolution = p.Mixing(s.graph.Total).FittedResolution()
	}
	if chosen && homes != nil && bonus == 0 {
		// Fragments of homes are pure, so they move as the vertices do. Were the two
		// resolutions far apart, the vertices would tear up what the fragments joined.
		// Earlier clusters need no such repair.
		moves.Resolution = math.Cbrt(moves.Resolution * moves.VertexResolution * moves.VertexResolution)
		moves.VertexResolution = moves.Resolution
	}
	s.ladder.Refine(s.machine, s.graph, p, depth, moves)
	index := s.assess(p, &s.best)
	out.Curve = append(out.Curve, Level{p.Count(), moves.Resolution, index})
	return !doubted && math.Abs(index-expected) <= settledShare*math.Abs(index), homesGain
}

// leadsNarrowly reports whether a rung is coarser than modularity would have it only
// through the charge for a continuum, which is a rough measure, and by under a tenth.
func (s *Searcher) leadsNarrowly(depth int) bool {
	best, modular := &s.rungs[depth].Score, &s.rungs[s.mostModular()].Score
	return depth > s.mostModular() && modular.Gain > best.Gain && s.texture.Index(modular) < 0.9*s.texture.Index(best)
}

// isRough reports whether the best rung of a first ladder is in doubt. Rough clusters
// gain by merging even where they should stay apart, so a rung must gain well to be
// trusted, and more so if it is coarser than modularity would have it.
func (s *Searcher) isRough(depth int) bool {
	const natsPerVertex = 0.6
	best := &s.rungs[depth]
	return best.Gain < natsPerVertex*float64(s.graph.Linked) || (depth > s.mostModular() && best.Gain < best.LabelCost)
}

// mix replaces p, the rung at some depth, with the best cut of the first so many depths if
// that has a lower index. It returns the depth of p's nodes, and its index.
func (s *Searcher) mix(depth, depths int, p *partition.Partition) (_ int, index float64) {
	best, cut := &s.rungs[depth], &s.rival
	cutDepth := s.cutter.cut(s.machine, s.ladder.Levels[:depths], s.rungs, s.scorer.Worth(&best.Score, s.texture), &s.trial, cut)
	cut.Score = s.scorer.Score(s.machine, &s.trial.Groups, &cut.evidence)
	cut.Gain += cut.bonus
	if s.texture.Index(&cut.Score) >= s.texture.Index(&best.Score) {
		return depth, s.plainIndex(best)
	}
	*p, s.trial = s.trial, *p
	return cutDepth, s.plainIndex(cut)
}

// plainIndex returns the index of a rung without its bonus.
func (s *Searcher) plainIndex(r *rung) float64 {
	plain := r.Score
	plain.Gain -= r.bonus
	return s.texture.Index(&plain)
}

// assess scores clusters of the vertices, and returns their index.
func (s *Searcher) assess(p *partition.Partition, out *rung) float64 {
	s.tally.Count(s.machine, s.graph, p.Labels, p.Count(), false, &out.counted)
	s.scorer.Weigh(&p.Groups, &out.counted, &out.evidence)
	out.Score = s.scorer.Score(s.machine, &p.Groups, &out.evidence)
	return s.texture.Index(&out.Score)
}

// conclude judges the seeds, which s.best has assessed.
func (s *Searcher) conclude(out *Seeds) {
	out.Mixing, out.Index, out.Levels = s.best.Mixing, s.texture.Index(&s.best.Score), s.levels()
	out.Verdict = s.judge.Verdict(s.machine, s.graph, out.Labels, &s.best.counted)
	out.Continuum = s.cutsAContinuum(out.Count(), 1-out.Mixing.Inside)
}

// cutsAContinuum reports whether c clusters that cut the given share of C are mere
// patches: the graph is soft, and twice as many clusters cut not much more. In d
// dimensions the cut grows by about 2^(1/d), and is larger the more there are.
func (s *Searcher) cutsAContinuum(c int, cut float64) bool {
	const leastSoftness = 0.15
	for depth := len(s.rungs) - 2; depth > 0 && s.texture.Softness*s.graph.Trust() >= leastSoftness; depth-- {
		finer, coarser := &s.rungs[depth], &s.rungs[depth+1]
		if finer.Clusters >= 2*c && coarser.Clusters < 2*c {
			way := math.Log(float64(2*c)/float64(coarser.Clusters)) / math.Log(float64(finer.Clusters)/float64(coarser.Clusters))
			return cut > (0.35+0.7*cut)*(1-coarser.Inside+way*(coarser.Inside-finer.Inside))
		}
	}
	return false
}
