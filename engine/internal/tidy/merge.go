package tidy

import (
	"math"
	"slices"

	"github.com/penumbra-graph/penumbra/engine/internal/affinity"
	"github.com/penumbra-graph/penumbra/engine/internal/fuzzy"
	"github.com/penumbra-graph/penumbra/engine/internal/louvain"
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// undersized maps each cluster that is the strongest of too few vertices to the one
// that it is most tied to. If that is none, or the unassigned vertices, it maps it
// to Nowhere. It returns nil if all are large enough.
func undersized(m *kernels.Machine, g *affinity.Graph, memberships *sparse.Memberships, minSize int) (mergers []uint32) {
	if minSize < 2 {
		return nil
	}
	unassigned, least := uint32(memberships.Clusters()), float64(minSize)
	labels, leads := make([]uint32, memberships.Vertices()), make([]float64, unassigned+1)
	for v, cluster := range memberships.Strongest() {
		labels[v] = min(uint32(cluster), unassigned)
		leads[labels[v]]++
	}
	leads[unassigned] = math.Inf(1)
	if slices.Min(leads) >= least {
		return nil
	}

	var clusters louvain.Level
	vertices := louvain.Level{Graph: g.Graph, Groups: partition.Groups{Volume: g.Strength}}
	new(louvain.Aggregator).Aggregate(m, &vertices, labels, len(leads), &clusters)
	for cluster := range clusters.Volume {
		clusters.Volume[cluster]++ // so that a cluster without edges counts too
	}
	var outcome partition.Partition
	kept := new(louvain.Merger).Merge(m, &clusters, leads, func(_ int, lightest float64) bool { return lightest < least }, &outcome)
	mergers, dropped := outcome.Labels[:unassigned], outcome.Labels[unassigned]
	for cluster, into := range mergers {
		if into == dropped || int(into) >= kept {
			mergers[cluster] = partition.Nowhere
		}
	}
	return mergers
}

// merged returns U after each cluster i has become mergers[i], which is at most the
// number of clusters. A vertex keeps the strongest of its memberships in the parts,
// so the upper approximation of a merged cluster is the union of theirs.
func merged(memberships *sparse.Memberships, mergers []uint32, threshold float64) *fuzzy.Table {
	rows := make([]fuzzy.Row, memberships.Vertices())
	for v := range rows {
		for _, entry := range memberships.Of(uint32(v)) {
			if cluster := mergers[entry.Cluster]; cluster != partition.Nowhere && rows[v].Find(cluster) < 0 {
				rows[v].Insert(fuzzy.Tie{Cluster: cluster, Degree: float32(entry.Degree), Support: float32(entry.Support)})
			}
		}
		rows[v].Normalize(threshold)
	}
	return fuzzy.TableOf(len(mergers)+1, rows)
}
