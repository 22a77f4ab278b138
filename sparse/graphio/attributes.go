package graphio

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/penumbra-graph/penumbra/sparse"
)

// AttributeOptions tune ReadAttributes.
type AttributeOptions struct {
	// Name stands for the table in errors.
	Name string
	// Only, if not empty, names the attributes to take.
	Only []string
}

// AttributeCounts say how an attribute table met the graph.
type AttributeCounts struct {
	// Described vertices have a value. Added ones were not in the edge list.
	Described, Added int
}

// ReadAttributes reads a table with a header into in.Attributes. It is either a
// row for each vertex and a column for each attribute, or the long form with the
// header vertex, attribute, value. Vertices that the graph lacks are added to it,
// without edges. After an error, in is unchanged.
func (in *Input) ReadAttributes(ctx context.Context, r io.Reader, opts AttributeOptions) (AttributeCounts, error) {
	table := &attributeTable{ids: internerOf(in.Names), known: in.Names.Len(), byName: map[string]*attributeColumn{}, only: opts.Only}
	attributes, err := table.read(ctx, r)
	if err != nil {
		return AttributeCounts{}, inFile(cmp.Or(opts.Name, "attributes"), err)
	}
	counts := AttributeCounts{Added: table.ids.names.Len() - in.Names.Len()}
	for v := range uint32(attributes.Vertices()) {
		counts.Described += min(1, len(attributes.Of(v)))
	}
	in.Names, in.Attributes = new(table.ids.names), attributes
	in.Graph = in.Graph.WithVertices(in.Names.Len())
	return counts, nil
}

type attributeTable struct {
	ids     *interner
	known   int // vertices in the graph
	matched bool
	only    []string

	separator separator
	header    []string
	long      bool
	rowOf     map[uint32]int64 // the line of each vertex, in the wide form
	columns   []*attributeColumn
	byName    map[string]*attributeColumn
}

// attributeColumn is what the table says of one attribute.
type attributeColumn struct {
	name     string
	vertices []uint32
	values   []string
	// numbers parallels values, with NaN for text.
	numbers   []float64
	texts     int
	firstText int64 // line
}

func (t *attributeTable) read(ctx context.Context, r io.Reader) (*sparse.Attributes, error) {
	var fields [][]byte
	err := eachLine(ctx, r, func(sample []sampleLine) { t.separator = tableSeparator(sample) }, func(line sampleLine) error {
		switch fields = t.separator.split(fields[:0], line.text); {
		case len(fields) == 0:
			return nil
		case slices.ContainsFunc(fields, opensQuote):
			return errors.New("a quote is not closed; a value cannot hold a line break")
		case t.header == nil:
			return t.readHeader(fields)
		case len(fields) > len(t.header):
			return fmt.Errorf("%d columns separated by %v, but the header has %d", len(fields), t.separator, len(t.header))
		case len(fields[0]) == 0:
			return errors.New("the row names no vertex")
		}
		return t.readRow(fields, line.number)
	})
	if err != nil {
		return nil, err
	}
	for _, name := range t.only {
		if t.byName[name] == nil && !slices.Contains(t.header[min(1, len(t.header)):], name) {
			return nil, fmt.Errorf("there is no attribute %q", name)
		}
	}
	if len(t.columns) == 0 {
		return nil, errors.New("there are no attribute values")
	}
	if !t.matched && t.known > 0 {
		return nil, fmt.Errorf("no vertex in the first column, such as %s, is in the graph, which has ids such as %s",
			excerpt(t.ids.names.bytes(uint32(t.known))), excerpt(t.ids.names.bytes(0)))
	}
	return t.build()
}

func opensQuote(field []byte) bool {
	return len(field) > 1 && field[0] == '"' && bytes.Count(field, field[:1]) == 1
}

// tableSeparator returns the separator that cuts most lines as it cuts the header.
func tableSeparator(lines []sampleLine) separator {
	for _, s := range []separator{'\t', ';', ','} {
		cut := 0
		for _, line := range lines {
			cut += min(1, bytes.Count(line.text, []byte{byte(s)}))
		}
		if len(s.split(nil, lines[0].text)) > 1 && 2*cut > len(lines) {
			return s
		}
	}
	return blanks
}

