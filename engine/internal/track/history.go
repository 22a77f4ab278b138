// Package track carries clusters over from an earlier result: their members as a
// start, their ids, and an account of what changed.
package track

import (
	"fmt"

	"github.com/penumbra-graph/penumbra/engine/internal/fuzzy"
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// History is what an update keeps of the earlier result.
type History struct {
	// Labels are each present vertex's earlier strongest cluster, or Nowhere.
	Labels []uint32

	sizes []int // how many vertices each was the strongest of, removed ones too
	heirs []majority
	flows []flow
}

// Clusters returns the number of earlier clusters.
func (h *History) Clusters() int { return len(h.sizes) }

// strongest returns the strongest cluster of v, or Nowhere.
func strongest(m *sparse.Memberships, v int) uint32 {
	if row := m.Of(uint32(v)); len(row) > 0 {
		return row[0].Cluster
	}
	return partition.Nowhere
}

// Read takes in an earlier result. Vertex v was its vertex was[v], or v if was is nil.
func (h *History) Read(vertices int, earlier *sparse.Memberships, was []int32) error {
	if was != nil && len(was) != vertices {
		return fmt.Errorf("%d earlier numbers for %d vertices", len(was), vertices)
	}
	h.Labels, h.sizes = kernels.Resize(h.Labels, vertices), kernels.Zeroed(h.sizes, earlier.Clusters())
	for v := range h.Labels {
		source := v
		if was != nil {
			source = int(was[v])
		}
		switch {
		case source >= 0 && source < earlier.Vertices():
			h.Labels[v] = strongest(earlier, source)
		case source < 0 || was == nil:
			h.Labels[v] = partition.Nowhere
		default:
			return fmt.Errorf("vertex %d was vertex %d, but the earlier result has %d vertices", v, source, earlier.Vertices())
		}
	}
	for v := range earlier.Vertices() {
		if cluster := strongest(earlier, v); cluster != partition.Nowhere {
			h.sizes[cluster]++
		}
	}
	return nil
}

// majority is Boyer and Moore's vote: it ends with the label that most votes name, if one does.
type majority struct{ label, lead uint32 }

func (m *majority) vote(label uint32) {
	if m.lead == 0 {
		m.label = label
	}
	if m.label == label {
		m.lead++
	} else {
		m.lead--
	}
}

// loyalty is the share of the largest membership with which a vertex's earlier
// strongest cluster stays its strongest.
const loyalty = 2.0 / 3

// HoldTies keeps a shared vertex from changing sides with each edge: if the heir
// of its earlier cluster is nearly its strongest, that is promoted.
func (h *History) HoldTies(u *fuzzy.Table, threshold float64) {
	h.heirs = kernels.Zeroed(h.heirs, len(h.sizes))
	for v, earlier := range h.Labels {
		if now := u.Strongest(uint32(v)); earlier != partition.Nowhere && now != partition.Nowhere {
			h.heirs[earlier].vote(now)
		}
	}
	var spare fuzzy.Row
	for v, earlier := range h.Labels {
		if earlier == partition.Nowhere {
			continue
		}
		row := u.Row(uint32(v), &spare)
		place := row.Find(h.heirs[earlier].label)
		if place > 0 && row.All()[place].Degree >= loyalty*row.All()[0].Degree {
			row.Promote(place, threshold)
		}
	}
}
