package main

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/deadpan/deadpan/internal/language"
)

const (
	rounds = 3 // of labelling the posts and learning afresh
	epochs = 5

	// What an epoch draws and generates, as shares of the number of English tweets.
	englishShare   = 0.35
	generatedShare = 0.08
	namedShare     = 0.03
	excerpts       = 3 // of each mined tweet

	commonShare = 4e-5 // of the tweets, that make an English word common

	fewestUses   = 2 // of a word in the table
	commentBoost = 3 // the comments are few, so their words rank as if used more
	listedUses   = 50
)

// shift is added to the learned prior. It sets how much English may leave.
var shift = odds{language.Tamil: 1, language.Malayalam: 1, language.Other: -0.5}

func train(data *dataset, seed uint64, progress io.Writer) *language.Table {
	random := rand.New(rand.NewPCG(seed, 0))
	lists := readLists(data.vocabulary)
	generate := newGenerator(data.vocabulary, lists, random)
	mine := newMiner(data, lists)
	ranked := rankWords(data, lists)

	var current *classifier
	for round := range rounds {
		english, foreign := mine.sortTweets(current)
		comments := mine.sortComments(data.comments, current)
		fmt.Fprintf(progress, "round %d: %d English tweets, %d foreign, %d in doubt\n",
			round+1, len(english), len(foreign), len(data.tweets)-len(english)-len(foreign))
		current = newClassifier(data, ranked, mine)
		for range epochs {
			for _, p := range generate.epoch(english, foreign, comments) {
				current.learn(p, random)
			}
		}
		current.settle()
	}
	return export(current, ranked)
}

// epoch returns one pass of real and generated posts, shuffled.
func (g *generator) epoch(english, foreign, comments []post) []post {
	posts := slices.Concat(comments, foreign)
	for _, comment := range comments {
		if comment.language == language.Malayalam { // its file is half the size
			posts = append(posts, comment)
		}
	}
	for range excerpts {
		for _, tweet := range foreign {
			posts = append(posts, g.excerpt(tweet))
		}
	}
	size := float64(len(english))
	for range int(englishShare * size) {
		posts = append(posts, pick(g.random, english))
	}
	for range int(namedShare * size) {
		posts = append(posts, g.named(pick(g.random, english)))
	}
	for range int(generatedShare * size) {
		posts = append(posts, g.foreign(english))
	}
	g.random.Shuffle(len(posts), func(i, j int) { posts[i], posts[j] = posts[j], posts[i] })
	return posts
}

// rankWords returns the words that a table has room for, the most used first.
func rankWords(data *dataset, lists []wordList) (ranked []int32) {
	uses := make([]int, len(data.vocabulary.words))
	count := func(words []use, times int) {
		for _, w := range words {
			uses[w.id] += times
		}
	}
	for _, tweet := range data.tweets {
		count(tweet.words, 1)
	}
	for _, comment := range data.comments {
		count(comment.words, commentBoost)
	}
	for _, list := range lists {
		count(list.typed, listedUses)
		count(list.stripped, listedUses)
	}
	for id, times := range uses {
		if times >= fewestUses {
			ranked = append(ranked, int32(id))
		}
	}
	slices.SortStableFunc(ranked, func(a, b int32) int { return cmp.Compare(uses[b], uses[a]) })
	trial := language.NewTable(language.Scores{})
	return slices.DeleteFunc(ranked, func(id int32) bool {
		return !trial.AddWord(data.vocabulary.words[id].hash, language.Scores{})
	})
}

func newClassifier(data *dataset, ranked []int32, mine *miner) *classifier {
	size := len(data.vocabulary.words)
	c := &classifier{
		vocabulary: data.vocabulary, inTable: make([]bool, size), isCommon: make([]bool, size),
		words: make([]parameter, size), grams: make([]parameter, language.GramSlots),
	}
	for _, id := range ranked {
		c.inTable[id] = true
		c.isCommon[id] = float64(mine.english[id]) > commonShare*float64(len(data.tweets))
	}
	return c
}

func export(c *classifier, ranked []int32) *language.Table {
	prior := c.prior.value
	prior.add(shift, language.FullWeight)
	table := language.NewTable(prior.scores())
	for _, id := range ranked {
		table.AddWord(c.vocabulary.words[id].hash, c.settled[id].scores())
	}
	for slot := range c.grams {
		table.SetGram(slot, c.grams[slot].value.scores())
	}
	return table
}
