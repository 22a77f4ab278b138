package graphio

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxLine is the length in bytes of the longest line that can be read.
const MaxLine = 1 << 18

// text undoes gzip and a byte order mark.
func text(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(r, 1<<16)
	r = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		var err error
		if r, err = gzip.NewReader(buffered); err != nil {
			return nil, err
		}
	}
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop)), nil
}

// blockReader cuts a stream into blocks of whole lines.
type blockReader struct {
	source io.Reader
	rest   []byte // the start of the next block
	ended  bool
}

var errLongLine = fmt.Errorf("the line is longer than %d bytes", MaxLine)

// next returns the next block, in buffer's memory if it can, or io.EOF.
func (b *blockReader) next(buffer []byte) ([]byte, error) {
	if b.ended {
		return nil, io.EOF
	}
	const blockBytes = MaxLine + len("\r\n") + 1
	block := bytes.NewBuffer(append(buffer[:0], b.rest...))
	_, err := io.CopyN(block, b.source, int64(blockBytes-len(b.rest)))
	data := block.Bytes()
	switch {
	case errors.Is(err, io.EOF):
		b.ended = true
		return data, nil
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, fmt.Errorf("the file is cut short: %w", err)
	case err != nil:
		return nil, err
	}
	// A last carriage return may be half of a line ending.
	end := 1 + bytes.LastIndexAny(bytes.TrimSuffix(data, []byte("\r")), "\r\n")
	if end == 0 {
		return nil, errLongLine
	}
	b.rest = append(b.rest[:0], data[end:]...)
	return data[:end], nil
}

// cutLine splits off the first line, which ends in LF, CRLF or CR.
func cutLine(block []byte) (line, rest []byte) {
	for at, c := range block {
		if c > '\r' || (c != '\n' && c != '\r') {
			continue
		}
		if rest = block[at+1:]; c == '\r' && len(rest) > 0 && rest[0] == '\n' {
			rest = rest[1:]
		}
		return block[:at], rest
	}
	return block, nil
}

// skipped reports whether a line is blank or plainly a comment.
func skipped(line []byte) bool {
	return len(bytes.Trim(line, " \t,;\"")) == 0 || plainComment(unindented(line))
}

// sampleOf returns the first lines of a block that are not skipped, given the
// number of lines before it. If there are none, it returns its last line's number.
func sampleOf(block []byte, before int64) (sample []sampleLine, last int64, err error) {
	const sampleLines = 200
	if err := checkText(block, before); err != nil {
		return nil, 0, err
	}
	for last = before; len(block) > 0 && len(sample) < sampleLines; {
		var line []byte
		line, block = cutLine(block)
		if last++; !skipped(line) {
			sample = append(sample, sampleLine{last, unindented(line)})
		}
	}
	return sample, last, nil
}

func checkText(block []byte, before int64) error {
	if zero := bytes.IndexByte(block, 0); zero >= 0 {
		return &LineError{Line: before + 1 + int64(bytes.Count(block[:zero], []byte("\n"))), Err: errBinary}
	}
	return nil
}

// eachLine calls start with a sample of the first lines, and then visit with each
// line that is not skipped.
func eachLine(ctx context.Context, r io.Reader, start func([]sampleLine), visit func(sampleLine) error) error {
	r, err := text(r)
	if err != nil {
		return err
	}
	blocks := blockReader{source: r}
	var buffer []byte
	var line sampleLine
	for started := false; ctx.Err() == nil; {
		switch buffer, err = blocks.next(buffer); {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, errLongLine):
			return &LineError{Line: line.number + 1, Err: err}
		case err != nil:
			return err
		}
		sample, _, err := sampleOf(buffer, line.number)
		if err != nil {
			return err
		}
		if !started && len(sample) > 0 {
			start(sample)
			started = true
		}
		for rest := buffer; len(rest) > 0; {
			line.text, rest = cutLine(rest)
			if line.number++; skipped(line.text) {
				continue
			}
			if err := visit(line); err != nil {
				return &LineError{Line: line.number, Err: err}
			}
		}
	}
	return ctx.Err()
}
