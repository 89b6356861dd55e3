package jsonscan

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
)

// MaxDepth is the deepest nesting of arrays and objects that is read.
const MaxDepth = 128

// Errors name a place but never quote the input.
var (
	ErrCutOff = errors.New("the JSON is cut off")
	errDepth  = fmt.Errorf("the JSON is nested deeper than the limit of %d levels", MaxDepth)
)

// Found holds what one Scan found, as parts of its input.
type Found struct {
	Set Set // the paths that exist, even as null
	// Inner, if not nil, takes the paths of the first nested object: see Paths.Nest.
	Inner *Found
	ready []byte // the object that was scanned into this Found as an Inner
	data  []byte
	spans [MaxSlots]struct{ start, end int32 }
}

// Get returns a path's value, or nil.
func (f *Found) Get(slot Slot) Value {
	if !f.Set.Has(slot) {
		return nil
	}
	return f.data[f.spans[slot].start:f.spans[slot].end]
}

func (f *Found) reset(data []byte) {
	f.Set, f.data, f.ready = Set{}, data, nil
	if f.Inner != nil {
		f.Inner.ready = nil
	}
}

// Of two keys for one slot, the first with a value wins.
func (f *Found) put(slot Slot, start, end int) {
	if !f.Set.Has(slot) || f.Get(slot).IsBlank() {
		f.Set[slot/64] |= 1 << (slot % 64)
		f.spans[slot].start, f.spans[slot].end = int32(start), int32(end)
	}
}

// Scan checks the value at the start of data, notes its paths in found and
// returns its length. It does not check UTF-8. Python's NaN and Infinity count
// as null.
func (p *Paths) Scan(data []byte, found *Found) (int, error) {
	if len(data) > 0 && len(found.ready) == len(data) && &found.ready[0] == &data[0] {
		return len(data), nil
	}
	found.reset(data)
	s := scanner{data: data, found: found}
	length := s.value(0, 0, &p.root)
	return length, s.err
}

// Skip is Scan with no paths.
func Skip(data []byte) (int, error) {
	s := scanner{data: data}
	length := s.value(0, 0, nil)
	return length, s.err
}

// A scanner's methods return the offset after what they read, or -1 with err set.
type scanner struct {
	data  []byte
	found *Found
	err   error
}

func (s *scanner) fail(i int) int {
	if s.err = ErrCutOff; i < len(s.data) {
		s.err = fmt.Errorf("invalid JSON at byte %d of the record", i+1)
	}
	return -1
}

// next returns the first byte from i on that is not white space, or 0 at the end.
func next(data []byte, i int) (int, byte) {
	for ; uint(i) < uint(len(data)); i++ {
		if c := data[i]; c > ' ' || !IsSpace(c) {
			return i, c
		}
	}
	return i, 0
}

// IsSpace reports whether c is white space in JSON.
func IsSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }

func (s *scanner) value(i, depth int, n *node) (end int) {
	i, c := next(s.data, i)
	switch c {
	case '"':
		end = s.string(i)
	case '{':
		if n != nil && n.nested != nil {
			end = s.nestedObject(i, depth+1, n)
		} else {
			end = s.object(i, depth+1, n)
		}
	case '[':
		end = s.array(i, depth+1, n)
	case 'n':
		end = s.word(i, "null")
	case 'f':
		if end = i + 5; end > len(s.data) || string(s.data[i:end]) != "false" {
			end = s.word(i, "false")
		}
	case 't':
		end = s.word(i, "true")
	case 'N':
		end = s.word(i, "NaN")
	default:
		end = s.number(i)
	}
	if n != nil && n.wanted && end >= 0 {
		s.found.put(n.slot, i, end)
	}
	return end
}

func (s *scanner) nestedObject(i, depth int, n *node) int {
	outer, inner := s.found, s.found.Inner
	if inner == nil || inner.ready != nil || n.count > 0 {
		return s.object(i, depth, n)
	}
	inner.reset(s.data)
	s.found = inner
	end := s.object(i, depth, n.nested)
	if s.found = outer; end >= 0 {
		inner.ready = s.data[i:end]
	}
	return end
}

