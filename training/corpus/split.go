package corpus

import (
	"math/rand/v2"
	"slices"

	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/recipe"
)

// Fingerprint is the same for texts that differ only in letter case, spacing,
// punctuation, links, mentions, label tags or an opening "RT".
func Fingerprint(doc *tokenize.Doc) uint64 {
	const prime = 0x9e3779b97f4a7c15
	var content, all uint64
	for i, token := range doc.Tokens {
		all = (all ^ all>>29 ^ token.Hash) * prime
		switch {
		case token.Kind == tokenize.Link, token.Kind == tokenize.Mention, token.Kind == tokenize.Punctuation:
		case i == 0 && opensRetweet(doc):
		default:
			content = (content ^ content>>29 ^ token.Hash) * prime
		}
	}
	if content == 0 {
		return all
	}
	return content
}

func opensRetweet(doc *tokenize.Doc) bool {
	return len(doc.Tokens) > 1 && doc.Tokens[1].Kind == tokenize.Mention && doc.Tokens[0].Hash == tokenize.Hash("rt")
}

// Fingerprints returns the set of the examples' fingerprints.
func Fingerprints(groups ...[]recipe.Example) map[uint64]bool {
	set := map[uint64]bool{}
	for _, examples := range groups {
		for _, example := range examples {
			set[Fingerprint(example.Doc)] = true
		}
	}
	return set
}

// Without returns the examples whose text is in none of others.
func Without(examples []recipe.Example, others ...[]recipe.Example) []recipe.Example {
	if len(examples) == 0 {
		return nil
	}
	taken := Fingerprints(others...)
	return slices.DeleteFunc(slices.Clone(examples), func(e recipe.Example) bool { return taken[Fingerprint(e.Doc)] })
}

// Take returns the first so many examples of each class.
func Take(examples []recipe.Example, sarcastic, other int) (taken []recipe.Example) {
	room := map[bool]int{true: sarcastic, false: other}
	for _, example := range examples {
		if room[example.Sarcastic] > 0 {
			room[example.Sarcastic]--
			taken = append(taken, example)
		}
	}
	return taken
}

// Deck is examples in a seeded order within each class, from which parts are
// dealt. Every part has the classes in proportion, and all copies of a text
// fall into one part.
type Deck struct {
	examples []recipe.Example
	ranks    []rank // beside examples
	texts    [2]int // distinct texts of each class
}

type rank struct{ class, position int }

// Shuffle returns the Deck of examples.
func Shuffle(examples []recipe.Example, seed uint64) *Deck {
	deck := &Deck{examples: examples, ranks: make([]rank, len(examples))}
	seen := make(map[uint64]rank, len(examples))
	for _, i := range rand.New(rand.NewPCG(seed, 0x5917)).Perm(len(examples)) {
		key := Fingerprint(examples[i].Doc)
		r, ok := seen[key]
		if !ok {
			if examples[i].Sarcastic {
				r.class = 1
			}
			r.position = deck.texts[r.class]
			deck.texts[r.class]++
			seen[key] = r
		}
		deck.ranks[i] = r
	}
	return deck
}

// Rarest returns the number of distinct texts in the smaller class.
func (d *Deck) Rarest() int { return min(d.texts[0], d.texts[1]) }

// Split holds out a share of the texts. A class with two texts or more is on
// both sides.
func (d *Deck) Split(share float64) (rest, held []recipe.Example) {
	return d.deal(func(r rank) bool { return r.position < partSize(share, d.texts[r.class], d.texts[r.class]) })
}

// Fold holds out one of several folds, counted from 0.
func (d *Deck) Fold(fold, folds int) (rest, held []recipe.Example) {
	return d.deal(func(r rank) bool { return r.position%folds == fold })
}

func (d *Deck) deal(hold func(rank) bool) (rest, held []recipe.Example) {
	for i, example := range d.examples {
		if hold(d.ranks[i]) {
			held = append(held, example)
		} else {
			rest = append(rest, example)
		}
	}
	return rest, held
}
