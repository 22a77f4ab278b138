package graphio

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/penumbra-graph/penumbra/sparse"
)

// layout says how the lines of an edge list are read.
type layout struct {
	separator              separator
	columns                int
	source, target, weight int // weight is -1 if there is none
	header                 []string
	// firstLine is the number of the header, or else of the first edge.
	firstLine int64
}

type sampleLine struct {
	number int64
	text   []byte
}

var (
	endpointNames = [][2]string{
		{"source", "target"}, {"from", "to"}, {"src", "dst"}, {"src", "dest"}, {"source", "destination"},
		{"node1", "node2"}, {"nodea", "nodeb"}, {"vertex1", "vertex2"}, {"id1", "id2"}, {"u", "v"}, {"v1", "v2"},
		{"protein1", "protein2"}, {"gene1", "gene2"}, {"sourceid", "targetid"}, {"fromnodeid", "tonodeid"},
	}
	notEdges    = [][2]string{{"id", "label"}, {"vertex", "label"}, {"source", "weight"}, {"target", "weight"}}
	weightNames = []string{"weight", "weights", "value", "score", "combinedscore", "similarity", "count", "w"}
)

// marked reports whether a line opens with a comment's mark.
func marked(line []byte) bool { return len(line) > 0 && (line[0] == '#' || line[0] == '%') }

// plainComment reports whether no id could begin as the line does.
func plainComment(line []byte) bool {
	return marked(line) && (len(line) == 1 || line[1] == ' ' || line[1] == '\t' || line[1] == line[0])
}

// detectLayout reads the layout off the first lines that are not blank or comments.
func detectLayout(lines []sampleLine) (*layout, error) {
	// Lines such as "#tag" may be comments, so they decide only if nothing else can.
	if unmarked := slices.DeleteFunc(slices.Clone(lines), func(l sampleLine) bool { return marked(l.text) }); len(unmarked) > 0 {
		lines = unmarked
	}
	l := &layout{separator: likeliestSeparator(lines), target: 1, weight: -1, firstLine: lines[0].number}
	rows := make([][][]byte, len(lines))
	for i, line := range lines {
		rows[i] = l.separator.split(nil, line.text)
	}
	l.columns = len(rows[0])

	var err error
	switch {
	case l.columns < 2:
		l.columns = 2 // the line's own error says what is missing
	case l.columns == 2 && slices.Contains(notEdges, [2]string(plainNames(rows[0]))):
		err = fmt.Errorf("the header %q does not name two columns of vertices, so this is no edge list", lines[0].text)
	case l.isHeader(rows[0], rows[1:]):
		err = l.readHeader(rows[0], rows[1:])
	case l.columns > 3:
		err = fmt.Errorf("%d columns separated by %v, and no header: an edge is source, target and an optional weight; "+
			"name the columns source, target and weight, and quote ids that hold the separator", l.columns, l.separator)
	case l.columns == 3:
		l.weight = 2
	case l.separator != blanks && !slices.ContainsFunc(lines, func(line sampleLine) bool { return !l.hidesWeight(line.text) }):
		err = fmt.Errorf("%q has two columns by %v but three by spaces: use one separator and decimal points, or add the header source, target",
			lines[0].text, l.separator)
	}
	if err != nil {
		return nil, &LineError{Line: l.firstLine, Err: err}
	}
	return l, nil
}

// likeliestSeparator returns the separator that cuts most lines in two or more.
// Ids hold spaces more often than commas, and commas more often than tabs, so
// spaces win only if they make edges of the lines that the others fail on.
func likeliestSeparator(lines []sampleLine) separator {
	best, bestScore := blanks, 0
	for _, s := range []separator{'\t', ';', ',', blanks} {
		score := 0
		for _, line := range lines {
			if fields := s.split(nil, line.text); len(fields) >= 2 && (s != blanks || len(fields) <= 3) {
				score++
			}
		}
		if score > bestScore {
			best, bestScore = s, score
		}
	}
	return best
}

// hidesWeight reports whether a line such as "a b 0,5" or "a b<tab>1" reads as
// two ids by the layout's separator, but as a weighted edge by spaces.
func (l *layout) hidesWeight(line []byte) bool {
	own, spaced := l.separator.split(nil, line), blanks.split(nil, line)
	return len(own) == 2 && len(spaced) == 3 && l.numeric(own[1]) && l.numeric(bytes.Replace(spaced[2], []byte(","), []byte("."), 1))
}

func (l *layout) numeric(field []byte) bool {
	_, ok := l.separator.number(field)
	return ok
}

func (l *layout) numericColumn(rows [][][]byte, column int) bool {
	return len(rows) > 0 && !slices.ContainsFunc(rows, func(row [][]byte) bool { return column >= len(row) || !l.numeric(row[column]) })
}

