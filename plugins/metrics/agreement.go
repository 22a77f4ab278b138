package metrics

import (
	"context"

	"github.com/penumbra-graph/penumbra/plugins"
	"github.com/penumbra-graph/penumbra/sparse/lists"
)

// againstTruth are the metrics that compare the memberships with the truth, on
// the vertices that have a label.
var againstTruth = []plugins.Metric{
	onLabelings("rand", "Rand index", (*contingency).rand),
	onLabelings("ari", "adjusted Rand index", (*contingency).ari),
	onLabelings("mi", "mutual information, in nats", (*contingency).mutualInformation),
	onLabelings("nmi", "mutual information over the geometric mean of the entropies", Geometric.nmi),
	onLabelings("nmi-mean", "mutual information over the mean entropy", Arithmetic.nmi),
	onLabelings("ami", "adjusted mutual information, by the larger entropy", Max.ami),
	onLabelings("ami-mean", "adjusted mutual information, by the mean entropy", Arithmetic.ami),
	onMatching("accuracy", "share of vertices in the cluster matched to their class", func(m matched) float64 { return m.accuracy }),
	onMatching("recall", "that share within a class, as a mean over classes", func(m matched) float64 { return m.recall }),
	onCovers("onmi", "overlapping normalised mutual information", func(_ context.Context, p *coverPair) (plugins.Score, error) {
		return plugins.Score{Value: p.onmi()}, nil
	}),
	onCovers("omega", "Omega index: the adjusted Rand index for overlaps", func(ctx context.Context, p *coverPair) (plugins.Score, error) {
		omega, err := p.omega(ctx)
		return plugins.Score{Value: omega}, err
	}),
	onCovers("f1", "mean F1 of each cluster and class with its best match", func(_ context.Context, p *coverPair) (plugins.Score, error) {
		average, byCluster := p.f1()
		return plugins.Score{Value: average, PerCluster: byCluster}, nil
	}),
}

type (
	labelingsKey struct{}
	matchingKey  struct{}
	coversKey    struct{}
)

func onTruth(name, description string, score func(context.Context, *plugins.Input) (plugins.Score, error)) plugins.Metric {
	info := plugins.Info{Name: name, Description: description, Needs: plugins.Memberships | plugins.Truth, HigherIsBetter: true}
	return plugins.NewMetric(info, func(ctx context.Context, in *plugins.Input) (plugins.Score, error) {
		if core, boundary, _ := in.Truth.Census(); core+boundary == 0 {
			return plugins.Undefined("no vertex has a label"), nil
		}
		return score(ctx, in)
	})
}

func onContingency(name, description string, score func(context.Context, *plugins.Input, *contingency) (float64, error)) plugins.Metric {
	return onTruth(name, description, func(ctx context.Context, in *plugins.Input) (plugins.Score, error) {
		if _, shared, _ := in.Truth.Census(); shared > 0 {
			return plugins.Undefined("the truth overlaps"), nil
		}
		t, err := plugins.Shared(in, labelingsKey{}, func() (*contingency, error) {
			found, known, labelled := in.Memberships.Strongest(), in.Truth.Strongest(), 0
			for v, class := range known {
				if class >= 0 {
					found[labelled], known[labelled] = found[v], class
					labelled++
				}
			}
			return newContingency(found[:labelled], known[:labelled])
		})
		if err != nil {
			return plugins.Score{}, err
		}
		value, err := score(ctx, in, t)
		return plugins.Score{Value: value}, err
	})
}

func onLabelings(name, description string, score func(*contingency) float64) plugins.Metric {
	return onContingency(name, description, func(_ context.Context, _ *plugins.Input, t *contingency) (float64, error) {
		return score(t), nil
	})
}

func onMatching(name, description string, score func(matched) float64) plugins.Metric {
	return onContingency(name, description, func(ctx context.Context, in *plugins.Input, t *contingency) (float64, error) {
		m, err := plugins.Shared(in, matchingKey{}, func() (matched, error) { return t.match(ctx) })
		return score(m), err
	})
}

func onCovers(name, description string, score func(context.Context, *coverPair) (plugins.Score, error)) plugins.Metric {
	return onTruth(name, description, func(ctx context.Context, in *plugins.Input) (plugins.Score, error) {
		p, _ := plugins.Shared(in, coversKey{}, func() (*coverPair, error) { return labelledCovers(in), nil })
		s, err := score(ctx, p)
		return withoutSingletons(s, in), err
	})
}

// labelledCovers returns the upper approximations and the classes, on the vertices that have a label.
func labelledCovers(in *plugins.Input) *coverPair {
	itemOf, items := make([]uint32, in.Vertices()), uint32(0)
	for v := range itemOf {
		if itemOf[v] = nobody; len(in.Truth.Of(uint32(v))) > 0 {
			itemOf[v] = items
			items++
		}
	}
	labelled := func(members *lists.Lists[member]) cover {
		return coverOfSets(lists.Grouped(members.Groups(), func(add func(uint32, uint32)) {
			for set := range uint32(members.Groups()) {
				for _, m := range members.Of(set) {
					if item := itemOf[m.vertex]; item != nobody {
						add(set, item)
					}
				}
			}
		}), int(items))
	}
	return newCoverPair(labelled(membersOf(in.Memberships, upper)), labelled(membersOf(in.Truth, upper)))
}
