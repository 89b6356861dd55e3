package tokenize

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

// Masks for working on eight bytes at once.
const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
	caseBits = 0x20 * eachByte
)

// load8 returns the eight bytes at text[at:], with zeros past the end.
func load8(text string, at int) uint64 {
	if at+8 <= len(text) {
		return binary.LittleEndian.Uint64(unsafe.Slice(unsafe.StringData(text[at:]), 8))
	}
	var chunk uint64
	for i := len(text) - 1; i >= at; i-- {
		chunk = chunk<<8 | uint64(text[i])
	}
	return chunk
}

// leadingLetters counts the ASCII letters that open chunk, and masks them.
func leadingLetters(chunk uint64) (count int, mask uint64) {
	lower := (chunk | caseBits) &^ highBits
	letters := (lower + (0x80-'a')*eachByte) &^ (lower + (0x7f-'z')*eachByte) &^ chunk
	count = bits.TrailingZeros64(^letters&highBits) / 8
	return count, 1<<(8*count) - 1
}

// hasTriple reports three equal letters in a row among the masked ones.
func hasTriple(lower, mask uint64) bool {
	differences := (lower ^ lower>>8) | (lower ^ lower>>16) | ^mask
	return (differences-eachByte)&^differences&highBits != 0
}

// scanPlainWords is a short cut through scanWord for the commonest tokens: up
// to 15 ASCII letters that need no squeezing. It takes eight bytes a step and
// goes on for as long as single spaces separate such words.
func (d *Doc) scanPlainWords(at int) int {
	text := d.Text
	for {
		chunk := load8(text, at)
		length, mask := leadingLetters(chunk)
		if length == 0 {
			return at
		}
		lower := (chunk | caseBits) & mask
		hash, smallLetters := Mix(0, lower), chunk&mask&caseBits
		plain := !hasTriple(lower, mask)
		if length == 8 {
			tail := load8(text, at+8)
			extra, mask := leadingLetters(tail)
			tailLower := (tail | caseBits) & mask
			hash, smallLetters, length = Mix(hash, tailLower), smallLetters|tail&mask&caseBits, 8+extra
			plain = plain && extra < 8 && !hasTriple(tailLower, mask) && !hasTriple(lower>>48|tailLower<<16, mask<<16|0xffff)
		}
		end := at + length
		next := byteAt(text, end)
		if !plain || next != ' ' && !endsPlainWord(next, byteAt(text, end+1)) {
			return d.scanWord(at)
		}
		wordCase := Capitalised - Case(chunk>>5&1)
		if smallLetters == 0 && length > 1 {
			wordCase = Upper
		}
		d.Tokens = append(d.Tokens, Token{Hash: hash, Start: int32(at), End: int32(end), Case: wordCase})
		if mayBeNumberWord(hash) {
			d.mayHoldNumber = true
		}
		if next != ' ' {
			return end
		}
		at = end + 1
	}
}

func endsPlainWord(next, afterNext byte) bool {
	switch next {
	case 0, '\n', ',', '!', '?', '"', ')', '-', '/', ';':
		return true
	case '.':
		return !isAlphanumeric(afterNext)
	}
	return false
}

// scanWord reads a word, or the link that starts like one.
func (d *Doc) scanWord(start int) int {
	text := d.Text
	end := wordEnd(text, start)
	if link := schemeStart(text, start, end); link >= 0 {
		if link > start {
			d.emit(Word, start, link)
		}
		return d.emit(Link, link, linkEnd(text, link, end))
	}
	if byteAt(text, end) == '.' {
		if host := bareHostEnd(text, start); host > end {
			return d.emit(Link, start, linkEnd(text, start, host))
		}
	}
	if isNegation(text[start:end]) && d.followsWord(start) {
		return d.extendLastWord(end) // "do n't"
	}
	return d.emit(Word, start, end)
}

// wordEnd takes at least one rune, apostrophes between letters, and the points
// of "v1.2".
func wordEnd(text string, at int) int {
	_, size := utf8.DecodeRuneInString(text[at:])
	for at += size; at < len(text); at += size {
		var r rune
		if r, size = utf8.DecodeRuneInString(text[at:]); isWordRune(r) {
			continue
		}
		next, _ := utf8.DecodeRuneInString(text[at+size:])
		inVersion := r == '.' && isDigit(text[at-1]) && unicode.IsDigit(next)
		if !inVersion && (!isApostrophe(r) || !unicode.IsLetter(next)) {
			break
		}
	}
	return at
}

func isNegation(word string) bool {
	return word == "n't" || word == "n’t" || word == "N'T" || word == "N’T"
}

// joinClitic mends "don ’ t" and "it 's", as corpora that were tokenised
// before have them. It returns at where the apostrophe is something else.
func (d *Doc) joinClitic(at, afterApostrophe int) int {
	text := d.Text
	start := skipSpaces(text, afterApostrophe)
	end := skipWhile(text, start, isAlphanumeric)
	if end-start > 2 || byteAt(text, end) >= utf8.RuneSelf || byteAt(text, end) == '\'' || !d.followsWord(at) {
		return at
	}
	switch strings.ToLower(text[start:end]) {
	case "s", "t", "m", "d", "re", "ve", "ll":
		return d.extendLastWord(end)
	}
	return at
}

// followsWord reports whether only spaces lie between a short word and at.
// The limit keeps a chain of joins linear.
func (d *Doc) followsWord(at int) bool {
	const longest = 32
	if len(d.Tokens) == 0 {
		return false
	}
	last := d.Tokens[len(d.Tokens)-1]
	return last.Kind == Word && at-int(last.Start) <= longest && skipSpaces(d.Text, int(last.End)) == at
}

func (d *Doc) extendLastWord(end int) int {
	last := len(d.Tokens) - 1
	start := int(d.Tokens[last].Start)
	d.Tokens = d.Tokens[:last]
	return d.emit(Word, start, end)
}
