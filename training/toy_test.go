package training

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/recipe"
)

// toyPosts is a problem that every system can learn: the classes differ in
// nouns, sentiment, punctuation, unit and magnitude.
func toyPosts(n int, seed uint64) []recipe.Example {
	random := rand.New(rand.NewPCG(seed, 0))
	oneOf := func(words ...string) string { return words[random.IntN(len(words))] }
	examples := make([]recipe.Example, n)
	for i := range examples {
		when := oneOf("today", "again", "tonight", "here", "now", "this week")
		text := fmt.Sprintf("the %s %s %s %d minutes %s.", oneOf("walk", "soup", "film", "lesson"), oneOf("took", "lasted", "needed"),
			oneOf("about", "around", "just"), 20+random.IntN(20), when)
		sarcastic := i%2 == 0
		if sarcastic {
			text = fmt.Sprintf("%s the %s of %d hours %s!", oneOf("I love", "Great, I adore", "So happy with"),
				oneOf("delay", "queue", "traffic", "outage"), 2+random.IntN(6), when)
		}
		examples[i] = recipe.Example{Doc: tokenize.Parse(text), Sarcastic: sarcastic}
	}
	return examples
}

// byNumber is a model that scores a post by its first number, as a percentage.
type byNumber struct{}

func init() {
	model.Register("by-number", func(*modelfile.File) (model.Model, error) { return byNumber{}, nil })
}

func (byNumber) Kind() string                    { return "by-number" }
func (byNumber) Save(*modelfile.File) error      { return nil }
func (byNumber) NewScorer() model.Scorer         { return byNumber{} }
func (byNumber) Score(doc *tokenize.Doc) float64 { return doc.Quantities[0].Value / 100 }

// numbered returns posts that byNumber scores from 0 to 0.99, sarcastic from a number up.
func numbered(n, sarcasticFrom int, word string) []recipe.Example {
	examples := make([]recipe.Example, n)
	for i := range examples {
		examples[i] = recipe.Example{Doc: tokenize.Parse(fmt.Sprintf("%d hours of %s%d", i%100, word, i)), Sarcastic: i%100 >= sarcasticFrom}
	}
	return examples
}

// spy is a recipe that keeps the jobs it was given. It diverges at a rate above 1.
func spy(jobs *[]recipe.Job) recipe.Recipe {
	return recipe.Recipe{
		Name: "spy", Adapts: true,
		Settings: []recipe.Setting{
			{Name: "rate", Default: 0.1, Min: 0.001, Max: 10, Grid: []string{"0.1", "5"}},
			{Name: "depth", Default: 2, Min: 1, Max: 64, Grid: []string{"1", "2", "3"}},
			{Name: "mode", Default: "a", Choices: []string{"a", "b"}},
			{Name: "base-rate", Default: 0.0, Max: 1},
		},
		Train: func(_ context.Context, job *recipe.Job) (model.Model, error) {
			*jobs = append(*jobs, *job)
			if job.Settings.Float("rate") > 1 {
				return nil, recipe.Diverged(3, 1e30)
			}
			return byNumber{}, nil
		},
	}
}
