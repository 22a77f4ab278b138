package track

import (
	"cmp"
	"maps"
	"slices"

	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/sparse"
)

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
