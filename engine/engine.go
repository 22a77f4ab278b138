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
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/penumbra-graph/penumbra/engine/internal/affinity"
	"github.com/penumbra-graph/penumbra/engine/internal/attribute"
	"github.com/penumbra-graph/penumbra/engine/internal/fuzzy"
	"github.com/penumbra-graph/penumbra/engine/internal/rule"
	"github.com/penumbra-graph/penumbra/engine/internal/seed"
	"github.com/penumbra-graph/penumbra/engine/internal/tidy"
	"github.com/penumbra-graph/penumbra/engine/internal/track"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// Cluster clusters one graph. If ctx ends first, it returns the context's error.
func Cluster(ctx context.Context, g *sparse.Graph, opts Options) (*Result, error) {
	return runOnce(ctx, Input{Graph: g}, opts)
}

func runOnce(ctx context.Context, in Input, opts Options) (*Result, error) {
	e, err := New(opts)
	if err != nil {
		return nil, err
	}
	e.singleUse = true
	return e.Run(ctx, in)
}

// Engine clusters many graphs in a row and keeps its buffers between them. It
// is not safe for concurrent use; separate engines are.
type Engine struct {
	opts      Options
	machine   *kernels.Machine
	singleUse bool

	// The stages.
	builder   affinity.Builder
	searcher  seed.Searcher
	optimizer fuzzy.Optimizer
	blender   attribute.Blender
	tidier    tidy.Tidier

	// What they hand on.
	affinity affinity.Graph
	history  track.History
	seeds    seed.Seeds
	table    fuzzy.Table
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
	return &Engine{opts: opts, machine: machine}, nil
}

// Input is a graph and what else belongs to it, so that one Engine serves many.
type Input struct {
	Graph *sparse.Graph
	// Attributes, if set, take the place of Options.Attributes.
	Attributes *sparse.Attributes
	// Earlier, if set, makes the run an update; [Engine.Update] explains it and Was.
	Earlier *sparse.Memberships
	Was     []int32
}

// Cluster is Run for a graph alone.
func (e *Engine) Cluster(ctx context.Context, g *sparse.Graph) (*Result, error) {
	return e.Run(ctx, Input{Graph: g})
}

var errNilGraph = errors.New("the graph is nil")

// Run clusters one input. The Result shares no memory with the Engine. If ctx ends
// first, it returns the context's error, and the Engine stays usable.
func (e *Engine) Run(ctx context.Context, in Input) (result *Result, err error) {
	in.Attributes = cmp.Or(in.Attributes, e.opts.Attributes)
	if err := e.admit(in); err != nil {
		return nil, err
	}
	j := &job{Engine: e, Input: in, off: rule.Off(ctx)}
	cancelled := e.machine.Run(ctx, func() { result, err = j.run(ctx) })
	if cancelled != nil || err != nil {
		return nil, cmp.Or(cancelled, err)
	}
	return result, nil
}

// admit checks an input, and reads its earlier result.
func (e *Engine) admit(in Input) error {
	switch {
	case in.Graph == nil:
		return errNilGraph
	case in.Attributes != nil && in.Attributes.Vertices() > in.Graph.Vertices():
		return fmt.Errorf("the attributes describe %d vertices, but the graph has %d", in.Attributes.Vertices(), in.Graph.Vertices())
	case in.Earlier == nil:
		return nil
	case e.opts.Clusters > 0 || e.opts.Resolution > 0 || e.opts.Density > 0:
		return errors.New("an update chooses the number of clusters itself: leave out Clusters, Resolution and Density")
	}
	return e.history.Read(in.Graph.Vertices(), in.Earlier, in.Was)
}

// Update clusters a graph that has changed, starting from its earlier clusters.
// These keep their ids, which Result.ID gives, and Result.Changes says what
// became of the others. To go on, pass Result.Memberships to the next Update.
//
// Vertex v of g was vertex was[v] of earlier, or is new if that is negative. A nil
// was means that vertices kept their numbers, and new ones come last.
//
// The number of clusters follows the graph, so Options.Clusters, Resolution and
// Density must not be set.
func (e *Engine) Update(ctx context.Context, g *sparse.Graph, earlier *sparse.Memberships, was []int32) (*Result, error) {
	if earlier == nil {
		return nil, errNothingEarlier
	}
	return e.Run(ctx, Input{Graph: g, Earlier: earlier, Was: was})
}

// Update is [Engine.Update] for one graph.
func Update(ctx context.Context, g *sparse.Graph, earlier *sparse.Memberships, was []int32, opts Options) (*Result, error) {
	if earlier == nil {
		return nil, errNothingEarlier
	}
	return runOnce(ctx, Input{Graph: g, Earlier: earlier, Was: was}, opts)
}

var errNothingEarlier = errors.New("the earlier memberships are nil")

// Changes says, by id, what became of the earlier clusters and where new ones came
// from. A cluster that it does not name has kept its id. Its fields are:
//
//	Appeared []int  new clusters that come from no one earlier cluster
//	Vanished []int  earlier clusters that went into no one present cluster
//	Merged   []Merge
//	Split    []Split
//	Carried  int    the vertices that have a cluster in both results
//	Kept     int    those of them whose strongest cluster has the same id
type Changes = track.Changes

// Merge says that the earlier clusters From are now the cluster Into, which
// usually has the id of the one that gave it most vertices.
type Merge = track.Merge

// Split says that the earlier cluster From is now the clusters Into. The one that
// got most of its vertices usually has its id.
type Split = track.Split
