package subword

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	continuation = "##"
	longestWord  = 100 // runes; a longer word is unknown
)

func (t *Tokenizer) appendWordPieces(ids []int32, text string) []int32 {
	text, start := t.normalise(text), 0
	for i, r := range text {
		if r != ' ' && !isPunctuation(r) && (!t.SplitChinese || !isChinese(r)) {
			continue
		}
		ids, start = t.appendWord(ids, text[start:i]), i+utf8.RuneLen(r)
		if r != ' ' {
			ids = t.appendWord(ids, text[i:start])
		}
	}
	return t.appendWord(ids, text[start:])
}

func (t *Tokenizer) normalise(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r <= '~':
			return r
		case r == '\t', r == '\n', r == '\r':
			return ' '
		case r == utf8.RuneError, unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co):
			return -1
		case unicode.IsSpace(r):
			return ' '
		}
		return r
	}, text)
	if t.StripAccents {
		text = strings.Map(func(r rune) rune {
			if r >= utf8.RuneSelf && unicode.Is(unicode.Mn, r) {
				return -1
			}
			return r
		}, norm.NFD.String(text))
	}
	if t.Lowercase {
		text = strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307"))
	}
	return text
}

// appendWord takes the longest piece each time. A word with a gap is unknown as a whole.
func (t *Tokenizer) appendWord(ids []int32, word string) []int32 {
	if utf8.RuneCountInString(word) > longestWord {
		return append(ids, t.Unknown)
	}
	var buffer [64]byte
	for before, prefix := len(ids), ""; word != ""; prefix = continuation {
		piece := append(append(buffer[:0], prefix...), word...)
		id, found := t.ids[string(piece)]
		for !found {
			if piece = piece[:len(piece)-1]; len(piece) == len(prefix) {
				return append(ids[:before], t.Unknown)
			}
			id, found = t.ids[string(piece)]
		}
		ids, word = append(ids, id), word[len(piece)-len(prefix):]
	}
	return ids
}

func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

// isChinese has the ranges of Hugging Face's BertNormalizer.
func isChinese(r rune) bool {
	return r >= 0x3400 && (r <= 0x4dbf || r >= 0x4e00 && r <= 0x9fff || r >= 0xf900 && r <= 0xfaff ||
		r >= 0x20000 && r <= 0x2a6df || r >= 0x2a700 && r <= 0x2b81f || r >= 0x2b920 && r <= 0x2ceaf || r >= 0x2f800 && r <= 0x2fa1f)
}
