package feature

import (
	"math"

	"github.com/deadpan/deadpan/internal/postag"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// The groups of the earlier systems.

// categories follows González-Ibáñez et al. 2011, with open word lists and
// tags in the place of LIWC and WordNet Affect.
func categories(p *post, out []float32) []float32 {
	l := p.lexicon
	for _, words := range [...]tokenize.WordSet{l.interjections, l.negations, l.firstPerson, l.secondPerson, l.thirdPerson} {
		out = append(out, flag(p.hasAny(words)))
	}
	for _, tag := range [...]postag.Tag{"RB", "JJS", "VBD", "MD", postag.Cardinal} {
		out = append(out, flag(p.has(func(i int) bool { return p.tags[i] == tag })))
	}
	for _, mark := range [...]byte{'!', '?', '"'} {
		out = append(out, flag(p.has(func(i int) bool { return p.startsWith(i, mark) })))
	}
	reply := len(p.Tokens) > 0 && p.Tokens[0].Kind == tokenize.Mention
	return append(out, flag(p.has(p.positive)), flag(p.has(p.negative)),
		flag(p.has(p.positiveFace)), flag(p.has(p.negativeFace)), flag(reply))
}

func (p *post) startsWith(i int, mark byte) bool {
	form := p.mark(i)
	return len(form) > 0 && form[0] == mark
}

func (p *post) ellipsis(i int) bool { return p.isMark(i, "..") }

// outcry holds where "!!", "!?" or "?!" starts.
func (p *post) outcry(i int) bool {
	return p.isMark(i, "!!") || p.startsWith(i, '!') && p.startsWith(i+1, '?') || p.startsWith(i, '?') && p.startsWith(i+1, '!')
}

func (p *post) quoteMark(i int) bool {
	return p.isMark(i, `"`) || p.isMark(i, "'") || p.isMark(i, "*")
}

// markers follows Buschmeier et al. 2014.
func markers(p *post, out []float32) []float32 {
	for _, sign := range [...]float32{1, -1} {
		polar := func(i int) bool { return p.valences[i]*sign > 0 }
		// leadsTo holds where the four tokens before i have only this polarity.
		leadsTo := func(i int) (found bool) {
			for j := max(0, i-4); j < i; j++ {
				if p.valences[j]*sign < 0 {
					return false
				}
				found = found || polar(j)
			}
			return found
		}
		hyperbole := func(i int) bool { return i >= 2 && polar(i) && polar(i-1) && polar(i-2) }
		quoted := func(i int) bool {
			return polar(i) && (p.tags[i].Noun() || p.tags[i].Adjective()) &&
				(p.quoteMark(i-1) && (p.quoteMark(i+1) || p.quoteMark(i+2)) || p.quoteMark(i-2) && p.quoteMark(i+1))
		}
		out = append(out, flag(p.has(hyperbole)), flag(p.has(quoted)),
			flag(p.has(func(i int) bool { return p.outcry(i) && leadsTo(i) })),
			flag(p.has(func(i int) bool { return p.ellipsis(i) && leadsTo(i) })))
	}
	return append(out,
		flag(p.has(func(i int) bool { return p.ellipsis(i) && p.outcry(i+1) })),
		flag(p.has(func(i int) bool { return p.ellipsis(i) || p.outcry(i) || p.isMark(i, "??") })),
		flag(p.hasAny(p.lexicon.interjections)), flag(p.has(p.laughs)), flag(p.has(p.face)))
}

// pragmatic follows Joshi et al. 2015.
func pragmatic(p *post, out []float32) []float32 {
	marks := p.count(func(i int) bool { return p.Tokens[i].Kind == tokenize.Punctuation })
	return append(out, damp(p.count(p.capitals)), damp(p.count(p.face)), damp(p.count(p.laughs)), damp(marks))
}

// incongruity is Joshi et al.'s explicit kind. Neutral words neither end a run
// nor hide a change of polarity.
func incongruity(p *post, out []float32) []float32 {
	var flips, run, longestPositive, longestNegative int
	var last, total float32
	for _, valence := range p.valences {
		if valence == 0 {
			continue
		}
		if valence*last < 0 {
			flips, run = flips+1, 0
		}
		if run++; valence > 0 {
			longestPositive = max(longestPositive, run)
		} else {
			longestNegative = max(longestNegative, run)
		}
		last, total = valence, total+valence
	}
	return append(out, damp(flips), damp(longestPositive), damp(longestNegative),
		damp(p.count(p.positive)), damp(p.count(p.negative)), float32(math.Tanh(float64(total)/4)))
}