// isHeader takes a first line for a header if it holds no number, its first two
// fields resemble no id, and it has well-known names or stands over numeric ids.
func (l *layout) isHeader(first [][]byte, rest [][][]byte) bool {
	if slices.ContainsFunc(first, l.numeric) {
		return false
	}
	names := plainNames(first)
	_, _, knownEnds := endpointColumns(names)
	if weightColumn(names) >= 2 {
		return true
	}
	likeFirst := func(id []byte) bool { return resembles(id, first[0]) || resembles(id, first[1]) }
	for _, row := range rest {
		if slices.ContainsFunc(row, likeFirst) && !slices.EqualFunc(row, first, bytes.Equal) {
			return false
		}
	}
	return knownEnds || (l.numericColumn(rest, 0) && l.numericColumn(rest, 1))
}

// resembles reports whether two fields are single letters, or differ at most in a final number.
func resembles(a, b []byte) bool {
	stemA, stemB := bytes.TrimRight(a, "0123456789"), bytes.TrimRight(b, "0123456789")
	return len(stemA) > 0 && (bytes.Equal(stemA, stemB) || len(a) == 1 && len(b) == 1)
}

func (l *layout) readHeader(first [][]byte, rest [][][]byte) error {
	for _, name := range first {
		l.header = append(l.header, string(name))
	}
	if len(rest) > 0 && !slices.ContainsFunc(rest, func(row [][]byte) bool { return len(row) != len(first)+1 }) {
		l.header = slices.Insert(l.header, 0, "") // R leaves the column of row names unnamed
		first, l.columns = slices.Insert(first, 0, nil), l.columns+1
	}
	names := plainNames(first)
	var known bool
	if l.source, l.target, known = endpointColumns(names); !known {
		l.source = min(indexOfFirstName(names), len(names)-2)
		l.target = l.source + 1
	}
	if l.weight = weightColumn(names); l.weight >= 0 && l.weight != l.source && l.weight != l.target {
		return nil
	}
	l.weight = -1
	for column, name := range names {
		if column == l.source || column == l.target || name == "" || name == "id" || !l.numericColumn(rest, column) {
			continue
		}
		if l.weight >= 0 {
			return fmt.Errorf("either of the columns %q and %q may be the weight: name one \"weight\"", l.header[l.weight], l.header[column])
		}
		l.weight = column
	}
	return nil
}

func indexOfFirstName(names []string) int {
	return max(0, slices.IndexFunc(names, func(name string) bool { return name != "" }))
}

func plainNames(fields [][]byte) []string {
	names := make([]string, len(fields))
	strip := strings.NewReplacer(" ", "", "_", "", "-", "", ".", "", "#", "")
	for i, field := range fields {
		names[i] = strip.Replace(strings.ToLower(string(field)))
	}
	return names
}

func endpointColumns(names []string) (source, target int, found bool) {
	for _, pair := range endpointNames {
		if source, target = slices.Index(names, pair[0]), slices.Index(names, pair[1]); source >= 0 && target >= 0 {
			return source, target, true
		}
	}
	return 0, 1, false
}

func weightColumn(names []string) int {
	for _, name := range weightNames {
		if column := slices.Index(names, name); column >= 0 {
			return column
		}
	}
	return -1
}

func (l *layout) repeatsHeader(fields [][]byte) bool {
	return len(fields) <= len(l.header) && len(fields) >= 2 &&
		slices.EqualFunc(fields, l.header[len(l.header)-len(fields):], func(f []byte, name string) bool { return string(f) == name })
}

// edge returns the weight of the edge that the fields give, or why they give none.
func (l *layout) edge(fields [][]byte) (weight float64, err error) {
	switch {
	case len(fields) <= max(l.source, l.target) || len(fields[l.source]) == 0 || len(fields[l.target]) == 0:
		return 0, fmt.Errorf("an edge needs two vertices, separated by %v", l.separator)
	case len(fields) > l.columns:
		return 0, fmt.Errorf("%d columns separated by %v, but line %d has %d", len(fields), l.separator, l.firstLine, l.columns)
	case l.weight < 0:
		return 1, nil
	case len(fields) <= l.weight || len(fields[l.weight]) == 0:
		return 0, l.edgeError(fields, fmt.Errorf("no weight, but line %d has that column: give every edge a weight, or none", l.firstLine))
	}
	weight, ok := l.separator.number(fields[l.weight])
	switch {
	case !ok:
		return 0, l.edgeError(fields, fmt.Errorf("the weight %s is not a number", excerpt(fields[l.weight])))
	case !sparse.ValidWeight(weight):
		return 0, l.edgeError(fields, fmt.Errorf("the weight is %s, but %w", excerpt(fields[l.weight]), sparse.ErrWeight))
	}
	return weight, nil
}

func (l *layout) edgeError(fields [][]byte, cause error) error {
	return fmt.Errorf("edge %s - %s: %w", excerpt(fields[l.source]), excerpt(fields[l.target]), cause)
}

// excerpt quotes a user's text, so that it is safe and short on a terminal.
func excerpt(text []byte) string { return fmt.Sprintf("%.60q", text) }

var errBinary = errors.New("this is not a text file: it holds a zero byte")
