// Package engine finds rough-fuzzy clusters in an undirected weighted graph.
//
// [Cluster] chooses the number of clusters, gives each vertex graded
// memberships, and tells each cluster's core from the boundary that it shares
// with others. The method builds on He, Liu, Song and Yang (2022);
// docs/method.md gives each formula and says whose it is.
//
// The same graph, options and seed give the same result for any number of
// workers and at every kernel level.
package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime/pprof"
	"slices"
	"time"

	"github.com/penumbra-graph/penumbra/engine/internal/arrays"
	"github.com/penumbra-graph/penumbra/engine/internal/attribute"
	"github.com/penumbra-graph/penumbra/engine/internal/fuzzy"
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/engine/internal/sweep"
	"github.com/penumbra-graph/penumbra/engine/internal/track"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// Cluster clusters one graph. If ctx ends first, it returns the context's error.
func Cluster(ctx context.Context, g *sparse.Graph, opts Options) (*Result, error) {
	e, err := New(opts)
	if err != nil {
		return nil, err
	}
	e.singleUse = true
	return e.Cluster(ctx, g)
}

// Engine clusters many graphs in a row and keeps its buffers between them. It
// is not safe for concurrent use; separate engines are.
type Engine struct {
	opts      Options
	machine   *kernels.Machine
	singleUse bool

	affinity, rival similarities
	schedule        sweep.Schedule
	seeder          seeder
	optimizer       fuzzy.Optimizer
	table           fuzzy.Table
	finisher        finisher
	blender         attribute.Blender
	history         track.History

	similarity *Similarity
	times      Times
}

// New returns an Engine, or an error if an option is out of range or its
// kernels cannot run here.
func New(opts Options) (*Engine, error) {
	opts = opts.WithDefaults()
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	if opts.Alpha != nil {
		opts.Alpha = new(*opts.Alpha)
	}
	machine, err := kernels.NewMachine(opts.Kernels, opts.Workers)
	if err != nil {
		return nil, err
	}
	e := &Engine{opts: opts, machine: machine}
	e.seeder = seeder{machine: machine, opts: &e.opts, judge: judge{machine: machine}}
	e.seeder.mover.setUp(machine, &e.schedule)
	e.finisher = finisher{machine: machine, opts: &e.opts}
	e.blender.Judge = func(p *partition.Partition) attribute.Verdict {
		v := e.seeder.judge.verdict(&e.affinity, &candidate{labels: p.Labels, groups: groups{p.Volume, p.Inner, p.Size}})
		return attribute.Verdict{Length: v.length, Inside: v.inside, PerEdge: v.perEdge, Significant: v.significant()}
	}
	return e, nil
}

var errNilGraph = errors.New("the graph is nil")

