package engine

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/penumbra-graph/penumbra/engine/internal/attribute"
)

// ErrClusterCount is wrapped by the error for a number of clusters that the
// graph cannot give.
var ErrClusterCount = errors.New("cannot make that many clusters")

func (e *Engine) tooManyClusters(c int) error {
	if linked := e.affinity.linked; c > linked {
		return fmt.Errorf("%w: %d were asked for, but only %d vertices have edges", ErrClusterCount, c, linked)
	}
	return fmt.Errorf("%w: found no %d with at least %d vertices each", ErrClusterCount, c, e.opts.MinSize)
}

// runRange is the paper's last step: cluster at each c, score it, keep the best.
// A given c is a range of one. The result for a c is the same in any range.
func (e *Engine) runRange(ctx context.Context) (*Result, error) {
	fewest, most := e.opts.Clusters, max(e.opts.Clusters, e.opts.MaxClusters)
	if most > e.affinity.linked && (e.opts.Attributes == nil || most > min(e.affinity.graph.Nodes(), attribute.MaxMeans)) {
		return nil, e.tooManyClusters(most)
	}
	e.timed(PhaseSeeds, func() {
		e.seeder.planMerges(fewest, most)
		e.seeder.levels = e.seeder.ladder.list()
	})

	// The description length of the edges alone needs only the seeds.
	seedsSuffice := e.opts.Index == nil && e.opts.Attributes == nil && most > fewest
	var curve []Score
	var best *Result
	least := Score{Index: math.NaN()}
	for c := fewest; c <= most; c++ {
		seeds, score := e.seedsFor(c), Score{c, math.NaN()}
		var result *Result
		var err error
		if !seedsSuffice {
			result, score.Index, err = e.completeAndScore(ctx, seeds, c)
		} else if seeds != nil {
			score.Index = seeds.length
		}
		if err != nil && (fewest == most || !errors.Is(err, ErrClusterCount)) {
			return nil, err
		}
		if curve = append(curve, score); score.Index < least.Index || (least.Clusters == 0 && !math.IsNaN(score.Index)) {
			best, least = result, score
		}
	}
	switch {
	case least.Clusters == 0 && e.opts.Index != nil:
		return nil, fmt.Errorf("the index is undefined for every number of clusters from %d to %d", fewest, most)
	case least.Clusters == 0:
		return nil, e.tooManyClusters(fewest)
	case seedsSuffice:
		var err error
		if best, err = e.complete(e.seedsFor(least.Clusters), least.Clusters); err != nil {
			return nil, err
		}
	}
	best.Curve = curve
	return best, nil
}

func (e *Engine) seedsFor(c int) (seeds *candidate) {
	e.schedule.Salt = mix(e.opts.Seed + mix(uint64(c)))
	e.timed(PhaseSeeds, func() { seeds = e.seeder.given(c) })
	return seeds
}

func (e *Engine) completeAndScore(ctx context.Context, seeds *candidate, c int) (*Result, float64, error) {
	result, err := e.complete(seeds, c)
	switch {
	case err != nil:
		return nil, math.NaN(), err
	case e.opts.Index == nil:
		return result, result.DescriptionLength, nil
	}
	index, err := e.opts.Index(ctx, result)
	if err != nil {
		return nil, math.NaN(), fmt.Errorf("the index at %d clusters: %w", c, err)
	}
	return result, index, nil
}
