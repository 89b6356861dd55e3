package feature

import (
	"math"

	"github.com/deadpan/deadpan/internal/tokenize"
)

// The groups of the numerical-sarcasm paper.

// damp keeps large counts from ruling a distance. Trees see no difference.
func damp(count int) float32 { return float32(math.Log1p(float64(count))) }

func flag(set bool) float32 {
	if set {
		return 1
	}
	return 0
}

func sentiment(p *post, out []float32) []float32 {
	emotional := func(i int) bool { return p.tags[i].Adjective() || p.tags[i].Adverb() || p.tags[i].Verb() }
	return append(out, damp(p.count(p.positive)), damp(p.count(p.negative)),
		damp(p.count(func(i int) bool { return p.positive(i) && emotional(i) })),
		damp(p.count(func(i int) bool { return p.negative(i) && emotional(i) })))
}

func emoticons(p *post, out []float32) []float32 {
	positiveWord, negativeWord := p.has(p.positive), p.has(p.negative)
	positiveFace, negativeFace := p.has(p.positiveFace), p.has(p.negativeFace)
	return append(out, flag(positiveFace), flag(negativeFace), flag(positiveWord && negativeWord),
		flag(positiveWord && negativeFace || negativeWord && positiveFace))
}

func punctuation(p *post, out []float32) []float32 {
	var exclamations, dots, questions, quotes int
	for i, token := range p.Tokens {
		if token.Kind != tokenize.Punctuation && token.Kind != tokenize.Word {
			continue
		}
		for _, r := range p.Raw(i) {
			switch r {
			case '!':
				exclamations++
			case '.':
				dots++
			case '…':
				dots += 3
			case '?':
				questions++
			case '\'', '‘', '’':
				quotes++
			}
		}
	}
	return append(out, damp(exclamations), damp(dots), damp(questions), damp(p.count(p.capitals)), damp(quotes))
}

// mainQuantity is the first number that has a unit, or else the first.
func mainQuantity(doc *tokenize.Doc) (tokenize.Quantity, bool) {
	for _, q := range doc.Quantities {
		if q.Unit != "" {
			return q, true
		}
	}
	if len(doc.Quantities) == 0 {
		return tokenize.Quantity{}, false
	}
	return doc.Quantities[0], true
}

func value(p *post, out []float32) []float32 {
	q, _ := mainQuantity(p.Doc)
	return append(out, float32(math.Copysign(math.Log1p(math.Abs(q.Value)), q.Value)))
}

func unit(p *post) {
	if q, ok := mainQuantity(p.Doc); ok {
		p.terms = append(p.terms, Unit(p.Doc, q))
	}
}

// Unit is the hash of a number's normalised unit or, where the parser knows
// none, of the word after it, which is all that the paper looks at.
func Unit(doc *tokenize.Doc, q tokenize.Quantity) uint64 {
	if next := int(q.Token) + 1; q.Unit == "" && next < len(doc.Tokens) && doc.Tokens[next].Kind == tokenize.Word {
		return doc.Tokens[next].Hash
	}
	return tokenize.Hash(q.Unit)
}
