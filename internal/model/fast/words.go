package fast

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/deadpan/deadpan/internal/tokenize"
)

// This file is what the model sees of a post. Training and scoring both go
// through it, and stored models depend on every hash in it.

// Word is a token that the model reads.
type Word struct {
	Key   uint64
	Token int32
	Shout bool // in capitals
}

var (
	hashRetweet, hashColon = tokenize.Hash("rt"), tokenize.Hash(":")
	numberKey, hashtagSalt = tokenize.Hash("<number>"), tokenize.Hash("<hashtag>")
	startKey, endKey       = tokenize.Hash("<start>"), tokenize.Hash("<end>")
	shoutSalt, gramSalt    = tokenize.Hash("<shout>"), tokenize.Hash("<gram>")
	lengthSalt             = tokenize.Hash("<length>")
)

// AppendWords leaves out links, mentions and "RT @name:", which tell more of
// how a corpus was collected than of its posts. All numbers of one unit are
// one word, since their size is weighed elsewhere.
func AppendWords(words []Word, doc *tokenize.Doc) []Word {
	count, quantities := len(words), doc.Quantities
	words = slices.Grow(words, len(doc.Tokens))[:count+len(doc.Tokens)]
	for i := range doc.Tokens {
		token := &doc.Tokens[i]
		key := token.Hash
		switch token.Kind {
		case tokenize.Hashtag:
			key = tokenize.Mix(hashtagSalt, key)
		case tokenize.Number:
			key, quantities = tokenize.Mix(numberKey, tokenize.Hash(quantities[0].Unit)), quantities[1:]
		}
		// Writing every token and counting only some spares the CPU a guess.
		word := &words[count]
		word.Key, word.Token, word.Shout = key, int32(i), token.Case == tokenize.Upper
		step := 1 &^ (unreadKinds >> token.Kind)
		if key == hashRetweet || count == 0 && key == hashColon {
			step = 0
		}
		count += step
	}
	return words[:count]
}

const unreadKinds int = 1<<tokenize.Link | 1<<tokenize.Mention

// AppendContextGrams appends the hashes of the n-grams that depend on where a
// word stands: pairs, with the post's two ends, and words in capitals. One more
// stands for the post's length.
func AppendContextGrams(grams []uint64, words []Word) []uint64 {
	previous := startKey
	for _, word := range words {
		grams, previous = append(grams, tokenize.Mix(previous, word.Key)), word.Key
		if word.Shout {
			grams = append(grams, tokenize.Mix(shoutSalt, word.Key))
		}
	}
	length := uint64(math.Sqrt(float64(4 * min(len(words), 64))))
	return append(grams, tokenize.Mix(previous, endKey), tokenize.Mix(lengthSalt, length))
}

// GramNorm divides a post's summed n-gram weights. Past a long tweet's length
// it turns from a root into a mean, so that an essay's score stays in scale.
func GramNorm(words int) float64 {
	const longTweet = 64
	n := float64(words + 4)
	return math.Sqrt(n) * math.Sqrt(max(1, n/longTweet))
}

// Spelling is what the model knows of a word from its letters.
type Spelling struct {
	// Grams are the hashes of its character 3- to 5-grams. Each counts by Share.
	Grams []uint64
	Share float64
	// Row is the one that it shares with unknown words that end alike.
	Row int32

	form  []byte
	runes []uint64
}

// Spell reads a word of doc, reusing the memory of s.
func (s *Spelling) Spell(doc *tokenize.Doc, word Word) {
	const shortest, longest, maxRunes = 3, 5, 32
	s.Grams, s.Share, s.runes = s.Grams[:0], 0, s.runes[:0]
	kind := doc.Tokens[word.Token].Kind
	ending := uint64(kind)
	if kind == tokenize.Word || kind == tokenize.Hashtag {
		s.form, s.runes = doc.AppendForm(s.form[:0], int(word.Token)), append(s.runes, '<')
		for at := 0; at < len(s.form) && len(s.runes) < maxRunes; {
			r, size := utf8.DecodeRune(s.form[at:])
			s.runes, at = append(s.runes, uint64(r)), at+size
		}
		if n := len(s.runes); kind == tokenize.Word && n > 1 {
			ending = s.runes[n-1]<<32 | s.runes[n-2]
		}
		s.runes = append(s.runes, '>')
	}
	s.Row = FirstWordRow - 1 - int32(tokenize.Mix(0, ending)%sharedRows)

	for at := 0; at+shortest <= len(s.runes); at++ {
		runes := s.runes[at:min(at+longest, len(s.runes))]
		hash := tokenize.Mix(gramSalt, runes[0]<<42|runes[1]<<21|runes[2])
		s.Grams = append(s.Grams, hash)
		for _, r := range runes[shortest:] {
			hash = tokenize.Mix(hash, r)
			s.Grams = append(s.Grams, hash)
		}
	}
	if len(s.Grams) > 0 {
		s.Share = 1.5 / math.Sqrt(float64(len(s.Grams)))
	}
}

// Weight sums a word's own n-grams: itself and those of its spelling.
func (s *Spelling) Weight(grams []int16, key uint64) int16 {
	mask, sum := uint64(len(grams)-1), 0
	for _, hash := range s.Grams {
		sum += int(grams[hash&mask])
	}
	total := int(grams[key&mask]) + int(math.Round(float64(sum)*s.Share))
	return int16(min(max(total, math.MinInt16), math.MaxInt16))
}

// PadRows closes rows, which opens with StartRow, so that a window fits.
func PadRows(rows []int32, width int) []int32 {
	for rows = append(rows, EndRow); len(rows) < width; {
		rows = append(rows, EndRow)
	}
	return rows
}
