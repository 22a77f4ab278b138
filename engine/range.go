package engine

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/penumbra-graph/penumbra/engine/internal/attribute"
	"github.com/penumbra-graph/penumbra/engine/internal/seed"
)

// ErrClusterCount is wrapped by the error for a number of clusters that the
// graph cannot give.
var ErrClusterCount = errors.New("cannot make that many clusters")

func (j *job) tooManyClusters(c int) error {
	if c > j.affinity.Linked {
		return fmt.Errorf("%w: %d were asked for, but only %d vertices have edges", ErrClusterCount, c, j.affinity.Linked)
	}
	return fmt.Errorf("%w: found no %d with at least %d vertices each", ErrClusterCount, c, j.opts.MinSize)
}

// bestOfRange is the paper's last step: cluster at each c, score it, keep the best.
// A given c is a range of one. The result for a c is the same in any range.
func (j *job) bestOfRange(ctx context.Context) (best *Result, err error) {
	fewest, most := j.opts.Clusters, max(j.opts.Clusters, j.opts.MaxClusters)
	if most > j.affinity.Linked && (j.Attributes == nil || most > min(j.Graph.Vertices(), attribute.MaxMeans)) {
		return nil, j.tooManyClusters(most)
	}
	if j.affinity.Linked > 0 {
		j.timed(PhaseSeeds, func() { j.searcher.PrepareCounts(j.machine, &j.affinity, j.seedRequest()) })
	}

	// The description length of the edges alone needs only the seeds.
	seedsSuffice := j.opts.Index == nil && j.Attributes == nil && most > fewest
	var curve []Score
	var least Score
	for c := fewest; c <= most; c++ {
		j.findCount(c)
		var result *Result
		score := Score{c, math.NaN()}
		if !seedsSuffice {
			result, score.Index, err = j.completeAndScore(ctx, c)
		} else if j.seeds.Count() > 0 {
			score.Index = j.seeds.Index
		}
		if err != nil && (fewest == most || !errors.Is(err, ErrClusterCount)) {
			return nil, err
		}
		curve = append(curve, score)
		if !math.IsNaN(score.Index) && (least.Clusters == 0 || score.Index < least.Index) {
			best, least = result, score
		}
	}
	switch {
	case least.Clusters == 0 && j.opts.Index != nil:
		return nil, fmt.Errorf("the index is undefined for every number of clusters from %d to %d", fewest, most)
	case least.Clusters == 0:
		return nil, j.tooManyClusters(fewest)
	case seedsSuffice:
		j.findCount(least.Clusters)
		best, err = j.complete(least.Clusters)
		if err != nil {
			return nil, err
		}
	}
	best.Curve = curve
	return best, nil
}

// findCount finds seeds with c clusters, or none if too few vertices have edges.
func (j *job) findCount(c int) {
	if j.affinity.Linked/c < max(j.opts.MinSize, 1) {
		j.seeds = seed.Seeds{}
		return
	}
	j.timed(PhaseSeeds, func() { j.searcher.Count(c, j.opts.MinSize, &j.seeds) })
}

func (j *job) completeAndScore(ctx context.Context, c int) (*Result, float64, error) {
	result, err := j.complete(c)
	switch {
	case err != nil:
		return nil, math.NaN(), err
	case j.opts.Index == nil:
		return result, result.DescriptionLength, nil
	}
	index, err := j.opts.Index(ctx, result)
	if err != nil {
		return nil, math.NaN(), fmt.Errorf("the index at %d clusters: %w", c, err)
	}
	return result, index, nil
}
