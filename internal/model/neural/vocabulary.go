package neural

import "github.com/deadpan/deadpan/internal/tokenize"

// The first rows of an embedding table. Both are learned.
const (
	Padding = iota
	Unknown
	FirstWord
)

// Vocabulary gives the embedding row of a token's hash.
type Vocabulary map[uint64]int32

// NewVocabulary numbers words from FirstWord.
func NewVocabulary(words []uint64) Vocabulary {
	v := make(Vocabulary, len(words))
	for i, hash := range words {
		v[hash] = int32(FirstWord + i)
	}
	return v
}

// Append adds the rows of tokens. A text without tokens is one of padding.
func (v Vocabulary) Append(rows []int32, tokens []tokenize.Token) []int32 {
	if len(tokens) == 0 {
		return append(rows, Padding)
	}
	for i := range tokens {
		rows = append(rows, max(v[tokens[i].Hash], Unknown))
	}
	return rows
}
