package engine

import (
	"context"
	"errors"

	"github.com/penumbra-graph/penumbra/engine/internal/track"
	"github.com/penumbra-graph/penumbra/sparse"
)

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
	switch {
	case g == nil:
		return nil, errNilGraph
	case earlier == nil:
		return nil, errors.New("the earlier memberships are nil")
	case e.opts.Clusters > 0 || e.opts.Resolution > 0 || e.opts.Density > 0:
		return nil, errors.New("an update chooses the number of clusters itself: leave out Clusters, Resolution and Density")
	}
	if err := e.history.Read(g.Vertices(), earlier, was); err != nil {
		return nil, err
	}
	e.seeder.history = &e.history
	defer func() { e.seeder.history = nil }()
	result, err := e.Cluster(ctx, g)
	if err != nil {
		return nil, err
	}
	if result.Memberships, result.Changes, err = e.history.PassOn(earlier, result.Memberships); err != nil {
		return nil, err
	}
	return result, nil
}

// Update is [Engine.Update] for one graph.
func Update(ctx context.Context, g *sparse.Graph, earlier *sparse.Memberships, was []int32, opts Options) (*Result, error) {
	e, err := New(opts)
	if err != nil {
		return nil, err
	}
	return e.Update(ctx, g, earlier, was)
}

type (
	Changes = track.Changes
	Merge   = track.Merge
	Split   = track.Split
)
