package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/deadpan/deadpan/internal/language"
)

const (
	inventedPerList = 2000
	inventedShare   = 0.4  // of a generated post's words, standing for those that no list holds
	borrowedShare   = 0.07 // taken from English tweets
	strippedShare   = 0.25 // of generated posts, typed without accents
	capitalShare    = 0.12
	shortestPost    = 3
	longestPost     = 8
	shortestHost    = 5 // words of an English tweet that is given a name
)

// generator writes posts that the corpora lack.
type generator struct {
	random   *rand.Rand
	lists    []wordList
	invented [][]use // beside lists
	names    []use

	listOfWord []int // an index into lists for each listed word
}

func newGenerator(v *vocabulary, lists []wordList, random *rand.Rand) *generator {
	g := &generator{random: random, lists: lists, names: v.read(names)}
	for i, list := range lists {
		g.listOfWord = append(g.listOfWord, slices.Repeat([]int{i}, len(list.forms))...)
		var invented []use
		for range inventedPerList {
			invented = append(invented, v.read(g.splice(list.forms))...)
		}
		g.invented = append(g.invented, invented)
	}
	return g
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// splice invents a word by joining the start of one to the end of another at
// a letter that they share.
func (g *generator) splice(forms []string) string {
	for {
		head, tail := []rune(pick(g.random, forms)), []rune(pick(g.random, forms))
		cut := g.random.IntN(len(head))
		if join := slices.Index(tail, head[cut]); cut > 1 && join >= 0 && join < len(tail)-2 {
			return string(head[:cut]) + string(tail[join:])
		}
	}
}

// foreign writes a post in one language. Longer lists get more posts.
func (g *generator) foreign(english []post) post {
	which := pick(g.random, g.listOfWord)
	listed := g.lists[which].typed
	if g.random.Float64() < strippedShare {
		listed = g.lists[which].stripped
	}
	words := make([]use, shortestPost+g.random.IntN(longestPost-shortestPost+1))
	for i := range words {
		switch chance := g.random.Float64(); {
		case chance < borrowedShare:
			words[i] = pick(g.random, pick(g.random, english).words)
		case chance < borrowedShare+inventedShare:
			words[i] = pick(g.random, g.invented[which])
		default: // early words more often, as in Zipf's law
			words[i] = listed[int(math.Pow(g.random.Float64(), 2)*float64(len(listed)))]
		}
		if g.random.Float64() < capitalShare {
			words[i].weight = language.FullWeight / 2
		}
	}
	return post{words, language.Other}
}

// named puts names from other languages into an English tweet, which stays English.
func (g *generator) named(tweet post) post {
	words := slices.Clone(tweet.words)
	if len(words) >= shortestHost {
		for range 1 + g.random.IntN(2) {
			name := pick(g.random, g.names)
			if g.random.IntN(4) == 0 {
				name.weight = language.FullWeight
			}
			words = append(words, name)
		}
	}
	return post{words, language.English}
}

// excerpt returns a few adjacent words of p. Whole posts are so easy that each
// word would learn to say little.
func (g *generator) excerpt(p post) post {
	length := min(len(p.words), shortestPost+g.random.IntN(shortestPost))
	return post{p.words[g.random.IntN(len(p.words)-length+1):][:length], p.language}
}
