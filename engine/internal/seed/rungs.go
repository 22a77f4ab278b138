package seed

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/penumbra-graph/penumbra/engine/internal/affinity"
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/engine/internal/score"
	"github.com/penumbra-graph/penumbra/kernels"
)

// rung is the score of one level of the ladder.
type rung struct {
	score.Score
	// The level is the outcome of every resolution from high down to low.
	high, low float64
	// bonus is the part of the gain that it has for being the earlier clusters.
	bonus, bonusPerArc float64

	counted  partition.Groups
	evidence score.Evidence
}

// bonusOf returns a node's part of the bonus, which goes by the edges inside.
func (r *rung) bonusOf(node int) float64 { return r.bonusPerArc * r.evidence.Inner[node] }

// resolution is the geometric middle of the rung's range.
func (r *rung) resolution() float64 { return math.Sqrt(r.high * r.low) }

// firstResolution is a power of 2 at which a cluster can still hold several times the mean degree.
func firstResolution(g *affinity.Graph) float64 {
	const headroom = 18
	n := float64(g.Linked)
	return math.Exp2(math.Ceil(math.Log2(max(4, math.Sqrt(n)/2, n/(headroom*2*g.Edges()/n)))))
}

// buildLadder climbs until no coarser rung can have a lower index, or down to the
// resolution that was asked for, and measures the texture on the way. Unless homes is
// nil, it first climbs inside those clusters, returns their gain, and adds the bonus
// as a share of it.
func (s *Searcher) buildLadder(homes []uint32, bonus float64) (homesGain float64) {
	first := max(firstResolution(s.graph), s.request.Resolution)
	s.resetLadder()
	if homes != nil {
		s.ladder.Confine(s.machine, homes)
		s.record(first)
		for gamma := first; gamma > 0; {
			gamma = s.climb(gamma, s.request.Resolution, true)
		}
		s.ladder.Release()
		top := &s.rungs[len(s.rungs)-1]
		// The last merges inside homes may need resolutions at which the homes would merge too.
		least := min(top.FittedResolution(), s.ladder.MergingResolution(s.machine))
		for depth := range s.rungs {
			s.rungs[depth].high, s.rungs[depth].low = max(s.rungs[depth].high, least), max(s.rungs[depth].low, least)
		}
		homesGain, top.bonus = top.Gain, bonus*max(top.Gain, 0)
		top.Gain, top.bonusPerArc = top.Gain+top.bonus, top.bonus/max(floats.Sum(top.evidence.Inner), 1)
	}
	gamma := s.climbWhileHopeful(first, 2)
	s.measureTexture()
	s.climbWhileHopeful(gamma, math.MaxInt)
	return homesGain
}

func (s *Searcher) resetLadder() {
	g := s.graph
	s.ladder.Reset(&g.Graph, g.Strength, nil, g.Total, kernels.Hash(s.request.Salt+uint64(s.steps)))
	s.rungs, s.texture = kernels.Extend(s.rungs, 1), score.Texture{}
}

// measureTexture does so on the rung of greatest gain.
func (s *Searcher) measureTexture() {
	depth := s.leastIndex()
	if depth == 0 {
		depth = s.mostModular()
	}
	if depth > 0 {
		s.trial.Labels = s.ladder.Labels(s.machine, s.trial.Labels, depth)
		s.texture = s.scorer.Texture(s.trial.Labels, s.rungs[depth].Inside)
	}
}

// climbWhileHopeful stops at the latest so many rungs after the best. From two after it, it hastens.
func (s *Searcher) climbWhileHopeful(gamma float64, patience int) (next float64) {
	for gamma > 0 {
		best, top, behind := s.leastIndex(), len(s.rungs)-1, 0
		if best > 0 && s.request.Resolution == 0 {
			behind = top - best
			if behind >= patience || s.texture.Bound(&s.rungs[top].Score) > s.texture.Index(&s.rungs[best].Score) {
				break
			}
		}
		gamma = s.climb(gamma, s.request.Resolution, behind >= 2)
	}
	return gamma
}

// climb adds the rung of the first resolution, from gamma down to least, at which
// anything merges. It returns the resolution to go on with, or 0 if there is none.
// Resolutions fall by sqrt(2), or by 2 where they are high or the caller is hasty.
func (s *Searcher) climb(gamma, least float64, hasty bool) (next float64) {
	const highResolution = 33
	for ; ; gamma = next {
		next = gamma / math.Sqrt2
		if hasty || gamma > highResolution {
			next = gamma / 2
		}
		next = max(next, least)
		merging := s.ladder.MergingResolution(s.machine)
		if gamma < merging {
			s.announce()
			if s.ladder.Climb(s.machine, gamma) {
				s.record(gamma)
				return next
			}
		}
		if merging == 0 || gamma == least {
			return 0
		}
		s.rungs[len(s.rungs)-1].low = gamma
	}
}

func (s *Searcher) announce() {
	s.steps++
	if s.request.Announce != nil {
		s.request.Announce(s.steps)
	}
}

// record scores the ladder's new top level.
func (s *Searcher) record(gamma float64) {
	depth := len(s.rungs)
	s.rungs = kernels.Extend(s.rungs, depth+1)
	r, level, parent := &s.rungs[depth], s.ladder.Top(), s.ladder.Levels[depth-1].Parent
	switch {
	case !s.scorer.NeedsCounts():
	case depth == 1:
		s.tally.Count(s.machine, s.graph, parent, level.Count(), true, &r.counted)
	default:
		s.tally.Merge(s.machine, &s.rungs[depth-1].counted, parent, level.Count(), &r.counted)
	}
	s.scorer.Weigh(&level.Groups, &r.counted, &r.evidence)
	r.Score, r.high, r.low = s.scorer.Score(s.machine, &level.Groups, &r.evidence), gamma, gamma
	r.bonus, r.bonusPerArc = 0, 0
}

// leastIndex returns the depth of the best rung, or 0 if none has a gain.
func (s *Searcher) leastIndex() (best int) {
	least := 0.0
	for depth := 1; depth < len(s.rungs); depth++ {
		if index := s.texture.Index(&s.rungs[depth].Score); index < least {
			best, least = depth, index
		}
	}
	return best
}

// mostModular returns the depth of the rung of greatest modularity, or 0 if there is no rung.
func (s *Searcher) mostModular() (best int) {
	for depth := 1; depth < len(s.rungs); depth++ {
		if best == 0 || s.rungs[depth].Modularity() > s.rungs[best].Modularity() {
			best = depth
		}
	}
	return best
}

func (s *Searcher) levels() []Level {
	levels := make([]Level, len(s.rungs)-1)
	for i := range levels {
		r := &s.rungs[i+1]
		levels[i] = Level{r.Clusters, r.resolution(), s.texture.Index(&r.Score)}
	}
	return levels
}

// climbFully builds every rung, from finer than any that a search would.
func (s *Searcher) climbFully() {
	s.resetLadder()
	s.ladder.KeepArcsUnder = max(1<<17, len(s.graph.Neighbors)/16)
	for gamma := 4 * firstResolution(s.graph); gamma > 0; {
		gamma = s.climb(gamma, 0, false)
	}
	s.measureTexture()
}

// AllLevels returns every rung of a graph that has edges.
func (s *Searcher) AllLevels(m *kernels.Machine, g *affinity.Graph, request Request) []Level {
	s.start(m, g, request, new(Seeds))
	s.climbFully()
	return s.levels()
}
