// Package kernels holds penumbra's hot loops and shards them over goroutines.
//
// The similarity kernel is [Machine.Similarity]. The membership kernel is
// [Worker.Grade]; the seeds use [Worker.Choose] and [Worker.GroupLinks]. Each has a
// portable version and AVX2 and AVX-512 versions, which the noasm build tag
// leaves out.
//
// Results are the same at every level and worker count. Similarities are whole
// numbers of 1/[Unit], so their sums are exact in any order, and log and exp
// are one series, evaluated in one order without fused multiply-adds.
//
// The vector routines check no bounds: vertex and cluster numbers must be in
// range. Most programs want package engine, which sees to that.
package kernels

import (
	"context"
	"runtime"
	"runtime/pprof"
)

// Machine is a set of workers and their buffers. It serves one caller at a time.
type Machine struct {
	level   Level
	workers []*Worker
	pool    pool
	heavy   heavyRows
	degrees []uint8
}

// Worker holds the buffers of one goroutine. What its methods return is valid
// until its next call.
type Worker struct {
	// Index numbers the machine's workers from 0.
	Index int

	routines
	starts                []int64
	arcs, expanded, links Rows
	expandedEnds          []int
	tally                 tally
	gains                 []float32
	dense                 denseTable
	subjects              []subject
	graded                graded
	grades                Grades
	products              Dense
	prober                prober
	offers                offers
	_                     [cacheLine]byte
}

const cacheLine = 64

// NewMachine returns a machine with the given number of workers, or with
// GOMAXPROCS of them for 0.
func NewMachine(level Level, workers int) (*Machine, error) {
	level, err := level.Resolve()
	if err != nil {
		return nil, err
	}
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	m := &Machine{level: level, workers: make([]*Worker, workers)}
	for i := range m.workers {
		m.workers[i] = &Worker{Index: i, routines: routinesFor(level)}
	}
	m.pool.wake, m.pool.portions = make(chan struct{}, workers), make([]portion, workers)
	return m, nil
}

// Level returns the level in use, never Auto.
func (m *Machine) Level() Level { return m.level }

// Workers returns the number of workers.
func (m *Machine) Workers() int { return len(m.workers) }

// Run calls work, inside which the machine's other methods may be used. Once
// ctx is done, the next or current For abandons work, and Run returns the
// context's error. No goroutine outlives Run.
func (m *Machine) Run(ctx context.Context, work func()) (err error) {
	m.pool.done, m.pool.labels = ctx.Done(), ctx
	defer func() {
		m.pool.stop()
		if cause := recover(); cause == (cancelled{}) {
			err = ctx.Err()
		} else if cause != nil {
			panic(cause)
		}
	}()
	work()
	return ctx.Err()
}

// Labelled calls work inside Run, with a profiler label on all the workers.
func (m *Machine) Labelled(labels pprof.LabelSet, work func()) {
	outer := m.pool.labels
	defer func() { m.pool.labels = outer }()
	pprof.Do(outer, labels, func(inner context.Context) {
		m.pool.labels = inner
		work()
	})
}

// For cuts 0..n into chunks of the given size and calls body on each, in
// parallel and in no fixed order. The chunks do not depend on the workers.
func (m *Machine) For(n, chunk int, body func(w *Worker, from, to int)) {
	m.pool.run(m.workers, n, chunk, plainBody(body), nil)
}

// ForWith is For with a body that gets its state as an argument. It allocates
// nothing if body captures no variable, which matters in loops that run many
// times for one small graph.
func ForWith[T any](m *Machine, n, chunk int, state *T, body func(state *T, w *Worker, from, to int)) {
	m.pool.run(m.workers, n, chunk, bodyWith[T](body), state)
}

// Poll abandons the work, as For does, if the context of Run is done. Long
// serial loops call it.
func (m *Machine) Poll() { m.For(0, 1, nil) }
