package files

import (
	"bytes"

	"github.com/deadpan/deadpan/stream/internal/jsonscan"
)

type bracketState uint8

const (
	unfinished bracketState = iota
	closed
	cutShort // the value cannot go on in the next line
)

// brackets finds where a JSON value ends, in data that arrives piece by piece.
type brackets struct {
	at       int // may be one past the data, after a backslash
	depth    int
	inString bool
}

var structural = [256]bool{'"': true, '{': true, '}': true, '[': true, ']': true, '\n': true}

// scan goes on from where it stopped. indent is that of the records' first lines.
func (b *brackets) scan(data []byte, indent int64) bracketState {
	i, depth, inString, state := b.at, b.depth, b.inString, unfinished
	for i < len(data) && state == unfinished {
		if inString {
			if i = jsonscan.PlainEnd(data, i); i == len(data) {
				break
			}
			switch data[i] {
			case '"':
				if inString = false; depth == 0 {
					state = closed
				}
			case '\\':
				if i+1 == len(data) || data[i+1] != '\n' {
					i++
				}
			case '\n':
				state = cutShort
			}
			i++
			continue
		}
		for i < len(data)-1 && !structural[data[i]] {
			i++
		}
		switch data[i] {
		case '"':
			inString = true
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				state = closed
			}
		case '\n':
			if depth > jsonscan.MaxDepth || opensRecord(data[i+1:], indent) && !expectsValue(data[:i]) {
				state = cutShort
			}
		}
		i++
	}
	b.at, b.depth, b.inString = i, depth, inString
	return state
}

func expectsValue(before []byte) bool {
	before = bytes.TrimRight(before, " \t\r\n")
	return len(before) == 0 || bytes.IndexByte([]byte("[,:"), before[len(before)-1]) >= 0
}
