// Package graphio reads graphs from files and writes results to them.
// docs/formats.md describes the formats.
package graphio

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/penumbra-graph/penumbra/sparse"
)

// Input is a graph as it was read. Vertices are numbered in order of first appearance.
type Input struct {
	Graph  *sparse.Graph
	Names  *Names
	Counts sparse.EdgeCounts
	// Attributes are nil until ReadAttributes.
	Attributes *sparse.Attributes
	// Weighted says whether the edges had a weight column.
	Weighted bool
	// Columns are the header's names of the source, target and weight columns
	// that were read, or nil without a header.
	Columns []string
}

// ReadOptions tune reading. The zero value is the default.
type ReadOptions struct {
	// Name stands for the input in errors.
	Name string
	// Workers limits the goroutines that parse. Zero means GOMAXPROCS.
	Workers int
}

// LineError reports a line that cannot be read.
type LineError struct {
	File string
	Line int64
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err) }

// Unwrap returns the cause.
func (e *LineError) Unwrap() error { return e.Err }

// ReadFile reads the edge list in a file.
func ReadFile(ctx context.Context, path string, opts ReadOptions) (*Input, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	opts.Name = cmp.Or(opts.Name, path)
	return ReadEdgeList(ctx, file, opts)
}

// ReadEdgeList reads lines of source, target and optional weight, plain or
// gzipped. Ids are opaque text. Repeated and reciprocal edges are summed. The
// first bad line is a *LineError.
//
// Blocks of lines are parsed in parallel and added in order, so the text is
// never held whole and the result does not depend on the workers.
func ReadEdgeList(ctx context.Context, r io.Reader, opts ReadOptions) (*Input, error) {
	if opts.Workers <= 0 {
		opts.Workers = runtime.GOMAXPROCS(0)
	}
	reader := &edgeReader{ids: newInterner(), builder: sparse.Builder{Workers: opts.Workers}}
	input, err := reader.read(ctx, r, opts.Workers)
	if err != nil {
		return nil, inFile(cmp.Or(opts.Name, "input"), err)
	}
	return input, nil
}

func inFile(name string, err error) error {
	if lineErr, ok := errors.AsType[*LineError](err); ok {
		lineErr.File = name
		return lineErr
	}
	return fmt.Errorf("%s: %w", name, err)
}

type edgeReader struct {
	layout *layout
	failed atomic.Bool

	// The rest belongs to the block whose turn it is.
	ids     *interner
	builder sparse.Builder
	lines   int64
	err     error
	marks   markedIDs
}

// markedIDs settles whether lines such as "#a b 1" are edges or comments: they
// are edges if some target has a mark too, and otherwise nobody can tell.
type markedIDs struct {
	firstLine int64
	inTarget  bool
}

func (r *edgeReader) read(ctx context.Context, source io.Reader, workers int) (*Input, error) {
	source, err := text(source)
	if err != nil {
		return nil, err
	}
	err = r.addBlocks(ctx, &blockReader{source: source}, workers)
	switch {
	case r.err != nil:
		return nil, r.err
	case errors.Is(err, errLongLine):
		return nil, &LineError{Line: r.lines + 1, Err: err}
	case err != nil:
		return nil, err
	case r.marks.firstLine > 0 && !r.marks.inTarget:
		return nil, &LineError{Line: r.marks.firstLine, Err: errors.New(
			"this may be a comment or an edge: put a space after the mark of a comment, or quote an id that begins with one")}
	}

	input := &Input{Names: new(r.ids.names)}
	r.ids = nil // the table is garbage before the graph needs its memory
	input.Graph, input.Counts, err = r.builder.Build(ctx)
	if overflow, ok := errors.AsType[*sparse.OverflowError](err); ok {
		err = fmt.Errorf("the repeats of edge %s - %s sum to infinity: %w",
			excerpt(input.Names.bytes(overflow.U)), excerpt(input.Names.bytes(overflow.V)), sparse.ErrWeight)
	}
	if l := r.layout; l != nil {
		input.Weighted = l.weight >= 0
		for _, column := range []int{l.source, l.target, l.weight} {
			if l.header != nil && column >= 0 {
				input.Columns = append(input.Columns, l.header[column])
			}
		}
	}
	return input, err
}

func (r *edgeReader) addBlocks(ctx context.Context, blocks *blockReader, workers int) error {
	free := make(chan *edgeBlock, workers+1)
	for range cap(free) {
		free <- new(edgeBlock)
	}
	seed := r.ids.seed
	var running sync.WaitGroup
	defer running.Wait()
	turn := make(chan struct{})
	close(turn)

	for ctx.Err() == nil && !r.failed.Load() {
		block := <-free
		var err error
		if block.text, err = blocks.next(block.text); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if r.layout == nil {
			if block.text, err = r.findLayout(block.text); err != nil {
				return err
			}
		}
		if len(block.text) == 0 {
			free <- block
			continue
		}
		ownTurn, nextTurn := turn, make(chan struct{})
		turn = nextTurn
		running.Go(func() {
			block.parse(r.layout, seed)
			<-ownTurn
			if r.err == nil {
				r.err = r.add(block)
				r.failed.Store(r.err != nil)
			}
			close(nextTurn)
			free <- block
		})
	}
	return ctx.Err()
}

// findLayout sets the layout from a block and returns the block. If that has
// only blank lines and comments, it counts them and returns nothing.
func (r *edgeReader) findLayout(block []byte) ([]byte, error) {
	// Its line of sizes would read as an edge.
	if r.lines == 0 && bytes.HasPrefix(block, []byte("%%MatrixMarket")) {
		return nil, errors.New("this is a Matrix Market file, not an edge list")
	}
	sample, last, err := sampleOf(block, r.lines)
	switch {
	case err != nil:
		return nil, err
	case len(sample) == 0:
		r.lines = last
		return block[:0], nil
	}
	r.layout, err = detectLayout(sample)
	return block, err
}

// add numbers the vertices of a parsed block and hands its edges to the builder.
func (r *edgeReader) add(block *edgeBlock) error {
	if errors.Is(block.err, errBinary) {
		return checkText(block.text, r.lines)
	}
	if block.err != nil {
		return &LineError{Line: r.lines + block.lines, Err: block.err}
	}
	if r.marks.firstLine == 0 && block.marks.firstLine > 0 {
		r.marks.firstLine = r.lines + block.marks.firstLine
	}
	r.marks.inTarget = r.marks.inTarget || block.marks.inTarget
	r.lines += block.lines

	const warmedEdges = 64
	for i, weight := range block.weights {
		ends := block.ids[2*i:]
		if i%warmedEdges == 0 {
			r.ids.warm(ends[:min(len(ends), 2*warmedEdges)])
		}
		u := r.ids.vertex(ends[0].key, ends[0].id)
		if err := r.builder.Add(u, r.ids.vertex(ends[1].key, ends[1].id), weight); err != nil {
			return err
		}
	}
	return nil
}
