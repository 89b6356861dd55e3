package files

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/deadpan/deadpan/stream/internal/jsonscan"
	"github.com/deadpan/deadpan/stream/payload"
)

const (
	// Dates such as 02/03/2020 take their order from the others in this much of a table.
	lookAheadBytes = 1 << 20
	// A quote that is still open after this much is taken never to close.
	maxQuotedBytes = 1 << 20
)

// table turns each row into a JSON object, which is then read like any payload.
type table struct {
	*window
	*header
	parser    rowParser
	keys      [][]byte
	spaced    bool // a space follows each separator
	dateOrder payload.TimeFormat
	object    []byte
}

// readTable reports false, having read nothing, if the file is no table.
func (s *Source) readTable(w *window, namedTable bool) bool {
	head := w.data[:min(len(w.data), readBytes)]
	h := s.findHeader(head, namedTable)
	switch {
	case h == nil && !namedTable && s.options.Payload.TextField == "" && !looksTabular(head):
		return false
	case h == nil:
		w.reject(w.place, nil, s.noHeaderError(head))
		w.err = io.EOF
	case h.Missing != "":
		w.reject(w.place, nil, fmt.Errorf("the table has no column %q", h.Missing))
		w.err = io.EOF
	default:
		newTable(w, h).readRows()
	}
	return true
}

func newTable(w *window, h *header) *table {
	t := &table{window: w, header: h, parser: rowParser{separator: h.separator}}
	headerLine := bytes.TrimSpace(w.data[:h.end])
	headerLine = headerLine[bytes.LastIndexByte(headerLine, '\n')+1:]
	t.spaced = h.end > 0 && bytes.Count(headerLine, []byte{h.separator, ' '}) >= max(1, len(h.names)-1)
	t.parser.quotesAll = bytes.HasPrefix(headerLine, []byte{'"'})
	for i, name := range h.names {
		if name == "" || !utf8.ValidString(name) {
			name = "column" + strconv.Itoa(i+1)
		}
		t.keys = append(t.keys, append(jsonscan.AppendString([]byte{','}, name), ':'))
	}
	t.keys[0][0] = '{'
	w.advance(h.end)
	if h.Time >= 0 && w.source.options.Payload.TimeFormat == "" {
		t.findDateOrder()
	}
	return t
}

func (t *table) findDateOrder() {
	head := t.data
	if !t.live {
		head = t.load(lookAheadBytes)
	}
	for cells := range rowsIn(head[:bytes.LastIndexByte(head, '\n')+1], t.separator) {
		if len(cells) <= t.Time {
			continue
		}
		if order := payload.DateOrder(string(cells[t.Time])); t.dateOrder == "" {
			t.dateOrder = order
		} else if order != "" && order != t.dateOrder {
			t.dateOrder = ""
			return
		}
	}
}

func (t *table) readRows() {
	for len(t.data) > 0 || t.fill() {
		if t.skipBlankLines() {
			continue
		}
		lineLength, whole := t.lineLength()
		if lineLength > payload.MaxRecordBytes {
			t.rejectLongLine()
			continue
		}
		if !whole && t.broken() {
			return
		}
		length, err := t.parser.parse(t.data, t.err != nil)
		for length == 0 {
			// Loading twice as much keeps a long cell from being parsed over and over.
			before := len(t.data)
			if t.live {
				t.fill()
			} else {
				t.load(2 * before)
			}
			length, err = t.parser.parse(t.data, t.err != nil || before > lineLength+maxQuotedBytes)
		}
		t.readRow(t.data[:length], err)
		t.advance(length)
	}
}

func (t *table) readRow(row []byte, err error) {
	cells := t.parser.cells
	for len(cells) > len(t.names) && len(bytes.TrimSpace(cells[len(cells)-1])) == 0 {
		cells = cells[:len(cells)-1]
	}
	switch {
	case !utf8.Valid(row):
		err = payload.ErrEncoding
	case err != nil:
	case t.isFiller(cells):
		return
	case len(cells) > len(t.names) || slices.ContainsFunc(t.names[len(cells):], func(name string) bool { return name != "" }):
		err = fmt.Errorf("the row has %s, but the table has %s", count(len(cells), "cell"), count(len(t.names), "column"))
	}
	if err != nil {
		t.reject(t.place, bytes.TrimRight(row, "\r\n"), err)
		return
	}
	t.object = t.object[:0]
	for i, cell := range cells {
		if t.spaced && i > 0 {
			cell = bytes.TrimPrefix(cell, []byte{' '})
		}
		if i == t.Time && t.dateOrder != "" {
			cell = []byte(payload.YearFirst(string(cell), t.dateOrder))
		}
		t.object = jsonscan.AppendBytes(append(t.object, t.keys[i]...), unguarded(cell))
	}
	t.object = append(t.object, '}')
	t.emit(t.place, t.object, false)
}

// isFiller recognises an empty row, a row of totals, and the header again, as
// where files were joined.
func (t *table) isFiller(cells [][]byte) bool {
	if t.Text < len(cells) {
		if text := bytes.TrimSpace(cells[t.Text]); len(text) > 0 {
			return len(cells) > 1 && string(text) == t.names[t.Text] &&
				slices.EqualFunc(cells[1:], t.names[1:], func(cell []byte, name string) bool { return string(bytes.TrimSpace(cell)) == name })
		}
	}
	return filled(cells) == 0 || bytes.EqualFold(bytes.TrimSpace(cells[0]), []byte("total"))
}
