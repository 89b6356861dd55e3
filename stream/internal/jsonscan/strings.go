package jsonscan

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

const ones, highs = 0x0101010101010101, 0x8080808080808080

// PlainEnd returns the offset of the first quote, backslash or control
// character from i on, or len(data). It tests eight bytes at a time.
func PlainEnd(data []byte, i int) int {
	for ; i+8 <= len(data); i += 8 {
		w := binary.LittleEndian.Uint64(data[i:])
		// Flipping bit 1 moves the quote to just above the control characters.
		if special := (((w ^ ones*2) - ones*0x21) | ((w ^ ones*'\\') - ones)) &^ w & highs; special != 0 {
			return i + bits.TrailingZeros64(special)/8
		}
	}
	for i < len(data) && data[i] >= ' ' && data[i] != '"' && data[i] != '\\' {
		i++
	}
	return i
}

// AppendString appends s as a JSON string.
func AppendString(b []byte, s string) []byte {
	return AppendBytes(b, unsafe.Slice(unsafe.StringData(s), len(s))) // only read
}

// AppendBytes appends text as a JSON string. Bytes that are not UTF-8 stay so.
func AppendBytes(b, text []byte) []byte {
	if len(text) >= 8 && isPlain(text) {
		return append(append(append(b, '"'), text...), '"')
	}
	b = append(b, '"')
	for {
		i := PlainEnd(text, 0)
		if b = append(b, text[:i]...); i == len(text) {
			return append(b, '"')
		}
		switch c := text[i]; c {
		case '"', '\\':
			b = append(b, '\\', c)
		case '\n':
			b = append(b, `\n`...)
		case '\r':
			b = append(b, `\r`...)
		case '\t':
			b = append(b, `\t`...)
		default:
			b = append(b, '\\', 'u', '0', '0', '0'+c>>4, "0123456789abcdef"[c&15])
		}
		text = text[i+1:]
	}
}

// isPlain is PlainEnd for a whole text of eight bytes or more, with no branch on its content.
func isPlain(text []byte) bool {
	special := func(w uint64) uint64 { return (((w ^ ones*2) - ones*0x21) | ((w ^ ones*'\\') - ones)) &^ w }
	found := special(binary.LittleEndian.Uint64(text[len(text)-8:]))
	for ; len(text) > 8; text = text[8:] {
		found |= special(binary.LittleEndian.Uint64(text))
	}
	return found&highs == 0
}

var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

var hexValues = func() (table [256]int8) {
	for c := range table {
		table[c] = -1
	}
	for value := range int8(16) {
		table["0123456789abcdef"[value]], table["0123456789ABCDEF"[value]] = value, value
	}
	return table
}()

// escapedRune reads a leading \uXXXX, or returns a negative number.
func escapedRune(s []byte) rune {
	if len(s) < 6 || s[0] != '\\' || s[1] != 'u' {
		return -1
	}
	return rune(hexValues[s[2]])<<12 | rune(hexValues[s[3]])<<8 | rune(hexValues[s[4]])<<4 | rune(hexValues[s[5]])
}

// Half a surrogate pair, which tools leave when they cut a text, gives U+FFFD.
func appendUnescaped(b, content []byte) []byte {
	for len(content) > 0 {
		if content[0] != '\\' {
			i := bytes.IndexByte(content, '\\')
			if i < 0 {
				break
			}
			b, content = append(b, content[:i]...), content[i:]
		}
		r := escapedRune(content)
		if r < 0 {
			b, content = append(b, unescaped[content[1]]), content[2:]
			continue
		}
		if content = content[6:]; utf16.IsSurrogate(r) {
			if r = utf16.DecodeRune(r, escapedRune(content)); r != utf8.RuneError {
				content = content[6:]
			}
		}
		b = utf8.AppendRune(b, r)
	}
	return append(b, content...)
}
