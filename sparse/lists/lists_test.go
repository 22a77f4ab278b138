package lists

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEachGroupListsItsItemsInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var reused Lists[uint32]
	for range 200 {
		groups, labels := random.IntN(8), make([]uint32, random.IntN(40))
		want := make([][]uint32, 10)
		for i := range labels {
			labels[i] = random.Uint32N(10)
			want[labels[i]] = append(want[labels[i]], uint32(i))
		}
		ByLabel(&reused, labels, groups)
		all := Grouped(len(want), func(add func(group, item uint32)) {
			for i, label := range labels {
				add(label, uint32(i))
			}
		})
		if reused.Groups() != groups || len(all.Items) != len(labels) {
			t.Fatalf("%d groups and %d items from %v", reused.Groups(), len(all.Items), labels)
		}
		for group := range uint32(groups) {
			if !slices.Equal(reused.Of(group), want[group]) || !slices.Equal(all.Of(group), want[group]) {
				t.Fatalf("group %d of %v: %v and %v", group, labels, reused.Of(group), all.Of(group))
			}
		}
	}
}
