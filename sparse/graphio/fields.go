package graphio

import (
	"bytes"
	"errors"
	"strconv"
)

// separator is the byte between fields. A space stands for any run of spaces and tabs.
type separator byte

const blanks separator = ' '

func (s separator) String() string {
	return map[separator]string{'\t': "tabs", ',': "commas", ';': "semicolons", blanks: "spaces"}[s]
}

func (s separator) ends(c byte) bool { return c == byte(s) || (s == blanks && c == '\t') }

// pads reports whether c is trimmed from around a field.
func (s separator) pads(c byte) bool { return c == ' ' || (c == '\t' && s != '\t') }

// split appends the fields of line, trimmed and unquoted, without empty ones at
// the end. Fields point into line unless they hold an escaped quote.
func (s separator) split(fields [][]byte, line []byte) [][]byte {
	filled := 0
	for at := 0; at < len(line); at++ {
		for at < len(line) && s.pads(line[at]) {
			at++
		}
		field, end, quoted := []byte(nil), at, false
		if at < len(line) && line[at] == '"' {
			field, end, quoted = s.quotedField(line, at)
		}
		if !quoted {
			for end = at; end < len(line) && !s.ends(line[end]); {
				end++
			}
			field = line[at:end]
			for len(field) > 0 && s.pads(field[len(field)-1]) {
				field = field[:len(field)-1]
			}
		}
		if fields, at = append(fields, field), end; len(field) > 0 {
			filled = len(fields)
		}
	}
	return fields[:filled]
}

// quotedField reads the field that opens with the quote at line[open], and
// returns where it ends. Unless a closing quote ends it, its quotes are plain text.
func (s separator) quotedField(line []byte, open int) (field []byte, end int, ok bool) {
	closing, escaped := open+1, false
	for ; closing < len(line); closing++ {
		if line[closing] != '"' {
			continue
		}
		if closing+1 == len(line) || line[closing+1] != '"' {
			break
		}
		closing, escaped = closing+1, true
	}
	if closing >= len(line) {
		return nil, 0, false
	}
	for end = closing + 1; end < len(line) && !s.ends(line[end]); end++ {
		if !s.pads(line[end]) {
			return nil, 0, false
		}
	}
	if field = line[open+1 : closing]; escaped {
		field = bytes.ReplaceAll(field, []byte(`""`), []byte(`"`))
	}
	return field, end, true
}

// number reads a field as a number. Between semicolons a comma is a decimal point.
func (s separator) number(field []byte) (value float64, ok bool) {
	if value, ok = shortDecimal(field); ok {
		return value, true
	}
	if s == ';' {
		field = bytes.Replace(field, []byte(","), []byte("."), 1)
	}
	value, err := strconv.ParseFloat(string(field), 64)
	return value, err == nil || errors.Is(err, strconv.ErrRange)
}

// shortDecimal reads up to 15 digits with an optional point. The digits and the
// power of ten are then exact, so one division rounds correctly.
func shortDecimal(field []byte) (float64, bool) {
	if len(field) > 15 {
		return 0, false
	}
	var digits, divisor int64
	for _, c := range field {
		switch {
		case c-'0' <= 9:
			digits, divisor = digits*10+int64(c-'0'), divisor*10
		case c == '.' && divisor == 0 && len(field) > 1:
			divisor = 1
		default:
			return 0, false
		}
	}
	return float64(digits) / float64(max(divisor, 1)), len(field) > 0
}
