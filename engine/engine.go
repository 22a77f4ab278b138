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
	"time"

	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// Cluster clusters one graph. If ctx ends first, it returns the context's error.
func Cluster(ctx context.Context, g *sparse.Graph, opts Options) (*Result, error) {
	e, err := New(opts)
	if err != nil {
		return nil, err
	}
	return e.Cluster(ctx, g)
}

// Engine clusters many graphs in a row and keeps its buffers between them. It
// is not safe for concurrent use; separate engines are.
type Engine struct {
	opts    Options
	machine *kernels.Machine

	affinity  affinity
	schedule  schedule
	seeder    seeder
	optimizer optimizer
	finisher  finisher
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
	e.schedule.machine = machine
	e.seeder = seeder{machine: machine, opts: &e.opts, mover: mover{schedule: &e.schedule}, judge: judge{machine: machine}}
	e.optimizer = optimizer{machine: machine, opts: &e.opts, schedule: &e.schedule}
	e.finisher = finisher{machine: machine, opts: &e.opts}
	return e, nil
}

var errNilGraph = errors.New("the graph is nil")

// Cluster clusters g. The Result shares no memory with the Engine. If ctx ends
// first, it returns the context's error, and the Engine stays usable.
func (e *Engine) Cluster(ctx context.Context, g *sparse.Graph) (*Result, error) {
	if g == nil {
		return nil, errNilGraph
	}
	result := &Result{Kernels: e.machine.Level(), Workers: e.machine.Workers(), fuzzifier: e.opts.Fuzzifier}
	var err error
	if cancelled := e.machine.Run(ctx, func() { err = e.run(g, result) }); cancelled != nil {
		return nil, cancelled
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (e *Engine) run(g *sparse.Graph, result *Result) (err error) {
	timed := func(phase Phase, elapsed *time.Duration, work func()) {
		e.opts.announce(phase, 0)
		start := time.Now()
		work()
		*elapsed = time.Since(start)
	}
	e.schedule.salt = mix(e.opts.Seed)
	a := &e.affinity

	timed(PhaseSimilarity, &result.Times.Similarity, func() {
		result.Similarity = a.compute(e.machine, g, &e.opts)
		result.strength = a.strength
	})
	if g.Edges() == 0 {
		result.Converged = true
		result.Memberships, err = sparse.NewMemberships(0, make([]int64, g.Vertices()+1), nil, e.opts.Threshold)
		return err
	}

	var seeds *partition
	timed(PhaseSeeds, &result.Times.Seeds, func() {
		seeds, result.Candidates = e.seeder.find(a, result.Similarity.WeightsOnly)
		result.Significant, result.DescriptionLength = seeds.verdict.significant(), seeds.length
	})
	timed(PhaseRounds, &result.Times.Rounds, func() {
		result.Objective, result.Converged = e.optimizer.run(a, seeds)
	})
	timed(PhaseFinish, &result.Times.Finish, func() {
		result.Memberships, err = e.finisher.run(&a.graph, &e.optimizer.table)
	})
	return err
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
