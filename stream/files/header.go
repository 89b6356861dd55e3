package files

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"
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

// findHeader returns nil if head names no text column and is of no known layout.
// Only a file whose name says so is taken for a table on weak evidence.
func (s *Source) findHeader(head []byte, namedTable bool) (best *header) {
	if isNumber(s.options.Payload.TextField) {
		return s.numberColumns(head)
	}
	bestScore := -1
	for _, separator := range []byte(separators) {
		rows := firstRows(head, separator)
		for i, r := range rows[:min(len(rows), maxRowsAboveHeader)] {
			h := s.newHeader(r.cells, separator, r.end)
			if h.Text < 0 {
				continue
			}
			score, sure := h.evidence(rows, i)
			if score >= 0 && (namedTable || sure) && (score > bestScore || score == bestScore && h.end < best.end) {
				best, bestScore = h, score
			}
		}
	}
	if best == nil {
		return s.findSentiment140(head)
	}
	if len(best.names) == 1 {
		best.separator = '\n'
	}
	return best
}

type tableRow struct {
	cells      []string
	filled     int
	start, end int
}

func firstRows(head []byte, separator byte) (rows []tableRow) {
	start := 0
	for cells, end := range rowsIn(head, separator) {
		if len(rows) > maxRowsAboveHeader {
			break
		}
		r := tableRow{filled: filled(cells), start: start, end: end}
		for _, cell := range cells {
			r.cells = append(r.cells, string(cell))
		}
		rows, start = append(rows, r), end
	}
	return rows
}

func (s *Source) newHeader(cells []string, separator byte, end int) *header {
	h := &header{separator: separator, end: end}
	for _, cell := range cells {
		h.names = append(h.names, strings.TrimSpace(cell))
	}
	h.Columns = s.decoder.Columns(h.names)
	return h
}

// evidence scores row i as the header, or gives -1 where it looks like data or
// prose that happens to hold a word such as "comment".
func (h *header) evidence(rows []tableRow, i int) (score int, sure bool) {
	row, severalKnown := rows[i], h.Known > 1
	if !severalKnown && i > 0 && slices.ContainsFunc(rows[:i], func(above tableRow) bool { return above.filled >= max(row.filled, 2) }) {
		return -1, false
	}
	fits := i+1 < len(rows) && len(rows[i+1].cells) == len(row.cells) || i+1 == len(rows) && severalKnown
	for _, sign := range []bool{row.filled > 1, fits, severalKnown} { // the weightiest first
		if score *= 2; sign {
			score++
		}
	}
	return score, len(row.cells) > 1 && (severalKnown || fits && i == 0 && !strings.HasPrefix(row.cells[1], " "))
}

// numberColumns names the columns of a table without a header 1, 2, 3.
func (s *Source) numberColumns(head []byte) (best *header) {
	for _, separator := range []byte(separators) {
		rows := firstRows(head, separator)
		if len(rows) == 0 || best != nil && !sameWidth(rows) {
			continue
		}
		names := rows[0].cells
		for i := range names {
			names[i] = strconv.Itoa(i + 1)
		}
		if h := s.newHeader(names, separator, 0); h.Text >= 0 && (best == nil || len(names) > 1) {
			best = h
		}
	}
	return best
}

func sameWidth(rows []tableRow) bool {
	return !slices.ContainsFunc(rows[:len(rows)-1], func(r tableRow) bool { return len(r.cells) != len(rows[0].cells) }) // the last may be cut
}

// findSentiment140 knows that corpus by its dates, as it has no header.
func (s *Source) findSentiment140(head []byte) *header {
	const width, dateColumn = 6, 2
	for _, separator := range []byte(separators) {
		rows := firstRows(head, separator)
		if !slices.ContainsFunc(rows, func(r tableRow) bool {
			if len(r.cells) < width || r.filled > width {
				return false
			}
			_, err := time.Parse(time.UnixDate, strings.TrimSpace(r.cells[dateColumn]))
			return err == nil
		}) {
			continue
		}
		start := rows[max(0, slices.IndexFunc(rows, func(r tableRow) bool { return r.filled > width/2 }))].start
		if h := s.newHeader(sentiment140Columns, separator, start); h.Text >= 0 {
			return h
		}
	}
	return nil
}

// looksTabular recognises a table by its even rows, so that one whose text column
// is unknown is not scored line by line. Prose has a space after a comma.
func looksTabular(head []byte) bool {
	const leastRows = 4
	for _, separator := range []byte(",\t") {
		rows := firstRows(head, separator)
		if len(rows) >= leastRows && len(rows[0].cells) > 1 && sameWidth(rows) && (separator == '\t' || len(rows[0].cells) > 2 &&
			!slices.ContainsFunc(rows[0].cells, func(cell string) bool { return strings.Contains(cell, " ") })) {
			return true
		}
	}
	return false
}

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
