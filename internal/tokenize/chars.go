package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func isLetter(c byte) bool       { return (c|0x20)-'a' < 26 }
func isDigit(c byte) bool        { return c-'0' < 10 }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }
func isOneOf(c byte, set string) bool {
	return strings.IndexByte(set, c) >= 0
}

// byteAt returns 0 outside the text, which spares callers their bounds checks.
func byteAt(text string, at int) byte {
	if uint(at) >= uint(len(text)) {
		return 0
	}
	return text[at]
}

func skipWhile(text string, at int, test func(byte) bool) int {
	for at < len(text) && test(text[at]) {
		at++
	}
	return at
}

func skipSpaces(text string, at int) int {
	return skipWhile(text, at, func(c byte) bool { return c == ' ' })
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

func isASCII(form []byte) bool {
	var all byte
	for _, c := range form {
		all |= c
	}
	return all < utf8.RuneSelf
}

func isApostrophe(r rune) bool {
	switch r {
	case '\'', '’', '‘', '`', '´', 'ʼ', '′', '＇':
		return true
	}
	return false
}

const (
	zeroWidthNonJoiner = '\u200c'
	zeroWidthJoiner    = '\u200d'
	textStyle          = '\ufe0e'
	emojiStyle         = '\ufe0f'
	keycap             = '\u20e3'
)

// isWordRune includes combining marks and joiners, so that Indic words stay whole.
func isWordRune(r rune) bool {
	switch {
	case r < utf8.RuneSelf:
		return isAlphanumeric(byte(r)) || r == '_'
	case r >= 0x0900 && r < 0x0df4: // the Indic blocks, without a table search
		return r != '।' && r != '॥'
	case r == textStyle, r == emojiStyle, r == keycap, isApostrophe(r), isPictograph(r):
		return false
	}
	return r == zeroWidthJoiner || r == zeroWidthNonJoiner || unicode.IsLetter(r) || unicode.IsMark(r) || unicode.IsDigit(r)
}

func letterCase(word string) Case {
	first, capitals := Uncased, 0
	for _, r := range word {
		if unicode.IsLower(r) {
			return max(first, Lower)
		}
		if unicode.IsUpper(r) {
			first = Capitalised
			capitals++
		}
	}
	if capitals > 1 {
		return Upper
	}
	return first
}
