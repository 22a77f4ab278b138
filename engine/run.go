package engine

import (
	"context"

	"github.com/penumbra-graph/penumbra/engine/internal/attribute"
	"github.com/penumbra-graph/penumbra/engine/internal/fuzzy"
	"github.com/penumbra-graph/penumbra/engine/internal/rule"
	"github.com/penumbra-graph/penumbra/engine/internal/seed"
	"github.com/penumbra-graph/penumbra/engine/internal/tidy"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// job is one run of an Engine.
type job struct {
	*Engine
	Input
	off        rule.Rule
	similarity *Similarity
	times      Times
}

// run is the method.
func (j *job) run(ctx context.Context) (result *Result, err error) {
	j.timed(PhaseSimilarity, j.measureSimilarity)
	if j.Attributes != nil {
		j.timed(PhaseSeeds, func() { j.blender.Load(j.machine, &j.affinity, j.Attributes, j.opts.Seed) })
	}
	if j.opts.Clusters > 0 {
		result, err = j.bestOfRange(ctx)
	} else {
		j.timed(PhaseSeeds, j.findSeeds)
		result, err = j.complete(0)
	}
	if err != nil {
		return nil, err
	}
	if j.Earlier != nil {
		result.Memberships, result.Changes, err = j.history.PassOn(j.Earlier, result.Memberships)
	}
	result.Times = j.times
	return result, err
}

// complete takes the seeds through the fuzzy rounds to a result. A count above 0 is
// the number of clusters that must come out.
func (j *job) complete(count int) (result *Result, err error) {
	result = j.newResult()
	var start fuzzy.Seeds
	j.timed(PhaseRounds, func() { start = j.grade(count, result) })
	if start.Clusters == 0 && count > 0 {
		return nil, j.tooManyClusters(count)
	}
	j.timed(PhaseFinish, func() { err = j.finish(start, count, result) })
	return result, err
}

// Each stage draws its own salt from the seed, so that skipping one changes no other.
func (j *job) salt(phase Phase) uint64 {
	return kernels.Hash(kernels.Hash(j.opts.Seed) + uint64(phase))
}

func (j *job) seedRequest() seed.Request {
	request := seed.Request{
		Resolution: j.opts.Resolution, Density: j.opts.Density,
		Salt: j.salt(PhaseSeeds), Off: j.off, Announce: j.announcer(PhaseSeeds),
	}
	if j.Earlier != nil {
		request.Earlier = j.history.Labels
	}
	return request
}

func (j *job) findSeeds() {
	if j.affinity.Linked == 0 {
		j.seeds = seed.Seeds{}
		return
	}
	j.searcher.Search(j.machine, &j.affinity, j.seedRequest(), &j.seeds)
	if j.opts.AllLevels {
		j.seeds.Levels = j.searcher.AllLevels(j.machine, &j.affinity, j.seedRequest())
	}
	if j.singleUse {
		j.searcher = seed.Searcher{} // for the rounds to use its memory
	}
}

func (j *job) roundSettings() fuzzy.Settings {
	o := &j.opts
	return fuzzy.Settings{
		Fuzzifier: o.Fuzzifier, Threshold: o.Threshold, Tolerance: o.Tolerance, MaxRounds: o.MaxRounds,
		PlainCentres: o.PlainCentres, PlainMemberships: o.PlainMemberships, LeaveOut: o.Density > 0,
		Salt: j.salt(PhaseRounds), Announce: j.announcer(PhaseRounds),
	}
}

// grade leaves U in the table, with the attributes if they are of use. It returns the
// seeds that U comes from, which have no clusters if there is no U.
func (j *job) grade(count int, result *Result) fuzzy.Seeds {
	seeds := &j.seeds
	if j.Attributes != nil {
		result.Attributes = &AttributeUse{Gains: make([]float64, len(j.Attributes.List()))}
		best, useful := j.blender.Run(&j.optimizer, j.attributeRequest(count), &j.table)
		if useful {
			result.Objective, result.Converged, result.strength = best.Objective, best.Converged, best.Strength
			result.Significant, result.DescriptionLength, result.Attributes = best.Significant, best.Length, &AttributeUse{best.Gains, best.Share}
			return best.Seeds
		}
	}
	start := fuzzy.Seeds{Labels: seeds.Labels, Clusters: seeds.Count(), Mixing: seeds.Mixing}
	if start.Clusters > 0 {
		course := j.optimizer.Run(j.machine, &j.affinity, start, nil, j.roundSettings(), &j.table)
		result.Objective, result.Converged = course.Objective, course.Converged
		result.Significant, result.DescriptionLength, result.Continuum = seeds.Verdict.Significant, seeds.Index, seeds.Continuum
	}
	return start
}

func (j *job) attributeRequest(count int) attribute.Request {
	seeds := &j.seeds
	request := attribute.Request{Count: count, MinSize: j.opts.MinSize, Rounds: j.roundSettings()}
	if seeds.Count() > 0 {
		request.Labels, request.Clusters = seeds.Labels, seeds.Count()
	}
	// k-means cannot stand in for more clusters than it can make, if the edges bear them out well.
	outnumbered := count == 0 && seeds.Verdict.Length < -2*float64(j.affinity.Linked) && seeds.EffectiveCount() > attribute.MaxMeans
	request.Propose = j.opts.Resolution == 0 && j.opts.Density == 0 && !outnumbered
	return request
}

// finish turns the table into the result's memberships.
func (j *job) finish(start fuzzy.Seeds, count int, result *Result) (err error) {
	if start.Clusters == 0 {
		result.Memberships, err = sparse.FromRegions(0, make([]int64, j.Graph.Vertices()+1), nil)
		return err
	}
	if j.Earlier != nil {
		j.history.HoldTies(&j.table, j.opts.Threshold)
	}
	if count > 0 {
		j.table.HoldCount(start.Labels, j.opts.MinSize)
	}
	blended := result.Attributes != nil && result.Attributes.Share > 0
	rules := tidy.Rules{Threshold: j.opts.Threshold, Connect: count == 0 && !blended, KeepCount: count > 0, MinSize: j.opts.MinSize}
	result.Memberships, result.Disconnected, err = j.tidier.Run(j.machine, &j.affinity, &j.table, rules)
	if err != nil {
		return err
	}
	result.placer = &placer{settings: j.roundSettings(), mixing: start.Mixing}
	if result.Clusters() < 2 {
		result.Significant, result.Continuum = false, false
	}
	return nil
}
