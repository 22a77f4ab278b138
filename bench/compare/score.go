// Package compare scores clusterings and sets algorithms side by side. It takes
// any plugins.Metric or plugins.Algorithm, whether in this process or from a host.
package compare

import (
	"context"
	"math"

	"github.com/penumbra-graph/penumbra/engine"
	"github.com/penumbra-graph/penumbra/plugins"
)

// Parameters are the values that a user has set, by metric or algorithm and then by name.
type Parameters map[string]map[string]float64

// Scored is what one metric gave. After an error its value is NaN.
type Scored struct {
	Metric plugins.Info
	plugins.Score
	Err error
}

// Score runs each metric on in. One that fails does not stop the others.
func Score(ctx context.Context, metrics []plugins.Metric, in plugins.Input, parameters Parameters) []Scored {
	in.Cache = new(plugins.Cache)
	scores := make([]Scored, len(metrics))
	for i, metric := range metrics {
		s := &scores[i]
		s.Metric = metric.Describe()
		in.Parameters = parameters[s.Metric.Name]
		if s.Score, s.Err = metric.Score(ctx, &in); s.Err != nil {
			s.Score = plugins.Score{Value: math.NaN()}
		}
	}
	return scores
}

// Takes returns the inputs that any of the functions would take, if all were there.
func Takes[F plugins.Function](functions ...F) (inputs plugins.Inputs) {
	for _, function := range functions {
		inputs |= function.Describe().Takes(^plugins.Inputs(0))
	}
	return inputs
}

// OnEdges returns a similarity in the form that plugins take.
func OnEdges(ctx context.Context, similarity *engine.Similarity, workers int) (*plugins.EdgeSimilarity, error) {
	arcs, err := similarity.CombinedArcs(ctx, workers)
	if err != nil {
		return nil, err
	}
	return &plugins.EdgeSimilarity{Alpha: similarity.Alpha(), Arcs: arcs}, nil
}

// AddSimilarity gives in the similarity that the engine would use with opts.
func AddSimilarity(ctx context.Context, in *plugins.Input, opts engine.Options) error {
	similarity, err := engine.NewSimilarity(ctx, in.Graph, opts)
	if err == nil {
		in.Similarity, err = OnEdges(ctx, similarity, opts.Workers)
	}
	return err
}

// Index makes a metric the engine.Options.Index for the graph of in. The engine
// keeps the lowest index, so a metric whose higher values are better is negated.
func Index(metric plugins.Metric, in plugins.Input, parameters Parameters) func(context.Context, *engine.Result) (float64, error) {
	return func(ctx context.Context, result *engine.Result) (_ float64, err error) {
		if in.Similarity == nil && Takes(metric)&plugins.Similarity != 0 {
			if in.Similarity, err = OnEdges(ctx, result.Similarity, in.Workers); err != nil {
				return 0, err
			}
		}
		in.Memberships = result.Memberships
		scored := Score(ctx, []plugins.Metric{metric}, in, parameters)[0]
		if scored.Metric.HigherIsBetter {
			return -scored.Value, scored.Err
		}
		return scored.Value, scored.Err
	}
}
