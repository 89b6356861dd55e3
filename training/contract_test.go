package training

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/recipe"
)

// small shrinks every recipe that has a setting of the name, to keep the test quick.
var small = []string{"dim=16", "filters=16", "units=16", "trees=10"}

// Every recipe keeps the promises that the worker relies on.
func TestContract(t *testing.T) {
	for _, r := range Recipes {
		t.Run(r.Name, func(t *testing.T) {
			t.Parallel()
			c := newContract(t, r)
			t.Run("describes itself", c.describesItself)
			t.Run("learns a toy problem", c.learns)
			t.Run("same seed, same model", c.repeats)
			t.Run("scores alike once saved and loaded", c.survivesSaving)
			t.Run("scores a post alike in any company", c.ignoresOtherPosts)
			t.Run("scores on many goroutines", c.isConcurrent)
			t.Run("takes empty and huge texts", c.takesOddTexts)
			t.Run("refuses damaged arrays", c.refusesDamage)
			t.Run("stops when cancelled", c.stops)
			t.Run("trains on four posts", c.trainsOnFewPosts)
		})
	}
}

type contract struct {
	plan    Plan
	learned model.Model // as the recipe returned it
	*Trained
	docs   []*tokenize.Doc
	scores []float64
}

func newContract(t *testing.T, r recipe.Recipe) *contract {
	c := &contract{plan: Plan{Recipe: r, Job: recipe.Job{Train: toyPosts(240, 1), Language: "en", Seed: 5}}}
	for _, assignment := range small {
		if values, err := r.Parse(assignment); err == nil {
			c.plan = c.plan.With(values)
		}
	}
	watched := c.plan
	watched.Recipe.Train = func(ctx context.Context, job *recipe.Job) (m model.Model, err error) {
		c.learned, err = r.Train(ctx, job)
		return c.learned, err
	}
	var err error
	c.Trained, err = Train(t.Context(), watched)
	require.NoError(t, err)

	for _, example := range toyPosts(12, 2) {
		c.docs = append(c.docs, example.Doc)
	}
	for _, text := range []string{"", "!", "never seen before", "I love 🙄 $2,450.50 at 4:30am :) #fun @ann", "படம் சூப்பர்", strings.Repeat("the queue of 3 hours ", 30)} {
		c.docs = append(c.docs, tokenize.Parse(text))
	}
	for _, doc := range c.docs {
		c.scores = append(c.scores, c.Model.NewScorer().Score(doc))
	}
	return c
}

func scoreAll(m model.Model, docs []*tokenize.Doc) (scores []float64) {
	scorer := m.NewScorer()
	for _, doc := range docs {
		scores = append(scores, scorer.Score(doc))
	}
	return scores
}

func isProbability(score float64) bool { return score >= 0 && score <= 1 }

func (c *contract) describesItself(t *testing.T) {
	r := c.plan.Recipe
	assert.NotEmpty(t, r.Summary)
	assert.Len(t, slices.DeleteFunc(slices.Clone(Recipes), func(other recipe.Recipe) bool { return other.Name != r.Name }), 1)
	for _, setting := range r.Settings {
		assert.NotEmpty(t, setting.Help, setting.Name)
		value, err := setting.Parse(fmt.Sprint(setting.Default))
		assert.NoError(t, err)
		assert.Equal(t, setting.Default, value)
		for _, text := range setting.Grid {
			_, err := setting.Parse(text)
			assert.NoError(t, err)
		}
	}
	assert.Len(t, r.Defaults(), len(r.Settings), "two settings share a name")
}

func (c *contract) learns(t *testing.T) {
	metrics, err := c.Measure(t.Context(), toyPosts(100, 3))
	require.NoError(t, err)
	assert.Greater(t, *metrics.AUC, 0.95)
	assert.Greater(t, metrics.MacroF1, 0.9)
	assert.Greater(t, len(slices.Compact(slices.Sorted(slices.Values(c.scores)))), 2, "the score is graded")
}

func (c *contract) repeats(t *testing.T) {
	again, err := Train(t.Context(), c.plan)
	require.NoError(t, err)
	assert.Equal(t, c.File.Name(), again.File.Name())
}

func (c *contract) survivesSaving(t *testing.T) {
	loaded, err := model.Load(c.File)
	require.NoError(t, err)
	assert.Equal(t, c.scores, scoreAll(c.learned, c.docs))
	assert.Equal(t, c.scores, scoreAll(loaded, c.docs))
}

