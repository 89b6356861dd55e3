package language

import (
	"slices"

	"github.com/deadpan/deadpan/internal/tokenize"
)

// Sums over a post are in units of a Score times a Weight.
const (
	nat = Nat * FullWeight

	// What a hint adds to the language that it names.
	hintBonus = 3 * nat
	// Many clients write "en" whatever the text, so it counts for less.
	englishHintBonus = 1 * nat

	// With no hint, a Latin-script post needs this many words to be Other.
	fewestOtherWords = 3
	// One word in Tamil or Malayalam script makes up to this many Latin words code-mixed.
	latinPerNativeWord = 6

	// So many tokens cannot overflow a lane.
	tokensPerSum = 1 << (laneBits - 1) / (MaxScore * FullWeight)

	worstWord = MaxScore | MaxScore<<laneBits | MaxScore<<(2*laneBits)
)

// Identify is the package's Identify with another table.
func (t *Table) Identify(doc *tokenize.Doc, hint string) Language {
	if t.surelyEnglish(doc.Tokens, hint) {
		return English
	}
	evidence := t.weigh(doc)
	return evidence.decide(hint)
}

// surelyEnglish is a short cut that changes no answer: it holds only where
// English would win even if every unknown word spoke wholly against it.
func (t *Table) surelyEnglish(tokens []tokenize.Token, hint string) bool {
	if len(tokens) > tokensPerSum {
		return false
	}
	words := t.words
	var sum, nonASCII lanes
	for i := range tokens {
		token := &tokens[i]
		weight, found := uint64(Weight(token)), words.find(token.Hash)
		if !isKnown(found) {
			found = worstWord
		}
		sum += found * weight
		if token.NonASCII {
			nonASCII |= weight
		}
	}
	tamil, malayalam, other := unpack(sum)
	best := max(tamil+t.prior[Tamil]*FullWeight, malayalam+t.prior[Malayalam]*FullWeight, other+t.prior[Other]*FullWeight)
	if hint != "" && hint != "en" {
		best += hintBonus
	}
	return best <= 0 && nonASCII == 0
}

// evidence is what the words of a post say.
type evidence struct {
	scores      Scores // of the Latin-script words
	latinWords  int
	latinWeight int
	inScript    [Other + 1]int // words in each language's own script
}

func (t *Table) weigh(doc *tokenize.Doc) (e evidence) {
	e.scores.add(pack(t.prior), FullWeight)
	for i := range doc.Tokens {
		token := &doc.Tokens[i]
		weight := Weight(token)
		if weight == 0 {
			continue
		}
		found := t.words.find(token.Hash)
		if !isKnown(found) {
			if token.NonASCII && !e.countScript(doc.Raw(i)) {
				continue
			}
			found = t.spelled(doc, i)
		}
		e.scores.add(found, weight)
		e.latinWords++
		e.latinWeight += weight
	}
	return e
}

// countScript counts a word of another script, and reports a Latin one.
func (e *evidence) countScript(word string) (isLatin bool) {
	switch found, words := writing(word); found {
	case latin:
		return true
	case noScript:
	case tamil:
		e.inScript[Tamil] += words
	case malayalam:
		e.inScript[Malayalam] += words
	default:
		e.inScript[Other] += words
	}
	return false
}

func (e *evidence) decide(code string) Language {
	hint, hasHint := hinted(code)
	if language := e.byScript(hint); language != English {
		return language
	}
	if e.latinWords == 0 {
		return English
	}
	scores := e.scores
	switch {
	case hint == Tamil, hint == Malayalam:
		scores[hint] += hintBonus
	case hint == Other:
		// Platforms take romanised Tamil for Indonesian or Tagalog, so such a
		// hint speaks against English and settles nothing else.
		if scores[Other] > max(scores[Tamil], scores[Malayalam]) {
			scores[Other] += hintBonus
		}
	case hasHint:
		scores[Other] -= englishHintBonus
	}
	best := Language(slices.Index(scores[:], slices.Max(scores[:])))
	if best == Other && hint != Other && e.latinWords+e.inScript[Other] < fewestOtherWords {
		return English
	}
	return best
}

// byScript returns English where other scripts are too small a part to decide.
func (e *evidence) byScript(hint Language) Language {
	native := Tamil
	if e.inScript[Malayalam] > e.inScript[Tamil] {
		native = Malayalam
	}
	if words := e.inScript[native]; words > 0 && words >= e.inScript[Other] && (words*latinPerNativeWord >= e.latinWords || hint == native) {
		return native
	}
	foreign := e.inScript[Other] * FullWeight
	if 3*foreign > 2*e.latinWeight || hint == Other && 4*foreign > e.latinWeight {
		return Other
	}
	return English
}

// ByScript returns the language that the scripts of doc settle with no table
// and no hint, or else English.
func ByScript(doc *tokenize.Doc) Language {
	var e evidence
	for i := range doc.Tokens {
		token := &doc.Tokens[i]
		if weight := Weight(token); weight > 0 && (!token.NonASCII || e.countScript(doc.Raw(i))) {
			e.latinWords++
			e.latinWeight += weight
		}
	}
	return e.byScript(English)
}
