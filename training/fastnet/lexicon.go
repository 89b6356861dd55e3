package fastnet

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/deadpan/deadpan/internal/model/fast"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// lexicon is the words of the lessons, commonest first.
type lexicon struct {
	entries []lexeme
	byKey   map[uint64]int32
	// The first ownRows entries have their own row of the convolution table,
	// and the first listed are in the model's vocabulary.
	ownRows, listed int
}

type lexeme struct {
	doc       *tokenize.Doc // one post that uses it
	word      fast.Word
	count     int
	sharedRow int32
}

const (
	minCountForRow = 3
	// Listing a word spares serving its character n-grams. This many fit 2 MB.
	maxListed = 104_000
)

func newLexicon(lessons []lesson, maxOwnRows int) *lexicon {
	l := &lexicon{byKey: map[uint64]int32{}}
	var words []fast.Word
	for _, lesson := range lessons {
		words = fast.AppendWords(words[:0], lesson.doc)
		for _, word := range words {
			index, seen := l.byKey[word.Key]
			if !seen {
				index = int32(len(l.entries))
				l.byKey[word.Key], l.entries = index, append(l.entries, lexeme{doc: lesson.doc, word: word})
			}
			l.entries[index].count++
		}
	}
	slices.SortFunc(l.entries, func(a, b lexeme) int { return cmp.Or(b.count-a.count, cmp.Compare(a.word.Key, b.word.Key)) })
	var spelling fast.Spelling
	for i := range l.entries {
		entry := &l.entries[i]
		spelling.Spell(entry.doc, entry.word)
		l.byKey[entry.word.Key], entry.sharedRow = int32(i), spelling.Row
		if entry.count >= minCountForRow && i < maxOwnRows {
			l.ownRows++
		}
		if entry.count > 1 && i < maxListed {
			l.listed++
		}
	}
	return l
}

func (l *lexicon) rows() int { return fast.FirstWordRow + l.ownRows }

func (l *lexicon) row(index int32) int32 {
	if int(index) < l.ownRows {
		return fast.FirstWordRow + index
	}
	return l.entries[index].sharedRow
}

// gramBits sizes the n-gram table to the data, so that a small corpus gives a
// small file.
func (l *lexicon) gramBits(most int) int {
	return min(most, bits.Len(uint(len(l.entries)))+6)
}
