// Package track carries clusters over from an earlier result: their members as a
// start, their ids, and an account of what changed.
package track

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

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

// Changes says, by id, what became of the earlier clusters and where new ones
// came from. A cluster that it does not name has kept its id.
type Changes struct {
	// Appeared are new clusters that come from no one earlier cluster, and
	// Vanished are earlier clusters that went into no one present cluster.
	Appeared, Vanished []int
	Merged             []Merge
	Split              []Split
	// Carried vertices have a cluster in both results. Kept are those of them
	// whose strongest cluster has the same id.
	Carried, Kept int
}

// Merge says that the earlier clusters From are now the cluster Into, which
// usually has the id of the one that gave it most vertices.
type Merge struct {
	From []int
	Into int
}

// Split says that the earlier cluster From is now the clusters Into. The one that
// got most of its vertices usually has its id.
type Split struct {
	From int
	Into []int
}

// flow counts the vertices whose strongest cluster was from and is to.
type flow struct {
	from, to uint32
	vertices int
}

// countFlows fills h.flows, largest first, and returns how many vertices each present cluster leads.
func (h *History) countFlows(now *sparse.Memberships) (sizes []int) {
	sizes, h.flows = make([]int, now.Clusters()), h.flows[:0]
	// Most vertices follow their cluster's latest flow, which spares the map.
	latest, places := slices.Repeat([]int{-1}, len(h.sizes)), map[[2]uint32]int{}
	for v, from := range h.Labels {
		to := strongest(now, v)
		if to == partition.Nowhere {
			continue
		}
		sizes[to]++
		if from == partition.Nowhere {
			continue
		}
		if latest[from] < 0 || h.flows[latest[from]].to != to {
			place, known := places[[2]uint32{from, to}]
			if !known {
				place, h.flows = len(h.flows), append(h.flows, flow{from: from, to: to})
				places[[2]uint32{from, to}] = place
			}
			latest[from] = place
		}
		h.flows[latest[from]].vertices++
	}
	slices.SortFunc(h.flows, func(a, b flow) int {
		return cmp.Or(b.vertices-a.vertices, cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to))
	})
	return sizes
}

// PassOn gives the present clusters their ids. From the largest flow down, an id
// goes with a flow that is a third or more of either of its clusters. A cluster
// left without a partner merged, or split off, if one flow is over half of it.
func (h *History) PassOn(earlier, now *sparse.Memberships) (*sparse.Memberships, *Changes, error) {
	const none = -1
	sizes, changes := h.countFlows(now), new(Changes)
	ids, passed := slices.Repeat([]int{none}, now.Clusters()), make([]bool, earlier.Clusters())
	for _, f := range h.flows {
		changes.Carried += f.vertices
		if !passed[f.from] && ids[f.to] == none && f.vertices > (min(h.sizes[f.from], sizes[f.to])-1)/3 {
			ids[f.to], passed[f.from] = earlier.ID(int(f.from)), true
			changes.Kept += f.vertices
		}
	}
	next, explained := earlier.NextID(), make([]bool, now.Clusters())
	for cluster, id := range ids {
		explained[cluster] = id != none
		if id == none {
			ids[cluster], next = next, next+1
		}
	}

	merged, split := map[int][]int{}, map[int][]int{}
	ended := slices.Clone(passed)
	for _, f := range h.flows {
		from, to := earlier.ID(int(f.from)), ids[f.to]
		if !ended[f.from] && f.vertices > h.sizes[f.from]/2 {
			merged[to], ended[f.from] = append(merged[to], from), true
		}
		if !explained[f.to] && f.vertices > sizes[f.to]/2 {
			split[from], explained[f.to] = append(split[from], to), true
		}
	}
	for cluster, accounted := range ended {
		if id := earlier.ID(cluster); !accounted {
			changes.Vanished = append(changes.Vanished, id)
		} else if passed[cluster] {
			addItself(merged, id)
			addItself(split, id)
		}
	}
	slices.Sort(changes.Vanished)
	for cluster, accounted := range explained {
		if !accounted {
			changes.Appeared = append(changes.Appeared, ids[cluster])
		}
	}
	for _, id := range slices.Sorted(maps.Keys(merged)) {
		changes.Merged = append(changes.Merged, Merge{slices.Sorted(slices.Values(merged[id])), id})
	}
	for _, id := range slices.Sorted(maps.Keys(split)) {
		changes.Split = append(changes.Split, Split{id, slices.Sorted(slices.Values(split[id]))})
	}
	now, err := now.WithIDs(ids, next)
	return now, changes, err
}

// addItself counts a cluster that kept its id among the parts of its merge or split, if it has one.
func addItself(parts map[int][]int, id int) {
	if others, found := parts[id]; found {
		parts[id] = append(others, id)
	}
}
