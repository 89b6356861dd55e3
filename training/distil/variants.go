package distil

import (
	"math/rand/v2"
	"slices"

	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/recipe"
)

// variants returns count copies of posts that lack a run of their tokens, or a
// few here and there. They show which words the teacher's verdict rests on.
func variants(posts []recipe.Example, count int, seed uint64) (made []recipe.Example) {
	const fewestTokens = 4
	posts = slices.DeleteFunc(slices.Clone(posts), func(post recipe.Example) bool { return len(post.Doc.Tokens) < fewestTokens })
	random := rand.New(rand.NewPCG(seed, 2))
	for i := 0; i < count && len(posts) > 0; i++ {
		source, doc := posts[i%len(posts)].Doc, new(tokenize.Doc)
		dropped := make([]bool, len(source.Tokens))
		gap := 1 + random.IntN(len(dropped)/2)
		if start := random.IntN(len(dropped) - gap + 1); random.IntN(2) == 0 {
			copy(dropped[start:], slices.Repeat([]bool{true}, gap))
		} else {
			for range (gap + 1) / 2 {
				dropped[random.IntN(len(dropped))] = true
			}
		}
		doc.CopyWithout(source, func(token int) bool { return dropped[token] })
		made = append(made, recipe.Example{Doc: doc})
	}
	return made
}
