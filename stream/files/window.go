package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/payload"
)

const (
	readBytes = 128 << 10
	// Of a record past the size limit, this much is kept to tell which it was.
	excerptBytes = 4 << 10
)

// window holds the unread part of a text file that has been loaded so far, and
// knows the place of its first byte.
type window struct {
	source *Source
	reader io.Reader
	live   bool
	// strict takes U+FFFD for a byte that the chosen encoding lacks.
	strict bool
	// private keeps the bytes of a bad record out of its message.
	private bool

	data   []byte // a part of source.buffer
	err    error  // what ended the input
	place  stream.Place
	column int64 // bytes passed on this line
	// emitted is the last line on which a message started.
	emitted int64
}

// fill loads more, and reports whether there was any. Slices of data go stale.
func (w *window) fill() bool {
	if w.err == nil {
		w.err = w.source.ctx.Err()
	}
	if w.err != nil {
		return false
	}
	length := len(w.data)
	if cap(w.data)-length < readBytes {
		buffer := w.source.buffer
		if cap(buffer) < 2*length+readBytes {
			buffer = make([]byte, 2*length+2*readBytes)
		}
		w.source.buffer, w.data = buffer, append(buffer[:0], w.data...)
	}
	// A file is loaded in the same steps however its reader divides it, so that a
	// resumed replay meets the same messages.
	for want := length + readBytes; w.err == nil && len(w.data) < want && (!w.live || len(w.data) == length); {
		var n int
		n, w.err = w.reader.Read(w.data[len(w.data):want])
		w.data = w.data[:len(w.data)+n]
	}
	return len(w.data) > length
}

// load makes data at least n bytes long, if the input is.
func (w *window) load(n int) []byte {
	for len(w.data) < n {
		if !w.fill() {
			break
		}
	}
	return w.data
}

// broken reports whether the input ended with an error.
func (w *window) broken() bool { return w.err != nil && !errors.Is(w.err, io.EOF) }

// lineLength returns the length of the first line with its line end, having
// loaded it. It is not whole if the input ends first or it is past the size limit.
func (w *window) lineLength() (length int, whole bool) {
	for {
		if i := bytes.IndexByte(w.data[length:], '\n'); i >= 0 {
			return length + i + 1, true
		}
		if length = len(w.data); length > payload.MaxRecordBytes || !w.fill() {
			return length, false
		}
	}
}

// advance drops n bytes.
func (w *window) advance(n int) {
	passed := w.data[:n]
	w.data = w.data[n:]
	if lines := bytes.Count(passed, []byte{'\n'}); lines > 0 {
		w.place.Number += int64(lines)
		w.column = int64(n - 1 - bytes.LastIndexByte(passed, '\n'))
	} else {
		w.column += int64(n)
	}
}

// advanceLine is advance for exactly one whole line.
func (w *window) advanceLine(length int) {
	w.data, w.column = w.data[length:], 0
	w.place.Number++
}

// here returns the place for a message that starts at the first byte.
func (w *window) here() stream.Place {
	place := w.place
	if place.Number == w.emitted {
		place.Column = w.column + 1
	}
	w.emitted = place.Number
	return place
}

func (w *window) emit(place stream.Place, value []byte, text bool) {
	var err error
	if w.strict && bytes.ContainsRune(value, '\uFFFD') {
		err = errors.New("holds bytes that are no text in the encoding that --encoding names")
	}
	w.source.emit(place, value, text, err)
}

func (w *window) reject(place stream.Place, value []byte, err error) {
	if w.private {
		value = nil
	}
	w.source.emit(place, value, false, err)
}

// rejectLongLine passes over a line that is past the size limit.
func (w *window) rejectLongLine() {
	w.reject(w.here(), w.data[:excerptBytes], payload.ErrTooLarge)
	for {
		length, whole := w.lineLength()
		if w.advance(length); whole || length == 0 {
			return
		}
	}
}

// rejectRest reports the error, if any, that ended the input, with the record that it cut.
func (w *window) rejectRest() {
	if w.broken() && !w.source.stopped() {
		w.reject(w.here(), w.data, damaged(w.err))
	}
}

// skipBlankLines passes over a run of empty lines, and reports whether there was one.
func (w *window) skipBlankLines() bool {
	length := len(w.data) - len(bytes.TrimLeft(w.data, "\r\n"))
	length = bytes.LastIndexByte(w.data[:length], '\n') + 1
	w.advance(length)
	return length > 0
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