func (s *scanner) object(i, depth int, n *node) int {
	if depth > MaxDepth {
		s.err = errDepth
		return -1
	}
	data := s.data
	i, c := next(data, i+1)
	if c == '}' {
		return i + 1
	}
	for c == '"' {
		start := i
		i = PlainEnd(data, i+1)
		plain := i < len(data) && data[i] == '"'
		if i++; !plain {
			if i = s.string(start); i < 0 {
				return i
			}
		}
		var member *node
		if n != nil && n.count > 0 {
			key := data[start+1 : i-1]
			if !plain {
				key = appendUnescaped(nil, key)
			}
			member = n.child(key)
		}
		if i, c = next(data, i); c != ':' {
			break
		}
		// Most values are plain strings and null, which need no call.
		start, c = next(data, i+1)
		if i = -1; c == '"' {
			if end := PlainEnd(data, start+1); end < len(data) && data[end] == '"' {
				i = end + 1
			}
		} else if len(data)-start >= 4 && string(data[start:start+4]) == "null" {
			i = start + 4
		}
		if i < 0 {
			if i = s.value(start, depth, member); i < 0 {
				return i
			}
		} else if member != nil && member.wanted {
			s.found.put(member.slot, start, i)
		}
		if i, c = next(data, i); c == '}' {
			return i + 1
		} else if c != ',' {
			break
		}
		i, c = next(data, i+1)
	}
	return s.fail(i)
}

func (s *scanner) array(i, depth int, n *node) int {
	if depth > MaxDepth {
		s.err = errDepth
		return -1
	}
	i, c := next(s.data, i+1)
	if c == ']' {
		return i + 1
	}
	for index := 0; ; index++ {
		var element *node
		if n != nil && index < n.indexes {
			element = n.find(hashKey([]byte(strconv.Itoa(index)))).node
		}
		start, _ := next(s.data, i)
		if i = s.value(start, depth, element); i < 0 {
			return i
		}
		if n != nil && n.byType {
			s.typedElement(start, i, depth, n)
		}
		if i, c = next(s.data, i); c == ']' {
			return i + 1
		} else if c != ',' {
			return s.fail(i)
		}
		i++
	}
}

// typedElement scans a checked element again, as the child that its type names.
func (s *scanner) typedElement(start, end, depth int, n *node) {
	for key, value := range Value(s.data[start:end]).Members() {
		if string(key) == `"type"` && value.IsString() {
			if element := n.find(hashKey(value[1 : len(value)-1])).node; element != nil {
				s.value(start, depth, element)
			}
			return
		}
	}
}

func (s *scanner) string(i int) int {
	data := s.data
	for i++; ; {
		if i = PlainEnd(data, i); i == len(data) || data[i] < ' ' {
			return s.fail(i)
		}
		if data[i] == '"' {
			return i + 1
		}
		for i < len(data) && data[i] == '\\' {
			switch {
			case i+1 < len(data) && unescaped[data[i+1]] != 0:
				i += 2
			case i+6 > len(data) && bytes.IndexByte(data[i:], '"') < 0:
				return s.fail(len(data))
			case escapedRune(data[i:]) >= 0:
				i += 6
			default:
				return s.fail(i)
			}
		}
	}
}

func (s *scanner) word(i int, word string) int {
	for k := range len(word) {
		if i+k == len(s.data) || s.data[i+k] != word[k] {
			return s.fail(i + k)
		}
	}
	return i + len(word)
}

func (s *scanner) number(i int) int {
	at := func(i int) byte {
		if uint(i) < uint(len(s.data)) {
			return s.data[i]
		}
		return 0
	}
	if at(i) == '-' {
		i++
	}
	switch at(i) {
	case 'I':
		return s.word(i, "Infinity")
	case '0':
		i++
	default:
		i = s.digits(i)
	}
	if at(i) == '.' {
		i = s.digits(i + 1)
	}
	if at(i)|0x20 == 'e' {
		if i++; at(i) == '+' || at(i) == '-' {
			i++
		}
		i = s.digits(i)
	}
	return i
}

func (s *scanner) digits(start int) int {
	i := start
	for i < len(s.data) && s.data[i]-'0' <= 9 {
		i++
	}
	if i == start {
		return s.fail(i)
	}
	return i
}
