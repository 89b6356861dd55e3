package main

import (
	"math/bits"
	"slices"

	"github.com/deadpan/deadpan/internal/language"
)

const (
	// A word is English if this many tweets hold it beside English markers, and
	// they are this share of the tweets that hold it.
	englishWordTweets = 5
	englishWordShare  = 0.3

	maxLists = 64 // the bits of miner.listed

	minedWords    = 3   // fewest words, and fewest listed words, of a mined tweet
	minedMargin   = 2.0 // log odds at which the model calls a tweet foreign
	certainMargin = 8.0 // and at which it needs no listed word
)

// miner finds the foreign tweets among the English ones.
type miner struct {
	tweets  []post
	english []int    // by word: its tweets with English markers, or zero if it is no English word
	listed  []uint64 // by word: a bit for each list that holds it, unless it is English
}

func newMiner(data *dataset, lists []wordList) *miner {
	markers := data.vocabulary.read(englishMarkers)
	size := len(data.vocabulary.words)
	isMarker, total := make([]bool, size), make([]int, size)
	for _, marker := range markers {
		isMarker[marker.id] = true
	}
	m := &miner{tweets: data.tweets, english: make([]int, size), listed: make([]uint64, size)}
	for _, tweet := range data.tweets {
		found := 0
		for _, w := range tweet.words {
			if isMarker[w.id] {
				found++
			}
		}
		for _, w := range tweet.words {
			total[w.id]++
			if found >= 2 {
				m.english[w.id]++
			}
		}
	}
	for id, count := range m.english {
		if count < englishWordTweets || float64(count) < englishWordShare*float64(total[id]) {
			m.english[id] = 0
		}
	}
	for i, list := range lists {
		for _, words := range [][]use{list.typed, list.stripped} {
			for _, w := range words {
				if m.english[w.id] == 0 {
					m.listed[w.id] |= 1 << i
				}
			}
		}
	}
	return m
}

// listedWords returns the most distinct words of a post that one list holds.
func (m *miner) listedWords(p post) (most int) {
	var counts [maxLists]uint16
	for i, w := range p.words {
		if m.listed[w.id] == 0 || slices.Contains(p.words[:i], w) {
			continue
		}
		for lists := m.listed[w.id]; lists != 0; lists &= lists - 1 {
			list := bits.TrailingZeros64(lists)
			counts[list]++
			most = max(most, int(counts[list]))
		}
	}
	return most
}

// sortTweets labels the tweets by the lists and, once there is one, by a model. It
// leaves out those in doubt.
func (m *miner) sortTweets(current *classifier) (english, foreign []post) {
	for _, tweet := range m.tweets {
		listed, length := m.listedWords(tweet), len(tweet.words)
		isForeign := listed >= minedWords && 3*listed >= length
		inDoubt := listed > 0 && 5*listed >= length
		if current != nil {
			odds := current.foreignOdds(tweet)
			isForeign = length >= minedWords && odds > minedMargin && (listed >= 2 || odds > certainMargin)
			inDoubt = odds > minedMargin || odds > -minedMargin && listed > 0
		}
		if isForeign {
			foreign = append(foreign, post{tweet.words, language.Other})
		} else if !inDoubt {
			english = append(english, tweet)
		}
	}
	return english, foreign
}

// sortComments finds the comments in Hindi, Telugu and the like, which the Tamil
// and Malayalam files hold under their own label. It leaves out those in doubt.
func (m *miner) sortComments(comments []post, current *classifier) (sorted []post) {
	for _, comment := range comments {
		listed, length := m.listedWords(comment), len(comment.words)
		isForeign := listed > minedWords && 2*listed >= length
		inDoubt := listed >= minedWords && 4*listed >= length
		if current != nil {
			odds := current.foreignOdds(comment)
			isForeign = listed >= 2 && odds > 0
			inDoubt = listed >= 2 && odds > -2*minedMargin || odds > minedMargin
		}
		if isForeign {
			sorted = append(sorted, post{comment.words, language.Other})
		} else if !inDoubt {
			sorted = append(sorted, comment)
		}
	}
	return sorted
}
