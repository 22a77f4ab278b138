package graphio

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/penumbra-graph/penumbra/sparse"
	"github.com/penumbra-graph/penumbra/sparse/lists"
)

// clusteringBuilder collects memberships in any order.
type clusteringBuilder struct {
	ids      *interner
	labels   []string
	numbers  map[string]uint32 // of labels
	vertices []uint32
	entries  []sparse.Membership
	// graded entries have degrees, and perhaps regions.
	graded, regions bool
}

func newClusteringBuilder() *clusteringBuilder {
	return &clusteringBuilder{ids: newInterner(), numbers: map[string]uint32{}}
}

func (b *clusteringBuilder) add(v uint32, label []byte, entry sparse.Membership) {
	if missing(label) || b.graded && entry.Degree == 0 {
		return
	}
	// pandas writes 1 as 1.0 in a column that has gaps.
	if digits, ok := bytes.CutSuffix(label, []byte(".0")); ok {
		if _, ok := whole(bytes.TrimPrefix(digits, []byte("-"))); ok {
			label = digits
		}
	}
	var known bool
	if entry.Cluster, known = b.numbers[string(label)]; !known {
		entry.Cluster = uint32(len(b.labels))
		b.labels = append(b.labels, string(label))
		b.numbers[string(label)] = entry.Cluster
	}
	b.vertices, b.entries = append(b.vertices, v), append(b.entries, entry)
}

// noise returns the label -1, which scikit-learn gives to points in no cluster,
// unless it is a class: beside 1 alone, or beside other negative numbers.
func (b *clusteringBuilder) noise() (label string) {
	for _, l := range b.labels {
		if l == "-1" {
			label = l
		} else if strings.HasPrefix(l, "-") {
			return ""
		}
	}
	if len(b.labels) == 2 && slices.ContainsFunc(b.labels, func(l string) bool { return l == "1" || l == "+1" }) {
		return ""
	}
	return label
}

// orderLabels sets c.Labels, and returns each collected label's cluster, or -1.
func (b *clusteringBuilder) orderLabels(c *Clustering) []int {
	noise := b.noise()
	if c.Labels = slices.DeleteFunc(slices.Clone(b.labels), func(l string) bool { return l == noise }); noise != "" {
		c.Notes = append(c.Notes, "the label -1 was taken for no cluster")
	}
	values := make(map[string]float64, len(c.Labels))
	for _, label := range c.Labels {
		if value, err := strconv.ParseFloat(label, 64); err == nil && value == math.Trunc(value) {
			values[label] = value
		}
	}
	if len(values) == len(c.Labels) {
		slices.SortStableFunc(c.Labels, func(x, y string) int { return cmp.Compare(values[x], values[y]) })
	}
	clusters := slices.Repeat([]int{-1}, len(b.labels))
	for cluster, label := range c.Labels {
		clusters[b.numbers[label]] = cluster
	}
	return clusters
}

func (b *clusteringBuilder) build(c *Clustering) (*Clustering, error) {
	c.Names = new(b.ids.names)
	clusters := b.orderLabels(c)
	rows := lists.Grouped(c.Names.Len(), func(add func(uint32, sparse.Membership)) {
		for i, entry := range b.entries {
			if clusters[entry.Cluster] >= 0 {
				entry.Cluster = uint32(clusters[entry.Cluster])
				add(b.vertices[i], entry)
			}
		}
	})

	offsets, kept := make([]int64, c.Names.Len()+1), rows.Items[:0]
	var err error
	for v := range uint32(c.Names.Len()) {
		row, rowErr := b.settle(rows.Of(v))
		if rowErr != nil {
			return nil, fmt.Errorf("vertex %s: %w", excerpt(c.Names.bytes(v)), rowErr)
		}
		kept = append(kept, row...)
		offsets[v+1] = int64(len(kept))
	}
	if b.regions {
		c.Memberships, err = sparse.FromRegions(len(c.Labels), offsets, kept)
	} else {
		const threshold = 0.25
		c.Memberships, err = sparse.NewMemberships(len(c.Labels), offsets, kept, threshold)
	}
	if rowErr, ok := errors.AsType[*sparse.RowError](err); ok {
		err = fmt.Errorf("vertex %s: %w", excerpt(c.Names.bytes(rowErr.Vertex)), rowErr.Err)
	}
	return c, err
}

// settle drops a vertex's repeated rows, and makes its degrees sum to 1.
func (b *clusteringBuilder) settle(row []sparse.Membership) ([]sparse.Membership, error) {
	slices.SortFunc(row, func(x, y sparse.Membership) int { return cmp.Compare(x.Cluster, y.Cluster) })
	row = slices.Compact(row)
	var sum float64
	var shared, lastShared int
	for i := range row {
		if !b.graded {
			row[i].Degree = 1
		}
		if sum += row[i].Degree; row[i].Region == sparse.Boundary {
			shared, lastShared = shared+1, i
		}
	}
	const roundingError = 0.00501 // of two decimals
	if b.graded && len(row) > 0 && math.Abs(sum-1) > roundingError*float64(len(row)+1) {
		return nil, fmt.Errorf("its memberships sum to %.6g, not 1: rows are missing, or the column holds something else", sum)
	}
	if shared == 1 { // the others were printed as 0
		row[lastShared].Region = sparse.Core
	}
	const exactEnough = 1e-9
	for i := 0; i < len(row) && math.Abs(sum-1) > exactEnough; i++ {
		row[i].Degree /= sum
	}
	return row, nil
}
