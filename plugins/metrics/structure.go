package metrics

import (
	"context"
	"fmt"
	"math"

	"github.com/penumbra-graph/penumbra/plugins"
)

var resolution = plugins.Parameter{Name: "resolution", Description: "the factor on the expected weight", Default: 1}

// The metrics of how well clusters fit the edges. Each is undefined for a graph
// without any. A self-loop counts twice in a vertex's strength k, and W is the
// total weight.
var (
	// Modularity is Newman and Girvan's Q of each vertex's strongest cluster.
	Modularity = onFlows(strongest, modularity, plugins.Info{
		Name: "modularity", Description: "modularity of the strongest clusters",
		HigherIsBetter: true, Parameters: []plugins.Parameter{resolution},
	})
	// OverlapModularity is Q for graded memberships, and equals it on a partition:
	//
	//	sum over clusters of  sum_jl A_jl u_j u_l / 2W - (sum_j k_j u_j / 2W)^2
	OverlapModularity = onFlows(graded, modularity, plugins.Info{
		Name: "overlap-modularity", Description: "modularity of the graded memberships",
		HigherIsBetter: true, Parameters: []plugins.Parameter{resolution},
	})
	// Conductance is the mean over the upper approximations of
	//
	//	weight leaving / min(volume, 2W - volume)
	//
	// where that is defined.
	Conductance = onFlows(upper, conductance, plugins.Info{
		Name: "conductance", Description: "mean share of a cluster's weight that leaves it",
	})
	// MapEquation is the two-level code length of a random walk, in bits a step,
	// for each vertex's strongest cluster (Rosvall and Bergstrom 2008). As in
	// Infomap, a self-loop counts once here.
	MapEquation = onFlows(strongest, mapEquation, plugins.Info{
		Name: "map-equation", Description: "bits a step to describe a random walk by the strongest clusters",
	})
)

// onFlows makes a metric of a score whose values by cluster include the singletons.
func onFlows(degreeOf view, score func(*flows, *plugins.Input) (plugins.Score, error), info plugins.Info) plugins.Metric {
	info.Needs = plugins.Graph | plugins.Memberships
	return plugins.NewMetric(info, func(_ context.Context, in *plugins.Input) (plugins.Score, error) {
		f := newFlows(in.Graph, membersOf(in.Memberships, degreeOf))
		if f == nil {
			return plugins.Undefined("the graph has no edges"), nil
		}
		s, err := score(f, in)
		return withoutSingletons(s, in), err
	})
}

func withoutSingletons(s plugins.Score, in *plugins.Input) plugins.Score {
	s.PerCluster = s.PerCluster[:min(len(s.PerCluster), in.Memberships.Clusters())]
	return s
}

func modularity(f *flows, in *plugins.Input) (plugins.Score, error) {
	gamma := in.Parameters[resolution.Name]
	if !(gamma >= 0 && gamma <= math.MaxInt32) {
		return plugins.Score{}, fmt.Errorf("the resolution is %v, but must be from 0 to %d", gamma, math.MaxInt32)
	}
	terms := make([]float64, len(f.volume))
	for cluster, volume := range f.volume {
		terms[cluster] = volume - f.cut[cluster] - gamma*volume*volume
	}
	return plugins.Score{Value: sum(terms), PerCluster: terms}, nil
}

func conductance(f *flows, _ *plugins.Input) (plugins.Score, error) {
	values := make([]float64, len(f.volume))
	for cluster, volume := range f.volume {
		// The weight that leaves arrives in the rest, however 1 - volume rounds.
		values[cluster] = f.cut[cluster] / min(volume, max(1-volume, f.cut[cluster]))
	}
	s := plugins.Score{Value: meanOfDefined(values), PerCluster: values}
	if math.IsNaN(s.Value) {
		s.Note = "every cluster holds all the edges"
	}
	return s, nil
}

func mapEquation(f *flows, _ *plugins.Input) (plugins.Score, error) {
	total := 1 - sum(f.loop)
	nats := -surprise(sum(f.cut) / total)
	for cluster := range uint32(f.members.Groups()) {
		exit, visits := f.cut[cluster]/total, 0.0
		for _, m := range f.members.Of(cluster) {
			rate := (f.strength[m.vertex] - f.loop[m.vertex]) / total
			nats, visits = nats+surprise(rate), visits+rate
		}
		nats += 2*surprise(exit) - surprise(exit+visits)
	}
	return plugins.Score{Value: nats / math.Ln2}, nil
}
