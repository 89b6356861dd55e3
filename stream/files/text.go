package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/deadpan/deadpan/stream/payload"
)

var errBinary = errors.New("neither text nor gzip, bzip2, zstd, tar, zip or Parquet; for text in an encoding such as utf-16, name it with --encoding")

// ParseEncoding finds an encoding by a name such as windows-1252, latin1 or shift_jis.
func ParseEncoding(name string) (encoding.Encoding, error) {
	found, err := htmlindex.Get(name)
	if err != nil {
		found, err = htmlindex.Get(strings.ReplaceAll(name, "-", "")) // Python's latin-1
	}
	if err != nil {
		return nil, fmt.Errorf("unknown encoding %q; names are like windows-1252, utf-16le and shift_jis", name)
	}
	if found == unicode.UTF8 {
		return nil, nil // its decoder would replace bad bytes, not let them be rejected
	}
	return found, nil
}

// readText reads a file that is no container.
func (s *Source) readText(in input) {
	w := s.openWindow(in)
	defer w.rejectRest()
	if s.options.Lines {
		w.readLines()
		return
	}
	head := bytes.TrimLeft(w.data, " \t\r\n")
	ending, base := path.Ext(in.kind), path.Base(in.kind)
	named := func(endings ...string) bool { return slices.Contains(endings, ending) }
	namedJSON, namedTable := named(".json", ".jsonl", ".ndjson"), named(".csv", ".tsv", ".tab")
	script, isScript := scriptName(head)
	switch {
	case isScript:
		w.advance(bytes.IndexByte(w.data, '=') + 1)
		s.readScript(in, w, script)
	case opensJSON(head):
		w.readJSON(nil)
	case in.found && (!namedJSON && !namedTable && !named(".txt", ".parquet", ".gz", ".bz2", ".zst", ".zip", ".tar", ".xz", ".7z", ".xlsx", "") ||
		strings.HasPrefix(base, "readme") || strings.Contains(base, "license") || strings.Contains(base, "licence")):
		s.passedOver.Add(1)
		w.err = io.EOF
	case isBinary(w.data):
		s.rejectFile(in.name, errBinary)
		w.err = io.EOF
	case len(head) == 0 && w.err != nil:
	case namedJSON || named(".js") || !namedTable && mostlyJSON(head):
		w.readJSON(nil)
	case !s.readTable(w, namedTable):
		w.readLines()
	}
}

// openWindow loads the start of a file as UTF-8: on a pipe, its first line that is not blank.
func (s *Source) openWindow(in input) *window {
	w := &window{source: s, reader: in.reader, live: in.live, strict: s.options.Encoding != nil, data: s.buffer[:0], place: firstLine(in.name)}
	w.fill()
	var decoder transform.Transformer = transform.Nop
	if w.strict {
		decoder = s.options.Encoding.NewDecoder()
	}
	if w.strict || len(w.data) > 0 && w.data[0] >= 0xEF { // the rest need not be copied through a decoder
		w.restart(func(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(decoder)) })
	}
	for !s.options.Lines && len(w.data) < readBytes && !bytes.ContainsAny(bytes.TrimLeft(w.data, " \t\r\n"), "\r\n") {
		if !w.fill() {
			break
		}
	}
	if endsLinesWithCR(w.data) {
		w.restart(func(r io.Reader) io.Reader {
			return readerFunc(func(p []byte) (int, error) {
				n, err := r.Read(p)
				copy(p, bytes.ReplaceAll(p[:n], []byte{'\r'}, []byte{'\n'}))
				return n, err
			})
		})
	}
	return w
}

// restart reads the input again from its start, through a filter.
func (w *window) restart(filter func(io.Reader) io.Reader) {
	rest := w.reader
	if err := w.err; err != nil {
		rest = readerFunc(func([]byte) (int, error) { return 0, err })
	}
	w.reader, w.data, w.err = filter(io.MultiReader(bytes.NewReader(bytes.Clone(w.data)), rest)), w.data[:0], nil
	w.fill()
}

// endsLinesWithCR recognises the line ends that Excel for Mac writes.
func endsLinesWithCR(head []byte) bool {
	first := bytes.IndexAny(head, "\r\n")
	return first >= 0 && !bytes.HasPrefix(bytes.TrimLeft(head[first:], "\r"), []byte{'\n'}) &&
		bytes.Count(head, []byte{'\r'}) > bytes.Count(head, []byte{'\n'})
}

func opensJSON(head []byte) bool {
	inArray := bytes.HasPrefix(head, []byte{'['})
	if inArray {
		head = bytes.TrimLeft(head[1:], " \t\r\n")
	}
	rest, ok := bytes.CutPrefix(head, []byte{'{'})
	rest = bytes.TrimLeft(rest, " \t\r\n")
	return ok && (len(rest) == 0 || strings.IndexByte(`"'}`, rest[0]) >= 0) || bytes.HasPrefix(head, []byte(`"{\"`)) ||
		inArray && (len(head) == 0 || string(bytes.TrimSpace(head)) == "]")
}

// mostlyJSON recognises JSON Lines whose first line is a remark, or the end of a record.
func mostlyJSON(head []byte) bool {
	objects := bytes.Count(head, []byte("\n{\""))
	return objects > 0 && 2*objects > bytes.Count(bytes.TrimSpace(head), []byte{'\n'})
}

// A stray control character spoils only its record.
func isBinary(head []byte) bool {
	head, odd := head[:min(len(head), 1024)], 0
	for _, c := range head {
		if payload.IsBinary(c) {
			odd++
		}
	}
	return odd > 3 && odd*50 > len(head)
}

// readLines reads one text from each line.
func (w *window) readLines() {
	for {
		length, whole := w.lineLength()
		line := bytes.TrimRight(w.data[:length], "\r\n")
		switch {
		case length > payload.MaxRecordBytes:
			w.rejectLongLine()
			continue
		case !whole && (length == 0 || w.broken()):
			return
		case w.source.options.Lines || len(bytes.TrimSpace(line)) > 0:
			w.emit(w.place, line, true)
		default:
			if w.source.skip(w.place); w.skipBlankLines() {
				continue
			}
		}
		w.advanceLine(length)
	}
}
