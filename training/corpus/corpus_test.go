package corpus

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/deadpan/deadpan/internal/labeltag"
	"github.com/deadpan/deadpan/internal/property"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/recipe"
)

type line int

func (l line) String() string { return "posts:" + strconv.Itoa(int(l)) }

func input(posts ...Post) Posts {
	return func(yield func(Post, error) bool) {
		for i, post := range posts {
			if post.Place = line(i + 1); !yield(post, nil) {
				return
			}
		}
	}
}

func build(t *testing.T, options Options, texts ...string) *Corpus {
	t.Helper()
	var posts []Post
	for _, text := range texts {
		posts = append(posts, Post{Text: text})
	}
	options.Tags = labeltag.Default
	built, err := Build(input(posts...), options)
	require.NoError(t, err)
	require.Equal(t, len(built.Train)+len(built.Dev)+len(built.Test), built.Steps[len(built.Steps)-1].Left, "every post is accounted for")
	return built
}

func labels(rows []Row) map[string]int {
	byText := map[string]int{}
	for _, row := range rows {
		byText[row.Text] = row.Label
	}
	return byText
}

func TestExamplesAreReadAsTheDetectorReadsThem(t *testing.T) {
	examples, gaps, err := Labelled(input(
		Post{Text: "rain &amp; 2 hours of queue #Sarcasm", Class: Sarcastic, Origin: "a"},
		Post{Text: "no label"},
		Post{Text: "#sarcasm", Class: Sarcastic},
		Post{Text: "typed &amp; 3 days", Literal: true, Class: NotSarcastic},
	), labeltag.Default)
	require.NoError(t, err)
	assert.Equal(t, Gaps{1, "posts:2"}, gaps)
	require.Len(t, examples, 2)
	assert.Equal(t, tokenize.Parse("rain & 2 hours of queue").Tokens, examples[0].Doc.Tokens)
	assert.Equal(t, tokenize.Parse("rain & 2 hours of queue").Quantities, examples[0].Doc.Quantities)
	assert.Equal(t, tokenize.Parse("typed &amp; 3 days").Tokens, examples[1].Doc.Tokens)
	assert.Equal(t, []any{true, "a", false}, []any{examples[0].Sarcastic, examples[0].Origin, examples[1].Sarcastic})
}

func TestFingerprintSeesThroughCopies(t *testing.T) {
	of := func(text string) uint64 { return Fingerprint(tokenize.Parse(text)) }
	for _, same := range []string{"LOVE  this queue!!", "RT @ann: love this queue", "@bo love this queue https://example.com/1"} {
		assert.Equal(t, of("love this queue"), of(same), same)
	}
	for _, other := range []string{"this queue love", "love this queue 🙄", "love this queue 2"} {
		assert.NotEqual(t, of("love this queue"), of(other), other)
	}
}

func TestNoTextIsOnBothSidesOfASplit(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		var examples []recipe.Example
		for _, n := range append(rapid.SliceOfN(rapid.IntRange(0, 40), 0, 120).Draw(t, "texts"), 0, 1, 2, 3, 4, 5) {
			examples = append(examples, recipe.Example{Doc: tokenize.Parse(fmt.Sprintf("@user%d text %d", len(examples), n)), Sarcastic: n%2 == 0})
		}
		check := func(rest, held []recipe.Example) int {
			require.Len(t, examples, len(rest)+len(held))
			require.Len(t, Without(rest, held), len(rest))
			for _, side := range [][]recipe.Example{rest, held} {
				require.NotContains(t, []int{0, len(side)}, CountSarcastic(side))
			}
			return len(held)
		}
		deck := Shuffle(examples, rapid.Uint64().Draw(t, "seed"))
		check(deck.Split(rapid.Float64Range(0.01, 0.99).Draw(t, "share")))
		assert.Len(t, examples, check(deck.Fold(0, 3))+check(deck.Fold(1, 3))+check(deck.Fold(2, 3)))
	})
}

func TestBuildReportsEachStep(t *testing.T) {
	built := build(t, Options{Untagged: DropUntagged, Numeric: true},
		"@desk Lovely, 6 hours on hold https://example.com/1 #sarcasm",
		"lovely 6 hours on hold #not",
		"RT @ann: Great, 3 days late #sarcasm",
		"Soup in 5 minutes #notsarcastic",
		"Bus came in 2 minutes",
		"Our class on #sarcasm starts at 9",
		"@ann #sarcasm",
		"Only 4 left #sarcasm", "Only 4 left #notsarcastic",
		"Adore cold showers #sarcasm")
	assert.Equal(t, map[string]int{"Lovely, 6 hours on hold": 1, "Soup in 5 minutes": 0}, labels(built.Train))
	removed := map[string]int{}
	for _, step := range built.Steps {
		removed[step.Name] = step.Removed
	}
	assert.Equal(t, map[string]int{
		"retweets": 1, "no label": 1, "tag inside the sentence": 1, "empty once cleaned": 1,
		"duplicates": 2, "copies with both labels": 1, "no quantity": 1, "balancing": 0,
	}, removed)
}

func TestUntaggedNegativesYieldToTags(t *testing.T) {
	built := build(t, Options{Untagged: UntaggedNegative}, "Fine day", "Fine day #sarcasm", "fine day", "Bus is here", "Dentist eats sweets #irony")
	assert.Equal(t, map[string]int{"Fine day": 1, "Bus is here": 0}, labels(built.Train))
}

func TestCleaning(t *testing.T) {
	const text = "I’m #not  cold🙄at\nthe café &amp;amp; படம் #mondays #sarcasm"
	assert.Equal(t, "I’m not cold🙄at the café &amp;amp; படம் #mondays", build(t, Options{}, text).Train[0].Text)
	assert.Equal(t, "Im not cold at the caf &amp;amp; #mondays", build(t, Options{ASCII: true}, text).Train[0].Text)
}

func TestOnlyTheTrainingPartIsBalanced(t *testing.T) {
	var texts []string
	for i := range 100 {
		texts = append(texts, fmt.Sprintf("post %d %s", i, map[bool]string{true: "#sarcasm"}[i < 20]))
	}
	options := Options{Untagged: UntaggedNegative, Balance: true, Dev: 0.1, Test: 0.2, Seed: 7}
	built := build(t, options, texts...)
	sizes := func(rows []Row) (counts [2]int) {
		for _, row := range rows {
			counts[row.Label]++
		}
		return counts
	}
	assert.Equal(t, [][2]int{{14, 14}, {8, 2}, {16, 4}}, [][2]int{sizes(built.Train), sizes(built.Dev), sizes(built.Test)})
	assert.Len(t, labels(append(append(built.Train, built.Dev...), built.Test...)), 58)
	assert.Equal(t, built.Test, build(t, options, texts...).Test)
}
