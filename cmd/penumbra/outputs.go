package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/klauspost/compress/gzip"

	"github.com/penumbra-graph/penumbra/sparse/graphio"
)

// standardStream is the path that stands for standard input or output.
const standardStream = "-"

// output is a file, a standard stream, or nothing at all for an empty path.
type output struct {
	writer  io.Writer
	file    *graphio.Output
	gzipped bool
}

type outputs []output

// openOutputs opens each path. No file is replaced before commit.
func openOutputs(ctx context.Context, paths ...string) (outputs, error) {
	opened := make(outputs, len(paths))
	for i, path := range paths {
		opened[i].gzipped = strings.EqualFold(filepath.Ext(path), ".gz")
		switch {
		case path == "":
		case path == standardStream || leadsTo(path, os.Stdout):
			opened[i].writer = os.Stdout
		case leadsTo(path, os.Stderr):
			opened[i].writer = os.Stderr
		default:
			file, err := graphio.Create(path)
			if err != nil {
				opened.discard()
				return nil, err
			}
			context.AfterFunc(ctx, file.Discard)
			opened[i].writer, opened[i].file = file, file
		}
	}
	return opened, nil
}

// write ends quietly if the reader of a pipe has gone.
func (o output) write(content func(io.Writer) error) (err error) {
	switch {
	case o.writer == nil:
	case o.gzipped:
		packed := gzip.NewWriter(o.writer)
		if err = content(packed); err == nil {
			err = packed.Close()
		}
	default:
		err = content(o.writer)
	}
	if errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}

func (all outputs) commit() error {
	for _, o := range all {
		if o.file == nil {
			continue
		}
		if err := o.file.Commit(); err != nil {
			return err
		}
	}
	return nil
}

func (all outputs) discard() {
	for _, o := range all {
		if o.file != nil {
			o.file.Discard()
		}
	}
}

func leadsTo(path string, stream *os.File) bool {
	named, err := os.Stat(path)
	open, streamErr := stream.Stat()
	return err == nil && streamErr == nil && os.SameFile(named, open)
}

type namedPath struct{ flag, path string }

// checkDistinct refuses outputs that would replace an input or each other. The
// first output is the main one, and cannot be left out.
func checkDistinct(inputs []string, outputs ...namedPath) error {
	if outputs[0].path == "" {
		return fmt.Errorf("%s needs a file name, or - for standard output", outputs[0].flag)
	}
	for i, out := range outputs {
		for _, earlier := range outputs[:i] {
			if out.path == standardStream && earlier.path == standardStream {
				return fmt.Errorf("%s and %s cannot both go to standard output", earlier.flag, out.flag)
			}
			if sameFile(earlier.path, out.path) {
				return fmt.Errorf("%s and %s are the same file", earlier.flag, out.flag)
			}
		}
		for _, input := range inputs {
			if sameFile(input, out.path) || (input == standardStream && isRegular(out.path) && leadsTo(out.path, os.Stdin)) {
				return fmt.Errorf("%s would replace the input %s", out.flag, out.path)
			}
		}
	}
	return nil
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// sameFile reports whether two paths name one regular file, now or once created.
func sameFile(a, b string) bool {
	if a == "" || b == "" || a == standardStream || b == standardStream {
		return false
	}
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return infoA.Mode().IsRegular() && os.SameFile(infoA, infoB)
	}
	infoA, errA = os.Stat(filepath.Dir(a))
	infoB, errB = os.Stat(filepath.Dir(b))
	return errA == nil && errB == nil && os.SameFile(infoA, infoB) && filepath.Base(a) == filepath.Base(b)
}

// formatOf returns the extension of a path, in lower case and before any .gz.
func formatOf(path string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
}

// checkTableName refuses a name that promises a format other than the one written.
func checkTableName(flag, path string) error {
	others := []string{".csv", ".json", ".parquet", ".graphml", ".gexf", ".gml", ".cmty", ".xlsx", ".zst"}
	if extension := formatOf(path); slices.Contains(others, extension) {
		return fmt.Errorf("%s writes tab-separated text, not %s: end the name in .tsv or .tsv.gz", flag, extension)
	}
	return nil
}
