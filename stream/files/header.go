package files

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/deadpan/deadpan/stream/payload"
)

const (
	separators = ",\t;|"
	// A title and export details may stand above the header.
	maxRowsAboveHeader = 30
)

var sentiment140Columns = []string{"polarity", "id", "date", "query", "user", "text"}

// header says how the rows of a table are read.
type header struct {
	payload.Columns
	names     []string
	separator byte
	end       int // where the rows begin
}

// rowsIn yields each row of head that is not empty, with the offset after it.
func rowsIn(head []byte, separator byte) iter.Seq2[[][]byte, int] {
	return func(yield func([][]byte, int) bool) {
		parser := rowParser{separator: separator}
		for at := 0; at < len(head); {
			length, err := parser.parse(head[at:], true)
			if at += length; err == nil && filled(parser.cells) > 0 && !yield(parser.cells, at) {
				return
			}
		}
	}
}

func filled(cells [][]byte) (n int) {
	for _, cell := range cells {
		if len(bytes.TrimSpace(cell)) > 0 {
			n++
		}
	}
	return n
}

// findHeader takes the first row that names a text column, preferring one with
// several columns that the next row has too. Without that evidence, only a
// file whose name says so is a table.
func (s *Source) findHeader(head []byte, namedTable bool) (best *header) {
	const severalColumns, sameWidth, severalKnown = 4, 2, 1
	bestScore := -1
	consider := func(h *header, score int) {
		if (namedTable || score >= severalColumns+sameWidth) && (score > bestScore || score == bestScore && h.end < best.end) {
			best, bestScore = h, score
		}
	}
	for _, separator := range []byte(separators) {
		var last *header
		rows, score := 0, 0
		for cells, end := range rowsIn(head, separator) {
			if last != nil && len(cells) == len(last.names) {
				score += sameWidth
			}
			if last != nil {
				consider(last, score)
			}
			if last, rows = nil, rows+1; rows > maxRowsAboveHeader {
				break
			}
			if last, score = s.asHeader(cells, separator, end, rows == 1), 0; last != nil && len(cells) > 1 && filled(cells) > 1 {
				score = severalColumns + min(last.Known-1, severalKnown)
			}
		}
		if last != nil && last.Known > 1 {
			score += sameWidth // a header with no rows
		}
		if last != nil {
			consider(last, score)
		}
	}
	if best != nil && len(best.names) == 1 {
		best.separator = '\n'
	}
	return best
}

// asHeader returns nil unless cells name a text column, or are the first row of
// a table without a header.
func (s *Source) asHeader(cells [][]byte, separator byte, end int, first bool) *header {
	if len(cells) > maxColumns {
		return nil
	}
	h := &header{separator: separator, end: end}
	for _, cell := range cells {
		h.names = append(h.names, strings.TrimSpace(string(cell)))
	}
	if h.Columns = s.decoder.Columns(h.names); h.Text >= 0 {
		return h
	}
	switch h.end = 0; {
	case !first:
		return nil
	case isNumber(s.options.Payload.TextField):
		for i := range h.names {
			h.names[i] = strconv.Itoa(i + 1)
		}
	case len(cells) == len(sentiment140Columns) && slices.Contains([]string{"0", "2", "4"}, h.names[0]) && strings.Contains(h.names[2], ":"):
		h.names = sentiment140Columns
	}
	if h.Columns = s.decoder.Columns(h.names); h.Text >= 0 {
		return h
	}
	return nil
}

const maxColumns = 16_384 // as in Excel

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

func (s *Source) noHeaderError(head []byte) error {
	line, _, _ := bytes.Cut(bytes.TrimSpace(head), []byte{'\n'})
	if !utf8.Valid(line) {
		return payload.ErrEncoding
	}
	first := ""
	if !s.options.Payload.NoText {
		first = fmt.Sprintf(" (the first row is %.120q)", bytes.TrimSpace(line))
	}
	if name := s.options.Payload.TextField; name != "" {
		return fmt.Errorf("the table has no column %q, which --text-field names%s", name, first)
	}
	return fmt.Errorf("the table has no known text column%s; name it with --text-field, or give its number if there is no header", first)
}
