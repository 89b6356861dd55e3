package distil

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/recipe"
)

// choose returns the posts to score, in order: two unlabelled ones for each
// labelled one, while both last.
func choose(job *recipe.Job, limit int) []*recipe.Example {
	labelled, unlabelled := ordered(job.Train, job.Seed), ordered(job.Unlabelled, job.Seed)
	count := len(labelled) + len(unlabelled)
	if limit > 0 {
		count = min(count, limit)
	}
	chosen := make([]*recipe.Example, count)
	for i := range chosen {
		from := &unlabelled
		if len(unlabelled) == 0 || i%3 == 0 && len(labelled) > 0 {
			from = &labelled
		}
		chosen[i], *from = (*from)[0], (*from)[1:]
	}
	return chosen
}

// ordered shuffles by a hash of the text, so that other files, or the same in
// another order, move few posts across the limit. Posts with links come later:
// they are long and seldom sarcastic, so the teacher has less to add.
func ordered(examples []recipe.Example, seed uint64) []*recipe.Example {
	type turn struct {
		time    uint64
		example *recipe.Example
	}
	turns := make([]turn, len(examples))
	for i := range examples {
		doc := examples[i].Doc
		turns[i] = turn{tokenize.Mix(seed, xxhash.Sum64String(doc.Text)), &examples[i]}
		if !slices.ContainsFunc(doc.Tokens, func(t tokenize.Token) bool { return t.Kind == tokenize.Link }) {
			turns[i].time /= 4
		}
	}
	slices.SortFunc(turns, func(a, b turn) int { return cmp.Compare(a.time, b.time) })
	order := make([]*recipe.Example, len(turns))
	for i := range turns {
		order[i] = turns[i].example
	}
	return order
}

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