// Cluster clusters g. The Result shares no memory with the Engine. If ctx ends
// first, it returns the context's error, and the Engine stays usable.
func (e *Engine) Cluster(ctx context.Context, g *sparse.Graph) (*Result, error) {
	if g == nil {
		return nil, errNilGraph
	}
	if attributes := e.opts.Attributes; attributes != nil && attributes.Vertices() > g.Vertices() {
		return nil, fmt.Errorf("the attributes describe %d vertices, but the graph has %d", attributes.Vertices(), g.Vertices())
	}
	var result *Result
	var err error
	if cancelled := e.machine.Run(ctx, func() { result, err = e.run(ctx, g) }); cancelled != nil {
		return nil, cancelled
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (e *Engine) run(ctx context.Context, g *sparse.Graph) (result *Result, err error) {
	e.times = Times{}
	contested := e.chooseSimilarity(g)
	if e.opts.Attributes != nil {
		e.timed(PhaseSeeds, func() { e.blender.Load(e.machine, e.affinity.shared(), e.opts.Attributes, e.opts.Seed) })
	}
	if e.opts.Clusters > 0 {
		result, err = e.runRange(ctx)
	} else {
		result, err = e.runAutomatic(contested)
	}
	if err != nil {
		return nil, err
	}
	if result.Levels = e.seeder.levels; e.opts.AllLevels && e.opts.Clusters == 0 && g.Edges() > 0 {
		e.timed(PhaseSeeds, e.seeder.descendFully)
		result.Levels = e.seeder.ladder.list()
	}
	result.Times = e.times
	return result, nil
}

// runAutomatic takes the automatic seeds if choosing the similarity has found them.
func (e *Engine) runAutomatic(seeds *candidate) (*Result, error) {
	e.timed(PhaseSeeds, func() {
		switch {
		case e.affinity.linked == 0:
		case e.opts.Density > 0:
			seeds = e.seeder.byDensity(e.opts.Density)
		case e.opts.Resolution > 0:
			e.seeder.start(&e.affinity)
			seeds = e.seeder.tryResolution(e.opts.Resolution)
		case seeds == nil:
			seeds = e.seeder.automatic()
		}
	})
	if e.singleUse {
		e.seeder.release()
	}
	result, err := e.complete(seeds, 0)
	if err == nil && e.opts.MinSize > 1 {
		split := result.Attributes == nil || result.Attributes.Share == 0
		e.timed(PhaseFinish, func() { result.Memberships, err = e.enforceMinSize(result.Memberships, split) })
	}
	if err != nil {
		return nil, err
	}
	result.Curve = e.seeder.curve
	return result, nil
}

// complete runs the fuzzy rounds from the seeds, which are nil if the edges give
// none. A count above 0 is the number of clusters that must come out.
func (e *Engine) complete(seeds *candidate, count int) (result *Result, err error) {
	result = &Result{
		Converged: true, Similarity: e.similarity, Kernels: e.machine.Level(), Workers: e.machine.Workers(),
		strength: e.affinity.strength, fuzzifier: e.opts.Fuzzifier,
	}
	result.describeBy(e.opts.Attributes)
	tidy := tidying{split: count == 0, mergeDuplicates: count == 0}
	o := &e.opts
	settings := fuzzy.Settings{
		Fuzzifier: o.Fuzzifier, Threshold: o.Threshold, Tolerance: o.Tolerance, MaxRounds: o.MaxRounds, PlainCentres: o.PlainCentres, PlainMemberships: o.PlainMemberships,
		LeaveOut: o.Density > 0, Salt: e.schedule.Salt, Large: e.schedule.Large, Announce: func(round int) { o.announce(PhaseRounds, round) },
	}
	e.timed(PhaseRounds, func() {
		if o.Attributes != nil {
			request := attribute.Request{Count: count, MinSize: o.MinSize, Propose: o.Resolution == 0 && o.Density == 0, Rounds: settings}
			if seeds != nil {
				request.Labels, request.Clusters = slices.Clone(seeds.labels), seeds.kept()
				seeds.rehome(request.Labels)
				request.Propose = request.Propose && (count > 0 || seeds.effectiveCount() <= attribute.MaxMeans || !seeds.verdict.convincing())
			}
			result.Attributes = &AttributeUse{Gains: make([]float64, len(o.Attributes.List()))}
			if best, useful := e.blender.Run(&e.optimizer, request, &e.table); useful {
				result.Objective, result.Converged, result.Attributes = best.Objective, best.Converged, &AttributeUse{best.Gains, best.Share}
				result.Significant, result.DescriptionLength, result.strength = best.Significant, best.Length, best.Strength
				seeds, tidy.split = &candidate{labels: best.Seeds.Labels, inside: best.Seeds.Inside, between: best.Seeds.Between}, false
				seeds.resize(best.Seeds.Clusters)
				return
			}
		}
		if seeds != nil {
			start := fuzzy.Seeds{Labels: seeds.labels, Clusters: seeds.count(), Inside: seeds.inside, Between: seeds.between}
			course := e.optimizer.Run(e.machine, e.affinity.shared(), start, nil, settings, &e.table)
			result.Objective, result.Converged = course.Objective, course.Converged
			result.Significant, result.DescriptionLength = seeds.verdict.significant(), seeds.length
		}
	})
	switch {
	case seeds == nil && count > 0:
		return nil, e.tooManyClusters(count)
	case seeds == nil:
		result.Memberships, err = sparse.NewMemberships(0, make([]int64, e.affinity.graph.Nodes()+1), nil, e.opts.Threshold)
		return result, err
	}
	result.placer = &placer{settings: settings, seeds: fuzzy.Seeds{Inside: seeds.inside, Between: seeds.between}}
	e.timed(PhaseFinish, func() {
		if e.seeder.history != nil {
			e.history.HoldTies(&e.table, e.opts.Threshold)
		}
		if count > 0 {
			holdCount(&e.table, seeds.labels, seeds.kept(), e.opts.MinSize)
			homes := arrays.Identity(nil, seeds.count())
			seeds.rehome(homes)
			e.table.Rehome(homes)
		}
		result.Memberships, err = e.finisher.run(&e.affinity.graph, &e.table, tidy)
	})
	return result, err
}

var phaseLabels = func() (labels [PhaseFinish + 1]pprof.LabelSet) {
	for phase := range labels {
		labels[phase] = pprof.Labels("phase", Phase(phase).String())
	}
	return labels
}()

func (e *Engine) timed(phase Phase, work func()) {
	e.opts.announce(phase, 0)
	start := time.Now()
	e.machine.Labelled(phaseLabels[phase], work)
	switch elapsed := time.Since(start); phase {
	case PhaseSimilarity:
		e.times.Similarity += elapsed
	case PhaseSeeds:
		e.times.Seeds += elapsed
	case PhaseRounds:
		e.times.Rounds += elapsed
	case PhaseFinish:
		e.times.Finish += elapsed
	}
}

func (o *Options) announce(phase Phase, step int) {
	if o.Progress != nil {
		o.Progress(Progress{phase, step})
	}
}

// mix is the SplitMix64 hash.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// indicator is 1 for true, and compiles to no branch.
func indicator(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
