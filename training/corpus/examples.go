package corpus

import (
	"slices"

	"github.com/deadpan/deadpan/internal/labeltag"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/recipe"
)

// Labelled parses posts for a recipe. It leaves out those with nothing for a
// model to read, and those without a label, which it counts.
func Labelled(posts Posts, tags *labeltag.Set) (examples []recipe.Example, gaps Gaps, err error) {
	store := newStore(tags)
	for post, err := range posts {
		if err != nil {
			return nil, gaps, err
		}
		if post.Class == Unlabelled {
			gaps.Add(&post)
		} else {
			store.add(&post, post.Class == Sarcastic)
		}
	}
	return store.examples, gaps, nil
}

// Plain is like Labelled, but pays no heed to labels.
func Plain(posts Posts, tags *labeltag.Set) ([]recipe.Example, error) {
	store := newStore(tags)
	for post, err := range posts {
		if err != nil {
			return nil, err
		}
		store.add(&post, false)
	}
	return store.examples, nil
}

// CountSarcastic returns how many examples are sarcastic.
func CountSarcastic(examples []recipe.Example) (count int) {
	for _, example := range examples {
		if example.Sarcastic {
			count++
		}
	}
	return count
}

// store packs parsed posts into large blocks: slices grown one by one would
// take half as much memory again.
type store struct {
	examples   []recipe.Example
	tags       *labeltag.Set
	scratch    tokenize.Doc
	origins    map[string]string
	docs       []tokenize.Doc
	tokens     []tokenize.Token
	quantities []tokenize.Quantity
}

func newStore(tags *labeltag.Set) *store { return &store{tags: tags, origins: map[string]string{}} }

func (s *store) add(post *Post, sarcastic bool) {
	post.Parse(&s.scratch, s.tags)
	if len(s.scratch.Tokens) == 0 {
		return
	}
	doc := &carve(&s.docs, 1)[0]
	doc.Tokens = carve(&s.tokens, len(s.scratch.Tokens))
	doc.Quantities = carve(&s.quantities, len(s.scratch.Quantities))
	doc.CopyWithout(&s.scratch, keepAll)

	origin, known := s.origins[post.Origin]
	if !known {
		origin, s.origins[post.Origin] = post.Origin, post.Origin
	}
	s.examples = append(s.examples, recipe.Example{Doc: doc, Sarcastic: sarcastic, Origin: origin})
}

// carve takes n elements from the front of block, which it renews when short.
func carve[T any](block *[]T, n int) []T {
	const blockSize = 4096
	if len(*block) < n {
		*block = make([]T, max(n, blockSize))
	}
	part := slices.Clip((*block)[:n])
	*block = (*block)[n:]
	return part
}
