package feature

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/deadpan/deadpan/internal/tokenize"
)

type need uint8

const (
	needsTokens need = iota
	needsLexicon
	needsTags // and the lexicon
)

type weighting uint8

const (
	presence weighting = iota
	counted            // 1 + log of the count
	tfidf              // that, times the inverse document frequency; then the group gets length 1
)

// group is a named set of columns. Model files hold the names, so a group that
// has been released keeps its meaning.
type group struct {
	name  string
	alias string
	needs need

	// A dense group appends width values.
	width int
	dense func(p *post, out []float32) []float32

	// A sparse group appends to p.terms. Its columns are the commonest terms
	// unless choose picks them.
	terms     func(p *post)
	weighting weighting
	choose    func(p *post, docs []*tokenize.Doc, labels []bool) []uint64
}

// Embedding names the group of the mean word vector.
const Embedding = "embedding"

func allGroups() []*group {
	return []*group{
		{name: "sentiment", alias: "s", needs: needsTags, width: 4, dense: sentiment},
		{name: "emoticon", alias: "e", needs: needsLexicon, width: 4, dense: emoticons},
		{name: "punctuation", alias: "p", width: 5, dense: punctuation},
		{name: "value", width: 1, dense: value},
		{name: "unit", terms: unit},
		{name: Embedding},
		{name: "words", alias: "tfidf", terms: tokenGrams(2), weighting: tfidf},
		{name: "characters", alias: "tfidf", terms: characterGrams, weighting: tfidf},
		{name: "unigrams", terms: tokenGrams(1)},
		{name: "ngrams", terms: tokenGrams(3)},
		{name: "categories", needs: needsTags, width: 18, dense: categories},
		{name: "markers", needs: needsTags, width: 13, dense: markers},
		{name: "pragmatic", needs: needsLexicon, width: 4, dense: pragmatic},
		{name: "incongruity", needs: needsLexicon, width: 6, dense: incongruity},
		{name: "phrases", needs: needsTags, terms: tokenGrams(longestPhrase), weighting: counted, choose: implicitPhrases},
	}
}

// Groups is a choice of feature groups.
type Groups []*group

// ParseGroups reads names joined by plus signs, commas or spaces, in any order and case.
func ParseGroups(list string) (Groups, error) {
	names := strings.FieldsFunc(strings.ToLower(list), func(r rune) bool { return strings.ContainsRune("+, ", r) })
	all := Groups(allGroups())
	if len(names) == 0 {
		return nil, errors.New("no feature group is named")
	}
	for _, name := range names {
		if !all.Has(name) {
			return nil, fmt.Errorf("no feature group is called %q; there are %s", name, strings.ReplaceAll(all.String(), "+", ", "))
		}
	}
	return slices.DeleteFunc(all, func(g *group) bool { return !slices.ContainsFunc(names, g.called) }), nil
}

func (g *group) called(name string) bool { return name == g.name || name == g.alias }

// Has reports whether a group has this name or alias.
func (groups Groups) Has(name string) bool {
	return slices.ContainsFunc(groups, func(g *group) bool { return g.called(name) })
}

// String joins the names with plus signs.
func (groups Groups) String() string {
	names := make([]string, len(groups))
	for i, g := range groups {
		names[i] = g.name
	}
	return strings.Join(names, "+")
}
