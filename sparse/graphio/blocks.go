package graphio

import (
	"bufio"
	"bytes"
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
