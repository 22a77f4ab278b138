package sparse

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/penumbra-graph/penumbra/sparse/lists"
)

// AttributeBuilder collects attribute values. The zero value is ready to use.
// To leave a value missing, do not add it.
type AttributeBuilder struct {
	columns  []*column
	byName   map[string]*column
	vertices int
}

// column is the values of one attribute.
type column struct {
	Attribute
	values  []string
	numbers map[string]uint32 // of values
	cells   []cell
}

// cell holds a numeric attribute's number, or another's count.
type cell struct {
	vertex, value uint32
	number        float64
}

// Category gives v a value of a categorical attribute.
func (b *AttributeBuilder) Category(v uint32, attribute, value string) error {
	return b.add(v, Attribute{attribute, Categorical}, value, 1)
}

// Number gives v its value of a numeric attribute. NaN is a missing value.
func (b *AttributeBuilder) Number(v uint32, attribute string, number float64) error {
	if math.IsNaN(number) {
		return nil
	}
	if math.IsInf(number, 0) {
		return fmt.Errorf("attribute %q is %v, but must be finite", attribute, number)
	}
	return b.add(v, Attribute{attribute, Numeric}, "", number)
}

// Word adds to the count of a word in v's bag of words.
func (b *AttributeBuilder) Word(v uint32, bag, word string, count float64) error {
	if !ValidWeight(count) {
		return fmt.Errorf("the count of %q is %v, but must be finite and not negative", word, count)
	}
	if float32(count) == 0 {
		return nil
	}
	return b.add(v, Attribute{bag, Words}, word, count)
}

func (b *AttributeBuilder) add(v uint32, attribute Attribute, value string, number float64) error {
	if v >= MaxVertices {
		return fmt.Errorf("vertex %d: vertices are numbered 0 to %d", v, MaxVertices-1)
	}
	c := b.byName[attribute.Name]
	if c == nil {
		if b.byName == nil {
			b.byName = map[string]*column{}
		}
		c = &column{Attribute: attribute, numbers: map[string]uint32{}}
		b.byName[attribute.Name], b.columns = c, append(b.columns, c)
	}
	if c.Kind != attribute.Kind {
		return fmt.Errorf("attribute %q is both %v and %v", c.Name, c.Kind, attribute.Kind)
	}
	index, known := c.numbers[value]
	if !known {
		index = uint32(len(c.values))
		c.numbers[value], c.values = index, append(c.values, value)
	}
	c.cells, b.vertices = append(c.cells, cell{v, index, number}), max(b.vertices, int(v)+1)
	return nil
}

// Build returns the attributes added so far.
func (b *AttributeBuilder) Build() *Attributes {
	a := &Attributes{}
	var rows lists.Lists[ClassCount]
	rows.Reset(b.vertices)
	for _, c := range b.columns {
		for _, entry := range c.cells {
			rows.Count(entry.vertex)
		}
	}
	rows.Allot()
	for index, c := range b.columns {
		first, cells := uint32(len(a.classes)), c.cells
		a.list = append(a.list, c.Attribute)
		if c.Kind == Numeric {
			a.classes, cells = appendRanges(a.classes, index, cells)
		} else {
			for _, value := range c.values {
				a.classes = append(a.classes, Class{Attribute: index, Value: value})
			}
		}
		for _, entry := range cells {
			rows.Put(entry.vertex, ClassCount{first + entry.value, float32(min(entry.number, math.MaxFloat32))})
		}
	}
	a.offsets, a.counts = rows.Offsets, rows.Items
	a.mergeRepeats()
	return a
}

// mergeRepeats sums a repeated word, and keeps a repeated category once.
func (a *Attributes) mergeRepeats() {
	kept, start := a.counts[:0], 0
	for v := range a.Vertices() {
		row := a.counts[start:a.offsets[v+1]]
		slices.SortStableFunc(row, func(x, y ClassCount) int { return cmp.Compare(x.Class, y.Class) })
		for i, entry := range row {
			if last := len(kept) - 1; i == 0 || kept[last].Class != entry.Class {
				kept = append(kept, entry)
			} else if a.list[a.classes[entry.Class].Attribute].Kind == Words {
				kept[last].Count = min(kept[last].Count+entry.Count, math.MaxFloat32)
			}
		}
		start, a.offsets[v+1] = a.offsets[v+1], len(kept)
	}
	a.counts = kept
}

// appendRanges cuts numbers into classes, and returns the cells with their class
// and a count of 1. Few distinct numbers, as codes are, each get their own.
func appendRanges(classes []Class, attribute int, cells []cell) ([]Class, []cell) {
	const mostRanges = 32
	cells = slices.Clone(cells)
	slices.SortFunc(cells, func(x, y cell) int { return cmp.Compare(x.number, y.number) })
	distinct := 1
	for i := 1; i < len(cells); i++ {
		if cells[i].number != cells[i-1].number {
			distinct++
		}
	}
	ranges := min(max(math.Cbrt(float64(len(cells)))/1.5, 2), mostRanges)
	least := int(math.Ceil(float64(len(cells)) / math.Round(ranges)))
	if distinct <= min(mostRanges, len(cells)/2) {
		least = 1
	}
	for start, value := 0, uint32(0); start < len(cells); value++ {
		end := min(start+least, len(cells))
		for end < len(cells) && cells[end].number == cells[end-1].number {
			end++
		}
		class := Class{Attribute: attribute, Value: fmt.Sprint(cells[start].number)}
		if high := cells[end-1].number; high > cells[start].number {
			class.Value += fmt.Sprint("..", high)
		}
		for i := start; i < end; i++ {
			class.Mean += cells[i].number / float64(end-start)
			cells[i].value, cells[i].number = value, 1
		}
		classes, start = append(classes, class), end
	}
	return classes, cells
}
