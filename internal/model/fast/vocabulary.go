package fast

import "math/bits"

// The rows of Model.Table: padding, then rows that unknown words share by
// their ending, then the commonest words.
const (
	StartRow     = 0
	EndRow       = 1
	sharedRows   = 510
	FirstWordRow = 2 + sharedRows
	MaxRows      = 1 << 16
)

// Vocabulary is an open-addressed table from a word's key to its row and to
// the summed weight of its own n-grams. A slot packs 32 bits of the key, the
// row and the weight, so that a look-up touches one cache line.
type Vocabulary []uint64

// NewVocabulary has room for this many words.
func NewVocabulary(words int) Vocabulary {
	return make(Vocabulary, 2<<bits.Len(uint(words+words/4)))
}

// slot returns the place of key, or the empty one where it would go.
func (v Vocabulary) slot(key uint64) *uint64 {
	mask, check := uint64(len(v)-1), key>>32|1
	for at := key & mask; ; at = (at + 1) & mask {
		if slot := &v[at]; *slot>>32 == check || *slot == 0 {
			return slot
		}
	}
}

// Set adds or changes a word. Words set first are the quickest to find.
func (v Vocabulary) Set(key uint64, row int32, weight int16) {
	*v.slot(key) = (key>>32|1)<<32 | uint64(uint16(row))<<16 | uint64(uint16(weight))
}

// Get finds a word.
func (v Vocabulary) Get(key uint64) (row int32, weight int16, known bool) {
	slot := *v.slot(key)
	return int32(uint16(slot >> 16)), int16(slot), slot != 0
}

// fits also makes sure of an empty slot, at which every search ends.
func (v Vocabulary) fits(rows int) bool {
	var highest uint16
	lowest := ^uint64(0)
	for _, slot := range v {
		highest, lowest = max(highest, uint16(slot>>16)), min(lowest, slot)
	}
	return bits.OnesCount(uint(len(v))) == 1 && int(highest) < rows && lowest == 0
}
