package language

import (
	"unicode/utf8"

	"github.com/deadpan/deadpan/internal/tokenize"
)

// FullWeight is the Weight of an ordinary word.
const FullWeight = 2

// Tags, mentions and links belong to no language. A capitalised word may be a name.
var weights = [8][4]uint8{tokenize.Word: {
	tokenize.Uncased: FullWeight, tokenize.Lower: FullWeight, tokenize.Capitalised: FullWeight / 2, tokenize.Upper: FullWeight,
}}

// Weight is how much a token counts towards the language of its post.
func Weight(token *tokenize.Token) int {
	return int(weights[token.Kind%8][token.Case%4])
}

const (
	longestSpelled = 32 // bytes of a word that give n-grams
	gramsPerByte   = 4
	maxGrams       = (longestSpelled + 1) * gramsPerByte
)

// AppendGrams appends the slots of the n-grams of one to four bytes in form,
// with a space at each end.
func AppendGrams(dst []uint16, form []byte) []uint16 {
	form = form[:min(len(form), longestSpelled)]
	window := uint32(' ')
	for i := range len(form) + 1 {
		next := byte(' ')
		if i < len(form) {
			next = form[i]
		}
		window = window<<8 | uint32(next)
		dst = append(dst, gramSlot(window&0xff), gramSlot(window&0xffff), gramSlot(window&0xffffff), gramSlot(window))
	}
	return dst
}

func gramSlot(gram uint32) uint16 { return uint16(uint64(gram) * 0x9e3779b97f4a7c15 >> 48) }

// spelled scores word i by its n-grams.
func (t *Table) spelled(doc *tokenize.Doc, i int) lanes {
	var form [8 * longestSpelled]byte
	if len(doc.Raw(i)) > len(form)/utf8.UTFMax {
		return 0 // no word of a language, and its form might not fit
	}
	var slots [maxGrams]uint16
	var sum lanes
	for _, slot := range AppendGrams(slots[:0], doc.AppendForm(form[:0], i)) {
		sum += t.grams[slot]
	}
	var scores Scores
	scores.add(sum, 1)
	return pack(scores.limited())
}
