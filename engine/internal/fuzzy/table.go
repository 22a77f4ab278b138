package fuzzy

import (
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// Row is the memberships of one vertex, by falling degree.
type Row struct {
	count uint8
	upper uint8 // how many of them are in upper approximations
	ties  [kernels.MaxMemberships]Tie
}

// Tie is one membership.
type Tie struct {
	Cluster         uint32
	Degree, Support float32
}

// All returns the memberships, in the row's own memory.
func (r *Row) All() []Tie { return r.ties[:r.count] }

// InUpper returns those that put the vertex in an upper approximation.
func (r *Row) InUpper() []Tie { return r.ties[:r.upper] }

// Core reports whether the vertex is in a lower approximation.
func (r *Row) Core() bool { return r.upper == 1 }

// Find returns the place of a cluster among the memberships, or -1.
func (r *Row) Find(cluster uint32) int {
	for i, tie := range r.All() {
		if tie.Cluster == cluster {
			return i
		}
	}
	return -1
}

// Insert adds a tie in order. A full row loses its weakest.
func (r *Row) Insert(tie Tie) {
	at := int(r.count)
	r.count = min(r.count+1, kernels.MaxMemberships)
	for ; at > 0 && r.ties[at-1].Degree < tie.Degree; at-- {
		if at < kernels.MaxMemberships {
			r.ties[at] = r.ties[at-1]
		}
	}
	if at < kernels.MaxMemberships {
		r.ties[at] = tie
	}
}

// Normalize makes the degrees sum to 1 and finds the upper approximations.
func (r *Row) Normalize(threshold float64) {
	var sum float32
	for _, tie := range r.All() {
		sum += tie.Degree
	}
	r.upper = 0
	for i := range r.All() {
		r.ties[i].Degree /= sum
		r.upper += uint8(kernels.Indicator(sparse.InUpper(float64(r.ties[i].Degree), float64(r.ties[0].Degree), threshold)))
	}
}

// Promote makes the membership at a place the strongest. It and those ahead of it
// share their degrees evenly, with it 0.1% in front.
func (r *Row) Promote(place int, threshold float64) {
	const justInFront = 1.001
	var sum float32
	for _, tie := range r.ties[:place+1] {
		sum += tie.Degree
	}
	r.ties[0], r.ties[place] = r.ties[place], r.ties[0]
	for i := range place + 1 {
		r.ties[i].Degree = sum / float32(place+1)
	}
	r.ties[0].Degree *= justInFront
	r.Normalize(threshold)
}

// Export writes the memberships to out, with their regions, and with degrees that
// sum to 1 in double precision.
func (r *Row) Export(out []sparse.Membership) {
	var sum float64
	for _, tie := range r.All() {
		sum += float64(tie.Degree)
	}
	for i, tie := range r.All() {
		region := sparse.Boundary
		if i >= int(r.upper) {
			region = sparse.Outside
		} else if r.Core() {
			region = sparse.Core
		}
		out[i] = sparse.Membership{Cluster: tie.Cluster, Region: region, Degree: float64(tie.Degree) / sum, Support: float64(tie.Support)}
	}
}

// Table is the membership matrix U. Most vertices are plain, wholly in one
// cluster, and take no row.
type Table struct {
	Clusters int
	// slot is a plain vertex's cluster, Clusters plus the number of a row for
	// other vertices, or Nowhere.
	slot    []uint32
	support []float32 // of plain vertices
	rows    []Row
}

// TableOf returns a table that takes over one row for each vertex.
func TableOf(clusters int, rows []Row) *Table {
	t := &Table{Clusters: clusters, slot: make([]uint32, len(rows)), support: make([]float32, len(rows)), rows: rows}
	for v := range t.slot {
		t.slot[v] = uint32(clusters + v)
	}
	return t
}

// Vertices returns the number of vertices.
func (t *Table) Vertices() int { return len(t.slot) }

func (t *Table) plain(v uint32) bool { return t.slot[v] < uint32(t.Clusters) }

// Row returns the row of v, which for a plain or unassigned vertex it writes to spare.
func (t *Table) Row(v uint32, spare *Row) *Row {
	switch slot := t.slot[v]; {
	case slot == partition.Nowhere:
		spare.count, spare.upper = 0, 0
	case t.plain(v):
		spare.count, spare.upper, spare.ties[0] = 1, 1, Tie{slot, 1, t.support[v]}
	default:
		return &t.rows[slot-uint32(t.Clusters)]
	}
	return spare
}

// Strongest returns the strongest cluster of v, or Nowhere.
func (t *Table) Strongest(v uint32) uint32 {
	slot := t.slot[v]
	if t.plain(v) || slot == partition.Nowhere {
		return slot
	}
	if row := &t.rows[slot-uint32(t.Clusters)]; row.count > 0 {
		return row.ties[0].Cluster
	}
	return partition.Nowhere
}

// assign puts v wholly in a cluster. It keeps any support that it had there.
func (t *Table) assign(v, cluster uint32) {
	var spare Row
	row, support := t.Row(v, &spare), float32(0)
	if place := row.Find(cluster); place >= 0 {
		support = row.ties[place].Support
	}
	t.slot[v], t.support[v] = cluster, support
}

// HoldCount makes each cluster the strongest of minSize vertices, and
// of one at least: a cluster that has too few gets its seeds back.
func (t *Table) HoldCount(seeds []uint32, minSize int) {
	for restoring := true; restoring; {
		restoring = false
		leads := make([]int, t.Clusters)
		for v := range uint32(len(seeds)) {
			if cluster := t.Strongest(v); cluster != partition.Nowhere {
				leads[cluster]++
			}
		}
		for v, label := range seeds {
			if label != partition.Nowhere && leads[label] < max(minSize, 1) && t.slot[v] != label {
				t.assign(uint32(v), label)
				restoring = true
			}
		}
	}
}
