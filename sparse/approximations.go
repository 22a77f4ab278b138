package sparse

import "slices"

// Lower returns the cluster's lower approximation, its core, in rising order.
func (m *Memberships) Lower(cluster int) []uint32 {
	return slices.Clip(m.members()[cluster][:m.sizes[cluster][Core]])
}

// Boundary returns the vertices that the cluster shares with others, in rising order.
func (m *Memberships) Boundary(cluster int) []uint32 {
	return m.Upper(cluster)[m.sizes[cluster][Core]:]
}

// Upper returns the cluster's upper approximation: its core, then its boundary.
func (m *Memberships) Upper(cluster int) []uint32 {
	size := m.sizes[cluster]
	return slices.Clip(m.members()[cluster][:size[Core]+size[Boundary]])
}

// Cover returns the upper approximation of every cluster.
func (m *Memberships) Cover() [][]uint32 {
	cover := make([][]uint32, m.Clusters())
	for cluster := range cover {
		cover[cluster] = m.Upper(cluster)
	}
	return cover
}

// Members returns every vertex with a membership in the cluster: its upper
// approximation, then those outside it.
func (m *Memberships) Members(cluster int) []uint32 { return m.members()[cluster] }

// Accuracy returns the cluster's approximation accuracy, |lower| / |upper|, or
// 0 if both are empty. Its roughness is 1 less this.
func (m *Memberships) Accuracy(cluster int) float64 {
	size := m.sizes[cluster]
	return ratio(size[Core], size[Core]+size[Boundary])
}

// PartitionAccuracy returns A = sum |lower| / sum |upper|, or 0 without clusters.
func (m *Memberships) PartitionAccuracy() float64 {
	core := m.total(Core)
	return ratio(core, core+m.total(Boundary))
}

// PartitionQuality returns Q = sum |lower| / vertices, or 0 without vertices.
func (m *Memberships) PartitionQuality() float64 { return ratio(m.total(Core), m.Vertices()) }

// Census returns how many vertices lie in a core, on boundaries, and in no cluster.
func (m *Memberships) Census() (core, boundary, unassigned int) {
	for v := range m.Vertices() {
		if m.offsets[v] == m.offsets[v+1] {
			unassigned++
		}
	}
	core = m.total(Core)
	return core, m.Vertices() - core - unassigned, unassigned
}

func (m *Memberships) total(region Region) (sum int) {
	for _, size := range m.sizes {
		sum += size[region]
	}
	return sum
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

func (m *Memberships) listMembers() [][]uint32 {
	members := make([][]uint32, len(m.sizes))
	next := make([][Outside + 1]int, len(m.sizes))
	free := make([]uint32, len(m.entries))
	for cluster, size := range m.sizes {
		upper := size[Core] + size[Boundary]
		all := upper + size[Outside]
		members[cluster], free = free[:all:all], free[all:]
		next[cluster] = [...]int{Core: 0, Boundary: size[Core], Outside: upper}
	}
	for v := range uint32(m.Vertices()) {
		for _, entry := range m.Of(v) {
			at := &next[entry.Cluster][entry.Region]
			members[entry.Cluster][*at] = v
			*at++
		}
	}
	return members
}
