package postag

import (
	"slices"

	"github.com/deadpan/deadpan/internal/tokenize"
)

// Span is the tokens of one word, which are several if it has hyphens.
type Span struct {
	Start, End int
}

// AppendForm appends the word's form without hyphens: "back-up" gives "backup".
func (s Span) AppendForm(dst []byte, doc *tokenize.Doc) []byte {
	for i := s.Start; i < s.End; i += 2 {
		dst = doc.AppendForm(dst, i)
	}
	return dst
}

// NounPhraseWords lists the words of doc's noun phrases. A phrase is any plain
// adjectives followed by nouns, so "the best way" gives "way" alone.
// The result is valid until the next call.
func (t *Tagger) NounPhraseWords(doc *tokenize.Doc) []Span {
	t.Tag(doc)
	t.words = t.words[:0]
	inPhrase := false
	for _, p := range slices.Backward(t.pieces) {
		if inPhrase = p.tag.Noun() || inPhrase && p.tag == "JJ"; inPhrase && p.end > p.start {
			t.words = append(t.words, Span{p.start, p.end})
		}
	}
	slices.Reverse(t.words)
	return t.words
}
