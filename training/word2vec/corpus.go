package word2vec

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/deadpan/deadpan/internal/tokenize"
)

// Corpus collects sentences, at four bytes a word. Its zero value is ready.
type Corpus struct {
	ids    map[string]int32
	words  []string
	counts []int
	tokens []int32
	ends   []int
	form   []byte
}

// Add appends a sentence.
func (c *Corpus) Add(words []string) {
	for _, word := range words {
		c.form = append(c.form[:0], word...)
		c.addForm()
	}
	c.ends = append(c.ends, len(c.tokens))
}

// AddDoc appends the forms of a post's tokens as a sentence.
func (c *Corpus) AddDoc(doc *tokenize.Doc) {
	for i := range doc.Tokens {
		c.form = doc.AppendForm(c.form[:0], i)
		c.addForm()
	}
	c.ends = append(c.ends, len(c.tokens))
}

func (c *Corpus) addForm() {
	if len(c.form) == 0 {
		return // such as a lone skin tone; a file could not hold it
	}
	id, known := c.ids[string(c.form)]
	if !known {
		if c.ids == nil {
			c.ids = map[string]int32{}
		}
		id = int32(len(c.words))
		c.words, c.counts = append(c.words, string(c.form)), append(c.counts, 0)
		c.ids[c.words[id]] = id
	}
	c.counts[id]++
	c.tokens = append(c.tokens, id)
}

// Train returns vectors for the words that occur at least MinCount times, most frequent first.
func (c *Corpus) Train(ctx context.Context, options Options) (*Vectors, error) {
	var kept []int
	for id, count := range c.counts {
		if count >= options.MinCount {
			kept = append(kept, id)
		}
	}
	if len(kept) == 0 && len(c.words) > 0 {
		return nil, fmt.Errorf("%w: none occurs %d times", ErrNoWords, options.MinCount)
	}
	slices.SortStableFunc(kept, func(a, b int) int { return cmp.Compare(c.counts[b], c.counts[a]) })
	vectors, ranks := &Vectors{Dim: options.Dim}, slices.Repeat([]int32{-1}, len(c.words))
	for rank, id := range kept {
		ranks[id] = int32(rank)
		vectors.Words = append(vectors.Words, c.words[id])
	}
	tokens := make([]int32, len(c.tokens))
	for i, id := range c.tokens {
		tokens[i] = ranks[id]
	}
	sentences, start := make([][]int32, len(c.ends)), 0
	for i, end := range c.ends {
		sentences[i], start = tokens[start:end], end
	}
	var err error
	if vectors.Data, err = TrainIDs(ctx, sentences, len(kept), options); err != nil {
		return nil, err
	}
	return vectors, nil
}
