package tokenize

import (
	"math/bits"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The forms that stand for every link and every mention.
const (
	LinkForm    = "<link>"
	MentionForm = "@user"
)

var (
	linkHash    = Hash(LinkForm)
	mentionHash = Hash(MentionForm)
	markHashes  = func() (hashes [256]uint64) {
		for c := range hashes {
			hashes[c] = Hash(appendForm(nil, Punctuation, string([]byte{byte(c)})))
		}
		return hashes
	}()
)

// AppendForm appends token i normalised: composed, in lower case, without a
// hashtag's sign, a word's apostrophes or an emoji's skin tone, with plain
// quotes and dashes, and with runs cut to two ("sooooo" gives "soo").
func (d *Doc) AppendForm(dst []byte, i int) []byte {
	return appendForm(dst, d.Tokens[i].Kind, d.Raw(i))
}

func appendForm(dst []byte, kind Kind, raw string) []byte {
	switch {
	case kind == Link:
		return append(dst, LinkForm...)
	case kind == Mention:
		return append(dst, MentionForm...)
	case kind == Punctuation && raw == "…":
		return append(dst, ".."...)
	}
	start, decomposed := len(dst), false
	var last, beforeLast rune
	for _, r := range raw {
		if r < utf8.RuneSelf && isLetter(byte(r)) && r|0x20 != last { // most runes
			dst, last, beforeLast = append(dst, byte(r)|0x20), r|0x20, last
			continue
		}
		if r = foldRune(r); r == 0 || r == '\'' && kind == Word || r == '#' && (kind == Word || kind == Hashtag) {
			continue
		}
		if r == last && last == beforeLast && (r < '0' || r > '9') {
			continue
		}
		dst, decomposed = utf8.AppendRune(dst, r), decomposed || mayCompose(last, r)
		last, beforeLast = r, last
	}
	if decomposed {
		return append(dst[:start], norm.NFC.String(string(dst[start:]))...) // a copy, or dst would escape
	}
	return dst
}

// mayCompose finds accents, and the second halves of Tamil and Malayalam vowels.
// Normalising every word would slow those languages by half.
func mayCompose(before, r rune) bool {
	switch r {
	case '\u0bd7', '\u0d57':
		return true
	case '\u0bbe', '\u0d3e':
		return before == r+8 || before == r+9 // the signs for e and ē
	}
	return r >= 0x0300 && r < 0x0370
}

// foldRune returns 0 for a rune that forms leave out.
func foldRune(r rune) rune {
	switch {
	case r == ' ':
		return 0
	case r >= 'A' && r <= 'Z':
		return r | 0x20
	case isApostrophe(r):
		return '\''
	case r < utf8.RuneSelf, r >= 0x0900 && r < 0x0df4:
		return r
	case r == textStyle, r == emojiStyle, r == zeroWidthJoiner, r == zeroWidthNonJoiner, isSkinTone(r):
		return 0
	case r == '“', r == '”', r == '„', r == '«', r == '»':
		return '"'
	case r == '–', r == '—', r == '−', r == '‐', r == '‑':
		return '-'
	case r >= '！' && r <= '～': // full-width ASCII
		return foldRune(r - '！' + '!')
	}
	return unicode.ToLower(r)
}

// Hash is the hash of a token with this form. Stored models depend on it.
func Hash[T string | []byte](form T) uint64 {
	var hash uint64
	for {
		var chunk uint64
		for i := range min(len(form), 8) {
			chunk |= uint64(form[i]) << (8 * i)
		}
		if hash = Mix(hash, chunk); len(form) < 8 {
			return hash
		}
		form = form[8:]
	}
}

// Mix folds value into hash. The order matters, so it also hashes n-grams.
func Mix(hash, value uint64) uint64 {
	high, low := bits.Mul64(bits.RotateLeft64(hash, 23)^value^0x243f6a8885a308d3, 0x9e3779b97f4a7c15)
	return high ^ low
}