func (c *contract) ignoresOtherPosts(t *testing.T) {
	scorer := c.Model.NewScorer()
	var reused tokenize.Doc
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(3 * len(c.docs)) {
		doc := c.docs[i%len(c.docs)]
		reused.Parse(doc.Text)
		assert.Equal(t, c.scores[i%len(c.docs)], scorer.Score(&reused), doc.Text)
		assert.True(t, slices.Equal(doc.Tokens, reused.Tokens) && slices.Equal(doc.Quantities, reused.Quantities), "scoring changed the post")
	}
}

func (c *contract) isConcurrent(t *testing.T) {
	fresh, err := model.Load(c.File) // whatever it prepares on first use is raced for too
	require.NoError(t, err)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { assert.Equal(t, c.scores, scoreAll(fresh, c.docs)) })
	}
	group.Wait()
}

func (c *contract) takesOddTexts(t *testing.T) {
	docs := slices.Clone(c.docs)
	for _, text := range []string{
		strings.Repeat("I love the delay of 3 hours! ", 1500), strings.Repeat("a", 50_000), strings.Repeat("🙃!", 5000),
		strings.Repeat("9", 400) + " hours", "0 hours", "-5 degrees", "ȺȺȺ's \x00\xff",
	} {
		docs = append(docs, tokenize.Parse(text))
	}
	for i, score := range scoreAll(c.Model, docs) {
		assert.True(t, isProbability(score), "%v for %.40q", score, docs[i].Text)
	}
}

func (c *contract) stops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Train(ctx, c.plan)
	assert.ErrorIs(t, err, context.Canceled)
}

func (c *contract) trainsOnFewPosts(t *testing.T) {
	plan := c.plan
	plan.Train = toyPosts(4, 1)
	_, err := Train(t.Context(), plan)
	assert.NoError(t, err)
}

// arrays returns the file's arrays by name, which only its index lists.
func (c *contract) arrays(t *testing.T) map[string][]byte {
	data, err := c.File.Bytes()
	require.NoError(t, err)
	const preambleSize = 32
	var index struct{ Arrays []struct{ Name string } }
	require.NoError(t, json.NewDecoder(bytes.NewReader(data[preambleSize:])).Decode(&index))
	arrays := map[string][]byte{}
	for _, array := range index.Arrays {
		arrays[array.Name] = modelfile.Get[byte](&modelfile.Reader{File: c.File}, array.Name, modelfile.AnyLength)
	}
	return arrays
}

var jsonNumber = regexp.MustCompile(`[:,\[]-?[0-9][0-9.e+-]*`)

// damaged returns copies of an array, each spoilt in one way.
func damaged(array []byte) map[string][]byte {
	copies := map[string][]byte{"emptied": {}, "halved": array[:len(array)/16*8], "doubled": slices.Concat(array, array)}
	if json.Valid(array) {
		copies["null"] = []byte("null")
		numbers := jsonNumber.FindAllIndex(array, 12)
		for _, at := range numbers {
			for _, number := range []string{"0", "-1", "4611686018427387904"} {
				copies[fmt.Sprintf("with %s at byte %d", number, at[0])] = slices.Concat(array[:at[0]+1], []byte(number), array[at[1]:])
			}
		}
		return copies
	}
	for _, fill := range []byte{0, 0x7f, 0xff} {
		copies[fmt.Sprintf("filled with %#x", fill)] = bytes.Repeat([]byte{fill}, len(array))
	}
	copies["of random bytes"] = make([]byte, len(array))
	_, _ = rand.NewChaCha8([32]byte{}).Read(copies["of random bytes"])
	return copies
}

// The checksum catches accidents. This is about a file with a good checksum
// and bad contents: it is refused, or else it still gives probabilities.
func (c *contract) refusesDamage(t *testing.T) {
	arrays := c.arrays(t)
	load := func(name string, replacement []byte) (model.Model, error) {
		file := &modelfile.File{Header: c.File.Header}
		for other, array := range arrays {
			if other != name {
				modelfile.Put(file, other, array)
			} else if replacement != nil {
				modelfile.Put(file, name, replacement)
			}
		}
		return model.Load(file)
	}
	for name, array := range arrays {
		if len(array) == 0 {
			continue
		}
		if isText := bytes.HasSuffix(array, []byte("\n")); !isText {
			_, err := load(name, array[:len(array)-1])
			assert.Error(t, err, "array %s cut by a byte", name)
		}
		copies := damaged(array)
		copies["missing"] = nil
		for how, replacement := range copies {
			assert.NotPanics(t, func() {
				if m, err := load(name, replacement); err == nil {
					scores := scoreAll(m, c.docs[8:])
					assert.False(t, slices.ContainsFunc(scores, func(s float64) bool { return !isProbability(s) }), "array %s %s gives %v", name, how, scores)
				}
			}, "array %s %s", name, how)
		}
	}
}
