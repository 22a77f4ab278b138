package metrics

import (
	"context"
	"math"

	"github.com/penumbra-graph/penumbra/sparse/lists"
)

// Match pairs clusters with classes, one to one, so that the most items agree.
// Accuracy is their share of all items, and recall the mean over classes of
// their share of the class. Of equally accurate pairings it takes the one with
// the highest recall, so that neither depends on the order of the items.
func Match(ctx context.Context, clusters, classes []int) (accuracy, recall float64, err error) {
	t, err := newContingency(clusters, classes)
	if err != nil {
		return 0, 0, err
	}
	m, err := t.match(ctx)
	return m.accuracy, m.recall, err
}

type matched struct{ accuracy, recall float64 }

func (t *contingency) match(ctx context.Context) (m matched, err error) {
	// One item outweighs the recalls of all classes.
	item := int64(math.MaxInt64/4) / int64(t.items+1)
	wholeClass := float64(item / int64(len(t.sizesB)+1))
	recall := func(c cell) float64 { return float64(c.count) / float64(t.sizesB[c.b]) }

	rows, columns := min(len(t.sizesA), len(t.sizesB)), max(len(t.sizesA), len(t.sizesB))
	offers := lists.Grouped(rows, func(add func(uint32, offer)) {
		for i, c := range t.cells {
			row, column := c.a, c.b
			if len(t.sizesB) == rows {
				row, column = column, row
			}
			add(row, offer{int64(c.count)*item + int64(recall(c)*wholeClass), column, uint32(i)})
		}
	})
	taken, err := assign(ctx, offers, columns)
	for _, o := range taken {
		m.accuracy += float64(t.cells[o.id].count)
		m.recall += recall(t.cells[o.id])
	}
	return matched{m.accuracy / float64(t.items), m.recall / float64(len(t.sizesB))}, err
}
