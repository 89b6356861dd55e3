package files

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/internal/jsonscan"
	"github.com/deadpan/deadpan/stream/payload"
)

var (
	errNotJSON   = errors.New("not a JSON object")
	errOpenArray = errors.New("the file is cut off: its JSON array is never closed")
)

// jsonReader cuts JSON Lines, arrays and concatenated values into records. It
// only matches brackets, and leaves checking to the decoder, which runs on every core.
type jsonReader struct {
	*window
	take    func(stream.Place, []byte)
	inArray bool
	byLine  bool // the last record had its line to itself
	indent  int64
	spoilt  bool // a record was cut short, so an open array is no news
}

// readJSON hands each record to take, or else emits it.
func (w *window) readJSON(take func(stream.Place, []byte)) {
	if take == nil {
		take = func(place stream.Place, value []byte) { w.emit(place, value, false) }
	}
	r := jsonReader{window: w, take: take}
	for len(w.data) > 0 || w.fill() {
		if !r.readLine() && !r.readToken() {
			return
		}
	}
	if r.inArray && !r.spoilt && !w.broken() {
		w.reject(w.here(), nil, errOpenArray)
	}
}

// readLine is the short way for JSON Lines.
func (r *jsonReader) readLine() bool {
	if !r.byLine || r.column != 0 || r.data[0] != '{' {
		return false
	}
	length, whole := r.lineLength()
	end := length - 1
	for end > 0 && (r.data[end-1] == '\r' || r.inArray && r.data[end-1] == ',') {
		end--
	}
	if r.byLine = whole && end > 0 && r.data[end-1] == '}' && length <= payload.MaxRecordBytes; r.byLine {
		r.take(r.place, r.data[:end])
		r.advanceLine(length)
	}
	return r.byLine
}

// readToken reads a record or what stands between two. It returns false where
// the input broke off within a record.
func (r *jsonReader) readToken() bool {
	switch c := r.data[0]; {
	case r.column == 0 && !r.inArray && (c == '\n' || c == '\r'):
		place := r.place
		if r.skipBlankLines() {
			r.source.skip(place)
		} else {
			r.advance(1)
		}
	case c == '\n':
		r.advanceLine(1)
	case jsonscan.IsSpace(c) || c == ',' || c == ';' || c == 0x1e: // the last opens a record in RFC 7464
		r.advance(max(1, len(r.data)-len(bytes.TrimLeft(r.data, " \t"))))
	case c == '[' && !r.inArray && r.opensList():
		r.inArray, r.spoilt = true, false
		r.advance(1)
	case c == ']' && r.inArray:
		r.inArray = false
		r.advance(1)
	case c == '{' || c == '[' || c == '"':
		return r.readRecord()
	default:
		return r.rejectStray()
	}
	return true
}

// opensList tells an array of records from one such as [1,2], which is one bad record.
func (r *jsonReader) opensList() bool {
	for {
		if rest := bytes.TrimLeft(r.data[1:], " \t\r\n"); len(rest) > 0 {
			return rest[0] == '{' || rest[0] == '[' || rest[0] == ']' || rest[0] == '"' || rest[0] == 'n'
		}
		if len(r.data) > readBytes || !r.fill() {
			return true
		}
	}
}

func (r *jsonReader) rejectStray() bool {
	if r.inArray {
		if length := bytes.IndexAny(r.load(64), ",]\n"); length > 0 {
			r.reject(r.here(), r.data[:length], errNotJSON)
			r.advance(length)
			return true
		}
	}
	length, whole := r.lineLength()
	switch line := bytes.TrimSpace(r.data[:length]); {
	case length > payload.MaxRecordBytes:
		r.rejectLongLine()
		return true
	case !whole && r.broken():
		return false
	case len(bytes.Trim(line, "0123456789")) == 0 && bytes.HasPrefix(r.load(length + 1)[length:], []byte{'{'}):
		// The streaming API's delimited=length puts each record's size before it.
	default:
		r.reject(r.here(), bytes.TrimSpace(r.data[:length]), errNotJSON)
	}
	r.advance(length)
	return true
}

func (r *jsonReader) readRecord() bool {
	place := r.here()
	if place.Column == 0 {
		r.indent = r.column
	}
	var brackets brackets
	var excerpt []byte // set for a record past the size limit
	for {
		state := brackets.scan(r.data, r.indent)
		if state == unfinished && brackets.at > payload.MaxRecordBytes {
			if excerpt == nil {
				excerpt = bytes.Clone(r.data[:excerptBytes])
			}
			r.advance(brackets.at)
			brackets.at = 0
		}
		switch {
		case state == unfinished && r.fill():
			continue
		case excerpt != nil:
			r.reject(place, excerpt, payload.ErrTooLarge)
			r.advance(min(brackets.at, len(r.data)))
			r.spoilt = true
		case state == unfinished && r.broken():
			r.emitted = 0
			return false
		case state != closed:
			r.rejectDamaged(place)
		case brackets.at > payload.MaxRecordBytes:
			r.reject(place, r.data[:excerptBytes], payload.ErrTooLarge)
			r.advance(brackets.at)
		case r.data[0] != '{' && !bytes.HasPrefix(r.data, []byte(`"{\"`)) && r.data[0] != '[':
			r.reject(place, r.data[:brackets.at], errNotJSON)
			r.advance(brackets.at)
		default:
			r.take(place, r.data[:brackets.at])
			r.advance(brackets.at)
			r.byLine = place.Column == 0 && r.place.Number == place.Number && r.indent == 0 && endsLine(r.data)
		}
		return true
	}
}

func endsLine(rest []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(rest[:min(len(rest), 4)], ",\r"), []byte{'\n'})
}

// rejectDamaged takes all up to the next line that opens a record as one bad record.
func (r *jsonReader) rejectDamaged(place stream.Place) {
	length := 0
	for length <= payload.MaxRecordBytes {
		i := bytes.IndexByte(r.data[length:], '\n')
		if i < 0 {
			if length = len(r.data); r.fill() {
				continue
			}
			break
		}
		length += i + 1
		if opensRecord(r.load(length + int(r.indent) + 1)[length:], r.indent) {
			break
		}
	}
	value := bytes.TrimSpace(r.data[:length])
	_, err := jsonscan.Skip(value)
	if err == nil {
		err = errors.New("invalid JSON")
	}
	if lines := bytes.Count(value, []byte{'\n'}); lines > 0 {
		err = fmt.Errorf("%w, in the %s from here", err, count(lines+1, "line"))
	}
	r.reject(place, value, err)
	r.advance(length)
	r.spoilt = true
}

// opensRecord reports whether a line opens an object, no deeper than records are indented.
func opensRecord(line []byte, indent int64) bool {
	return bytes.HasPrefix(bytes.TrimLeft(line[:min(int64(len(line)), indent+1)], " \t"), []byte{'{'})
}
