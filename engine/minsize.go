package engine

import (
	"math"
	"slices"

	"github.com/penumbra-graph/penumbra/engine/internal/fuzzy"
	"github.com/penumbra-graph/penumbra/sparse"
)

// enforceMinSize merges each cluster that is the strongest of too few vertices
// into the one that it is most tied to. If that is none, or the unassigned
// vertices, it is dropped. The upper approximation of a merged cluster is the
// union of its parts'. If split, a cluster that this leaves in pieces is split.
func (e *Engine) enforceMinSize(m *sparse.Memberships, split bool) (*sparse.Memberships, error) {
	s, unassigned := &e.seeder, uint32(m.Clusters())
	labels, leads := make([]uint32, m.Vertices()), make([]float64, unassigned+1)
	for v, cluster := range m.Strongest() {
		labels[v] = min(uint32(cluster), unassigned)
		leads[labels[v]]++
	}
	least := float64(e.opts.MinSize)
	if leads[unassigned] = math.Inf(1); slices.Min(leads) >= least {
		return m, nil
	}

	s.ladder.reset(&e.affinity)
	vertices, coarse := s.ladder.top(), s.ladder.push()
	s.aggregator.build(e.machine, vertices, labels, len(leads), coarse)
	for cluster := range coarse.volume {
		coarse.volume[cluster]++ // so that a cluster without edges counts too
	}
	steps := s.merger.plan(e.machine, coarse, func(cluster uint32) float64 { return leads[cluster] }, func(_ int, lightest float64) bool { return lightest < least })
	s.merger.replay(coarse, steps, &s.trial)
	merged, kept := s.trial.labels, uint32(s.trial.kept())

	rows := make([]fuzzy.Row, m.Vertices())
	for v := range uint32(m.Vertices()) {
		r := &rows[v]
		for _, entry := range m.Of(v) {
			cluster := merged[entry.Cluster]
			if cluster < kept && cluster != merged[unassigned] && r.Find(cluster) < 0 {
				r.Insert(fuzzy.Tie{Cluster: cluster, Degree: float32(entry.Degree), Support: float32(entry.Support)})
			}
		}
		r.Normalize(e.opts.Threshold)
	}
	m, err := e.finisher.run(&e.affinity.graph, fuzzy.TableOf(int(kept), rows), tidying{split: split, mergeDuplicates: true})
	if err != nil {
		return nil, err
	}
	return e.enforceMinSize(m, split)
}
