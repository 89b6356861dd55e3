package language

import (
	"cmp"

	"github.com/deadpan/deadpan/internal/tokenize"
)

// script is a Unicode block of 128 code points, or stands for a group of them.
type script rune

const (
	noScript  script = -1
	latin     script = 0
	tamil     script = 0x0b80 >> 7
	malayalam script = 0x0d00 >> 7
	thai      script = 0x0e00 >> 7
	lao       script = 0x0e80 >> 7
	myanmar   script = 0x1000 >> 7
	ethiopic  script = 0x1200 >> 7
	khmer     script = 0x1780 >> 7
	hanOrKana script = 0x3000 >> 7
	hangul    script = 0xac00 >> 7
)

// scriptOf goes by block, as a search of the unicode tables for each letter
// would cost more than scoring the post.
func scriptOf(r rune) script {
	switch {
	case r < 'A', r == '_':
		return noScript
	case r < 0x0250:
		return latin
	case r < 0x0370: // phonetic letters and accents
		return noScript
	case r >= 0x1200 && r < 0x13a0:
		return ethiopic
	case r < 0x1d00:
		return script(r >> 7)
	case r >= 0x1e00 && r < 0x1f00, r >= 'Ａ' && r <= 'ｚ':
		return latin
	case r < 0x2c00, r >= 0xa700 && r < 0xa800, r >= 0x1d000 && r < 0x20000: // small capitals, mathematical "fonts"
		return noScript
	case r == 'ノ', r == '彡', r == 'ヽ', r == 'ヾ', r >= 0xfe00 && r < 0xfe70, r >= 0xff00 && r < 0x10000: // strokes of kaomoji
		return noScript
	case r >= 0x3130 && r < 0x3190, r >= 0xac00 && r < 0xd800:
		return hangul
	case r >= 0x3000 && r < 0xa000, r >= 0x20000:
		return hanOrKana
	}
	return script(r >> 7)
}

// lettersPerWord is zero for a script that puts spaces between its words.
func (s script) lettersPerWord() int {
	switch s {
	case hanOrKana:
		return 2
	case thai, lao, myanmar, khmer:
		return 4
	}
	return 0
}

// writing returns the script of a word, and how many words it stands for.
// Faces such as ಠ_ಠ, ツ and ΦωΦ borrow letters, so a script other than Latin
// counts only where two different letters of it stand together.
func writing(word string) (found script, words int) {
	var first, last rune
	var pairs, length int
	found, lastScript := noScript, noScript
	for _, r := range word {
		current := scriptOf(r)
		switch {
		case current == latin && pairs == 0:
			found = latin
		case current > latin && current == lastScript && r != last:
			found = current
			pairs++
		}
		first, last, lastScript = cmp.Or(first, r), r, current
		length++
	}
	if pairs > 0 && length == 3 && first == last { // two eyes and a mouth
		return noScript, 0
	}
	if letters := found.lettersPerWord(); letters > 0 {
		return found, max(1, (pairs+1)/letters)
	}
	return found, 1
}

// IsLatin reports whether token i is a word that a Table scores.
func IsLatin(doc *tokenize.Doc, i int) bool {
	token := &doc.Tokens[i]
	if token.Kind != tokenize.Word || !token.NonASCII {
		return token.Kind == tokenize.Word
	}
	found, _ := writing(doc.Raw(i))
	return found == latin
}
