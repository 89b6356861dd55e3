package distil

import (
	"cmp"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/recipe"
)

// choose returns the posts to score, in order: two labelled ones for each
// unlabelled one, while both last. Unlabelled posts that look sarcastic come
// first, since those left over are taken as not sarcastic.
func choose(job *recipe.Job, limit int) []*recipe.Example {
	labelled := ordered(job.Train, func(doc *tokenize.Doc) float64 {
		return float64(tokenize.Mix(job.Seed, xxhash.Sum64String(doc.Text)))
	})
	unlabelled := ordered(job.Unlabelled, countWords(job.Train).sincerity)
	count := len(labelled) + len(unlabelled)
	if limit > 0 {
		count = min(count, limit)
	}
	chosen := make([]*recipe.Example, count)
	for i := range chosen {
		from := &labelled
		if len(labelled) == 0 || i%3 == 2 && len(unlabelled) > 0 {
			from = &unlabelled
		}
		chosen[i], *from = (*from)[0], (*from)[1:]
	}
	return chosen
}

func ordered(examples []recipe.Example, rank func(*tokenize.Doc) float64) []*recipe.Example {
	type turn struct {
		rank    float64
		example *recipe.Example
	}
	turns := make([]turn, len(examples))
	for i := range examples {
		turns[i] = turn{rank(examples[i].Doc), &examples[i]}
	}
	slices.SortStableFunc(turns, func(a, b turn) int { return cmp.Compare(a.rank, b.rank) })
	order := make([]*recipe.Example, len(turns))
	for i := range turns {
		order[i] = turns[i].example
	}
	return order
}

// wordCounts is a naive Bayes model: rough, but nearly free beside a teacher.
type wordCounts struct {
	byWord map[uint64]tally
	total  tally
}

type tally struct{ sincere, sarcastic float64 }

func (t tally) with(sarcastic bool) tally {
	if sarcastic {
		t.sarcastic++
	} else {
		t.sincere++
	}
	return t
}

func countWords(examples []recipe.Example) *wordCounts {
	c := &wordCounts{byWord: map[uint64]tally{}, total: tally{1, 1}}
	for _, example := range examples {
		for _, token := range example.Doc.Tokens {
			c.byWord[token.Hash], c.total = c.byWord[token.Hash].with(example.Sarcastic), c.total.with(example.Sarcastic)
		}
	}
	return c
}

// sincerity is low for a post whose words are commoner in sarcasm.
func (c *wordCounts) sincerity(doc *tokenize.Doc) (sum float64) {
	const smoothing = 5 // sightings, in the classes' own proportion
	ratio := c.total.sincere / c.total.sarcastic
	for _, token := range doc.Tokens {
		word := c.byWord[token.Hash]
		sum += math.Log((word.sincere/ratio + smoothing) / (word.sarcastic + smoothing))
	}
	return sum / math.Sqrt(float64(len(doc.Tokens)+1))
}
