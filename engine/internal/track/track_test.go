package track

import (
	"testing"

	"github.com/penumbra-graph/penumbra/sparse"
)

func hard(t *testing.T, clusters int, labels ...uint32) *sparse.Memberships {
	offsets, entries := []int64{0}, []sparse.Membership{}
	for v, label := range labels {
		offsets, entries = append(offsets, int64(v+1)), append(entries, sparse.Membership{Cluster: label, Degree: 1, Region: sparse.Core})
	}
	m, err := sparse.FromRegions(clusters, offsets, entries)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestIdsFollowTheVertices(t *testing.T) {
	earlier, now := hard(t, 2, 0, 0, 0, 1, 1, 1), hard(t, 2, 1, 1, 0, 0, 0, 0)
	var h History
	if err := h.Read(6, earlier, nil); err != nil {
		t.Fatal(err)
	}
	named, _, err := h.PassOn(earlier, now)
	if err != nil {
		t.Fatal(err)
	}
	for v, want := range map[uint32]int{0: 0, 5: 1} {
		if got := named.ID(int(named.Of(v)[0].Cluster)); got != want {
			t.Errorf("vertex %d is in cluster %d, want %d", v, got, want)
		}
	}
	if h.Read(2, earlier, []int32{0, 6}) == nil {
		t.Error("it took an earlier vertex that never was")
	}
}