func (t *attributeTable) readHeader(fields [][]byte) error {
	if len(fields) < 2 {
		return errors.New("the header needs a column of vertices and at least one attribute")
	}
	if t.ids.knows(fields[0]) {
		return fmt.Errorf("%s is a vertex, so this is no header: add one that names the attributes", excerpt(fields[0]))
	}
	for _, field := range fields {
		t.header = append(t.header, string(field))
	}
	names := plainNames(fields)
	t.long, t.rowOf = len(names) == 3 && names[1] == "attribute" && names[2] == "value", map[uint32]int64{}
	if sorted := slices.Sorted(slices.Values(t.header[1:])); len(slices.Compact(sorted)) < len(t.header)-1 {
		return errors.New("two columns have the same name")
	}
	return nil
}

func (t *attributeTable) readRow(fields [][]byte, line int64) error {
	if string(fields[0]) == t.header[0] && len(fields) > 1 && string(fields[1]) == t.header[1] {
		return nil
	}
	v := t.ids.vertex(keyOf(fields[0], t.ids.seed), fields[0])
	t.matched = t.matched || int(v) < t.known
	if t.long {
		if len(fields) == 3 {
			t.add(v, fields[1], fields[2], line)
		}
		return nil
	}
	if earlier := t.rowOf[v]; earlier > 0 {
		return fmt.Errorf("vertex %s has a row on line %d already; for several values, use the header vertex, attribute, value", excerpt(fields[0]), earlier)
	}
	t.rowOf[v] = line
	for i, value := range fields[1:] {
		t.add(v, []byte(t.header[i+1]), value, line)
	}
	return nil
}

var missingValues = []string{"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "?"}

func (t *attributeTable) add(v uint32, attribute, value []byte, line int64) {
	if slices.Contains(missingValues, string(value)) || (len(t.only) > 0 && !slices.Contains(t.only, string(attribute))) {
		return
	}
	c := t.byName[string(attribute)]
	if c == nil {
		c = &attributeColumn{name: string(attribute)}
		t.byName[c.name], t.columns = c, append(t.columns, c)
	}
	number, ok := t.separator.number(value)
	if !ok || math.IsInf(number, 0) || math.IsNaN(number) {
		number, c.texts, c.firstText = math.NaN(), c.texts+1, cmp.Or(c.firstText, line)
	}
	c.vertices, c.values, c.numbers = append(c.vertices, v), append(c.values, string(value)), append(c.numbers, number)
}

// wordBag is the name of the attribute that a table's word counts make up together.
const wordBag = "words"

func (t *attributeTable) build() (*sparse.Attributes, error) {
	bag := wordBag
	for t.byName[bag] != nil {
		bag += "_"
	}
	isWord := t.wordTest()
	var b sparse.AttributeBuilder
	for _, c := range t.columns {
		if err := c.checkStrayText(); err != nil {
			return nil, err
		}
		word := isWord(c)
		for i, v := range c.vertices {
			var err error
			switch {
			case c.texts > 0:
				err = b.Category(v, c.name, c.values[i])
			case word:
				err = b.Word(v, bag, c.name, c.numbers[i])
			default:
				err = b.Number(v, c.name, c.numbers[i])
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return b.Build(), nil
}

// checkStrayText refuses many distinct numbers with a little text among them,
// which as categories would silently say nothing.
func (c *attributeColumn) checkStrayText() error {
	const manyNumbers = 50
	if c.texts == 0 || 10*c.texts > len(c.values) || len(slices.Compact(slices.Sorted(slices.Values(c.values)))) < max(manyNumbers, len(c.values)/2) {
		return nil
	}
	text := c.values[slices.IndexFunc(c.numbers, math.IsNaN)]
	return &LineError{Line: c.firstText, Err: fmt.Errorf("attribute %q is numeric, but has the value %s; leave a missing value empty or write NA",
		c.name, excerpt([]byte(text)))}
}

// wordTest tells word counts from measurements: they are only ever 1, or they are
// many, and mostly 0 or absent.
func (t *attributeTable) wordTest() func(*attributeColumn) bool {
	const manyWords = 20
	counts := func(c *attributeColumn) bool { return c.texts == 0 && slices.Min(c.numbers) >= 0 }
	var columns, positive float64
	described := map[uint32]bool{}
	for _, c := range t.columns {
		if !counts(c) {
			continue
		}
		columns++
		for i, number := range c.numbers {
			if described[c.vertices[i]] = true; number > 0 {
				positive++
			}
		}
	}
	sparseTable := columns >= manyWords && positive < columns*float64(len(described))/2
	return func(c *attributeColumn) bool {
		if !counts(c) {
			return false
		}
		least, most := slices.Min(c.numbers), slices.Max(c.numbers)
		everywhere := least > 0 && len(c.numbers) >= len(described)
		return (least == 1 && most == 1) || (sparseTable && !everywhere)
	}
}
