package classical

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/model/rule"
	"github.com/deadpan/deadpan/internal/sharedtest"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/corpus"
	"github.com/deadpan/deadpan/training/recipe"
)

func posts(sarcastic bool, texts ...string) (examples []recipe.Example) {
	for _, text := range texts {
		examples = append(examples, recipe.Example{Doc: tokenize.Parse(text), Sarcastic: sarcastic})
	}
	return examples
}

func newJob(t *testing.T, name string, examples []recipe.Example, settings ...string) (recipe.Recipe, *recipe.Job) {
	r := Recipes[slices.IndexFunc(Recipes, func(r recipe.Recipe) bool { return r.Name == name })]
	job := &recipe.Job{Train: examples, Dev: examples, Settings: r.Defaults(), Progress: func(string, int, int, string) {}}
	changed, err := r.Parse(settings...)
	require.NoError(t, err)
	maps.Copy(job.Settings, changed)
	return r, job
}

func train(t *testing.T, name string, examples []recipe.Example, settings ...string) func(text string) float64 {
	r, job := newJob(t, name, examples, settings...)
	m, err := r.Train(t.Context(), job)
	require.NoError(t, err)
	scorer := m.NewScorer()
	return func(text string) float64 { return scorer.Score(tokenize.Parse(text)) }
}

// The sarcastic times average 3.5 and the sincere temperatures 21.27, as in the paper.
func paperRepositories() []recipe.Example {
	return slices.Concat(
		posts(true, "I love writing this paper at 3 am", "So glad about a phone call at 4 am", "What a great battery, 2 hours"),
		posts(false, "I work well when my room is 20.27 degrees", "The garden is nice at 22.27 degrees", "This battery lasts 38 hours"))
}

func TestThePapersWorkedExamples(t *testing.T) {
	for _, name := range []string{"rule-exact", "rule-cosine"} {
		score := train(t, name, paperRepositories())
		for text, sarcastic := range map[string]bool{
			"I love writing this paper at 11 am":            false,
			"I am so productive when my room is 81 degrees": true,
			"I love writing this paper at 4:30 am":          true,
			"I love writing this paper at 4:50 am":          false, // 2.67 deviations
			"I am so productive when my room is 22 degrees": false,
			"My room is 81 metres from here":                false,
			"I love writing this paper":                     false,
			"For 9 days I wrote this paper at 3 am":         true,
			"My battery lasts 120 mins or 2 hrs":            true,
			"My battery lasts 30 hours":                     false, // step 1 decides, so step 2 is not reached
		} {
			assert.Equal(t, sarcastic, score(text) > 0.5, "%s: %s", name, text)
		}
		assert.Greater(t, score("this paper at 3:30 am"), score("this paper at 4:30 am"), name)
	}
}

func writeVectors(t *testing.T, lines ...string) string {
	path := filepath.Join(t.TempDir(), "vectors.txt")
	require.NoError(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	return "vectors=" + path
}

func TestOnlyTheCosineRuleMatchesASynonym(t *testing.T) {
	const text = "I love writing this essay at 3 am"
	vectors := writeVectors(t, "Paper 1 0 0", "essay 0.9 0.1 0", "room 0 1 0", "battery 0 0 1")
	assert.Greater(t, train(t, "rule-cosine", paperRepositories(), vectors)(text), 0.5)
	assert.Less(t, train(t, "rule-exact", paperRepositories())(text), 0.5)
}

func TestSearchingEveryClusterIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var lines []string
	var examples []recipe.Example
	for i := range 400 {
		noun := "th" + string(rune('a'+i/20)) + "o" + string(rune('a'+i%20)) + "ment"
		lines = append(lines, fmt.Sprint(noun, " ", random.NormFloat64(), random.NormFloat64(), random.NormFloat64(), random.NormFloat64()))
		examples = append(examples, posts(i%4 == 0, "the "+noun+" for 2 "+[]string{"hours", "days", "weeks"}[i%3])...)
	}
	r, job := newJob(t, "rule-cosine", examples, writeVectors(t, lines...), "probes=100", "smote=true")
	trained, err := r.Train(t.Context(), job)
	require.NoError(t, err)
	indexed := trained.(*rule.Model)
	require.Greater(t, len(indexed.Sincere.Clusters.Ends), 10)
	assert.Len(t, indexed.Sarcastic.Units, len(indexed.Sincere.Units), "SMOTE evens the repositories")

	flat := *indexed
	for _, repository := range []*rule.Repository{&flat.Sarcastic, &flat.Sincere} {
		c := repository.Clusters
		repository.Clusters = &rule.Clusters{Vectors: c.Vectors, Centres: c.Centres[:4], Ends: c.Ends[len(c.Ends)-1:]}
	}
	want, got := flat.NewScorer(), indexed.NewScorer()
	for _, example := range examples {
		require.InDelta(t, want.Score(example.Doc), got.Score(example.Doc), 1e-5)
	}
}

func TestRulesNeedNounPhrasesButNotNumbers(t *testing.T) {
	score := train(t, "rule-exact", slices.Concat(posts(true, "the delay"), posts(false, "the soup")))
	assert.Greater(t, score("a delay"), score("a soup"))

	r, job := newJob(t, "rule-exact", slices.Concat(posts(true, "!!"), posts(false, "the soup")))
	_, err := r.Train(t.Context(), job)
	assert.ErrorContains(t, err, "no sarcastic training post has a noun phrase")
}

func TestMaxRowsKeepsTheClassesInProportion(t *testing.T) {
	examples := slices.Concat(slices.Repeat(posts(true, "a b"), 300), slices.Repeat(posts(false, "a c"), 700))
	_, job := newJob(t, "liebrecht", examples, "max-rows=50")
	var notes string
	job.Progress = func(_ string, _, _ int, note string) { notes += note }
	data, err := NewDataset(t.Context(), job)
	require.NoError(t, err)
	assert.Equal(t, 50, data.Rows.Len())
	assert.Contains(t, notes, "a sample of 50 of the 1000 posts")
	assert.Equal(t, 15, corpus.CountSarcastic(subsample(examples, 50, 1)))
	assert.Equal(t, 1, corpus.CountSarcastic(subsample(examples[299:], 10, 1)))
}

func TestBadSettingsNameTheCause(t *testing.T) {
	for setting, want := range map[string]string{
		"features=S+Z":                          `no feature group is called "z"`,
		"vectors=absent.bin":                    "absent.bin",
		writeVectors(t, "zebra 1 2", "yak 3 4"): "vectors.txt: none of its words",
	} {
		r, job := newJob(t, "svm", paperRepositories(), setting)
		_, err := r.Train(t.Context(), job)
		assert.ErrorContains(t, err, want)
	}
}

func TestSMOTEAddsThePapersRowsToTamil(t *testing.T) {
	var examples []recipe.Example
	for _, row := range sharedtest.Corpus(t, "tamil/train") {
		examples = append(examples, posts(row.Label == 1, row.Text)...)
	}
	_, job := newJob(t, "boost-leafwise", examples, "smote=true", "features=words")
	data, err := NewDataset(t.Context(), job)
	require.NoError(t, err)
	assert.Equal(t, 13_910, data.Rows.Len()-len(examples))
}
