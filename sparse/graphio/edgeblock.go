package graphio

import (
	"bytes"
	"errors"
	"hash/maphash"

	"github.com/penumbra-graph/penumbra/sparse"
)

// edgeBlock is a block of lines and the edges found in it.
type edgeBlock struct {
	text    []byte
	ids     []token // two for each edge
	weights []float64
	// lines counts up to and including the line that err is about.
	lines int64
	err   error
	marks markedIDs
}

type token struct {
	key uint64
	id  []byte
}

func (b *edgeBlock) parse(l *layout, seed maphash.Seed) {
	*b = edgeBlock{text: b.text, ids: b.ids[:0], weights: b.weights[:0]}
	if bytes.IndexByte(b.text, 0) >= 0 {
		b.err = errBinary
		return
	}
	var line []byte
	fields := make([][]byte, 0, l.columns+1)
	for rest := b.text; len(rest) > 0; {
		line, rest = cutLine(rest)
		b.lines++
		opening := unindented(line)
		if plainComment(opening) {
			continue
		}
		if fields = l.separator.split(fields[:0], line); len(fields) == 0 || (l.header != nil && l.repeatsHeader(fields)) {
			continue
		}
		weight, err := l.edge(fields)
		switch {
		case err != nil && marked(opening) && !errors.Is(err, sparse.ErrWeight):
			continue
		case err != nil:
			b.err = err
			return
		case marked(opening) && b.marks.firstLine == 0:
			b.marks.firstLine = b.lines
		}
		source, target := fields[l.source], fields[l.target]
		b.marks.inTarget = b.marks.inTarget || marked(target)
		b.ids = append(b.ids, token{keyOf(source, seed), source}, token{keyOf(target, seed), target})
		b.weights = append(b.weights, weight)
	}
}

func unindented(line []byte) []byte {
	for len(line) > 0 && line[0] == ' ' {
		line = line[1:]
	}
	return line
}
