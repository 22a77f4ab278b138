package metrics

import (
	"github.com/penumbra-graph/penumbra/sparse"
	"github.com/penumbra-graph/penumbra/sparse/lists"
)

// member is a vertex and how far it belongs to a cluster.
type member struct {
	vertex uint32
	degree float64
}

// view says what the membership of some rank in a vertex's row counts for.
type view func(rank int, entry sparse.Membership) float64

func graded(_ int, entry sparse.Membership) float64 { return entry.Degree }

func strongest(rank int, _ sparse.Membership) float64 { return indicator(rank == 0) }

func upper(_ int, entry sparse.Membership) float64 { return indicator(entry.Region != sparse.Outside) }

func indicator(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// membersOf lists the members of each cluster, and then each unassigned vertex
// as a cluster of its own.
func membersOf(m *sparse.Memberships, degreeOf view) *lists.Lists[member] {
	_, _, unassigned := m.Census()
	return lists.Grouped(m.Clusters()+unassigned, func(add func(uint32, member)) {
		singleton := uint32(m.Clusters())
		for v := range uint32(m.Vertices()) {
			row := m.Of(v)
			if len(row) == 0 {
				add(singleton, member{v, 1})
				singleton++
			}
			for rank, entry := range row {
				if degree := degreeOf(rank, entry); degree > 0 {
					add(entry.Cluster, member{v, degree})
				}
			}
		}
	})
}
