package training

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/corpus"
	"github.com/deadpan/deadpan/training/recipe"
)

func spyPlan(train []recipe.Example) (Plan, *[]recipe.Job) {
	jobs := new([]recipe.Job)
	return Plan{Recipe: spy(jobs), Job: recipe.Job{Train: train, Language: "en", Seed: 1}}, jobs
}

func TestTrainHoldsOutPostsThatNothingElseHas(t *testing.T) {
	posts := numbered(300, 70, "a")
	plan, jobs := spyPlan(slices.Concat(posts, posts))
	plan.Unlabelled = slices.Concat(posts, numbered(7, 100, "b"))
	trained, err := Train(t.Context(), plan.With(recipe.Values{"base-rate": 0.05}))
	require.NoError(t, err)
	job := (*jobs)[0]
	assert.Equal(t, []int{480, 120, 7}, []int{len(job.Train), len(job.Dev), len(job.Unlabelled)})
	assert.Len(t, corpus.Without(job.Dev, job.Train), 120)
	assert.InDelta(t, 0.695, trained.File.Threshold, 0.03)
	assert.Equal(t, 1.0, trained.Dev.MacroF1)
	assert.Equal(t, 0.05, trained.File.BaseRate)
	assert.Equal(t, map[string]string{"rate": "0.1", "depth": "2", "mode": "a", "base-rate": "0.05"}, trained.File.Settings)
}

func TestOnlyOrdinaryPostsReplaceARecipesOwnThreshold(t *testing.T) {
	plan, _ := spyPlan(numbered(100, 50, "a"))
	plan.Recipe.Threshold = 0.25
	trained, err := Train(t.Context(), plan)
	require.NoError(t, err)
	assert.Equal(t, 0.25, trained.File.Threshold)

	plan.Ordinary, plan.FlagRate = numbered(200, 100, "b"), 0.055
	trained, err = Train(t.Context(), plan)
	require.NoError(t, err)
	assert.Equal(t, []float64{0.940001, 0.05}, []float64{trained.File.Threshold, trained.File.FlagRate})
}

func TestAFewPostsDoNotMoveTheThresholdOfABase(t *testing.T) {
	for posts, threshold := range map[int]float64{300: 0.8, 5000: 0.495} {
		plan, _ := spyPlan(numbered(posts, 50, "a"))
		plan.Base = &modelfile.File{Header: modelfile.Header{Threshold: 0.8, BaseRate: 0.1, FlagRate: 0.05, Settings: map[string]string{"depth": "7"}}}
		trained, err := Train(t.Context(), plan)
		require.NoError(t, err)
		assert.InDelta(t, threshold, trained.File.Threshold, 0.011)
		assert.Equal(t, []float64{0.1, 0}, []float64{trained.File.BaseRate, trained.File.FlagRate})
		assert.Equal(t, "7", trained.File.Settings["depth"])
	}
}

func TestTrainSaysWhyItCannot(t *testing.T) {
	outOfRange := []recipe.Example{{Doc: tokenize.Parse("500 hours")}, {Doc: tokenize.Parse("5 hours"), Sarcastic: true}}
	for message, change := range map[string]func(*Plan){
		"training data is empty":            func(p *Plan) { p.Train = nil },
		"only one class: all 100":           func(p *Plan) { p.Train = numbered(100, 0, "a") },
		"only one class: none of its 100":   func(p *Plan) { p.Train = numbered(100, 100, "a") },
		"dev data has only one class":       func(p *Plan) { p.Dev = numbered(10, 100, "b") },
		"two different texts of each class": func(p *Plan) { p.Train = numbered(100, 99, "a") },
		"the loss diverged":                 func(p *Plan) { p.Settings = recipe.Values{"rate": 2.0} },
		"a score of 5":                      func(p *Plan) { p.Dev = outOfRange },
		"cannot start from another model":   func(p *Plan) { p.Base, p.Recipe.Adapts = new(modelfile.File), false },
	} {
		plan, _ := spyPlan(numbered(100, 50, "a"))
		change(&plan)
		_, err := Train(t.Context(), plan)
		assert.ErrorContains(t, err, message)
	}
}

func TestAFoldHasNoPartInItsModel(t *testing.T) {
	posts := numbered(200, 60, "a")
	plan, jobs := spyPlan(posts)
	plan.Checkpoint, plan.Unlabelled = "final-only", posts
	folds, err := CrossValidate(t.Context(), plan, 5)
	require.NoError(t, err)
	var unseen []recipe.Example
	for i, job := range *jobs {
		unseen = append(unseen, corpus.Without(posts, job.Train, job.Dev, job.Unlabelled)...)
		assert.Empty(t, job.Checkpoint)
		assert.Equal(t, []int{16, 24}, []int{folds[i].Sarcastic.Support, folds[i].NotSarcastic.Support})
	}
	assert.ElementsMatch(t, posts, unseen)

	_, err = CrossValidate(t.Context(), plan, 81)
	assert.ErrorContains(t, err, "the smaller class has 80")
}

func TestSearchPassesOverTrialsThatFail(t *testing.T) {
	plan, _ := spyPlan(numbered(100, 50, "a"))
	trials, best, err := Search(t.Context(), plan, []recipe.Values{{"rate": 5.0}, {"rate": 0.5}}, 2, "auc")
	require.NoError(t, err)
	assert.Contains(t, trials[0].Error, "diverged")
	assert.Equal(t, recipe.Values{"rate": 0.5}, best.Settings)
	assert.Len(t, best.Folds, 2)

	_, _, err = Search(t.Context(), plan, []recipe.Values{{"rate": 5.0}}, 0, "auc")
	assert.ErrorContains(t, err, "diverged")
}

func TestSpaces(t *testing.T) {
	r := spy(nil)
	grid := func(fixed recipe.Values, axes ...string) ([]recipe.Values, error) {
		space, err := NewSpace(r, axes, fixed)
		if err != nil {
			return nil, err
		}
		return space.Grid()
	}
	own, err := grid(nil)
	require.NoError(t, err)
	assert.Len(t, own, 6)
	partly, err := grid(recipe.Values{"depth": 9})
	require.NoError(t, err)
	assert.Equal(t, []recipe.Values{{"rate": 0.1}, {"rate": 5.0}}, partly)
	for axis, message := range map[string]string{
		"depth=1..4": "needs a random search", "depth=1,x": "a whole number from 1 to 64", "mode=c": "one of a, b",
		"size=1": "it has rate, depth", "depth": "name=value", "rate=NaN": "a number from", "base-rate=1": "given twice",
	} {
		_, err := grid(recipe.Values{"base-rate": 0.5}, axis)
		assert.ErrorContains(t, err, message, axis)
	}

	space, err := NewSpace(r, []string{"rate=0.001..10", "depth=2..8"}, nil)
	require.NoError(t, err)
	drawn, low := space.Random(200, 1), 0
	for _, values := range drawn {
		_, err := r.Parse("rate="+values.Strings()["rate"], "depth="+values.Strings()["depth"])
		require.NoError(t, err)
		if values.Float("rate") < 0.1 {
			low++
		}
	}
	assert.InDelta(t, 100, low, 25, "a range is drawn on a log scale")
	assert.Equal(t, drawn, space.Random(200, 1))

	space, err = NewSpace(r, []string{"mode=a,b"}, nil)
	require.NoError(t, err)
	assert.Len(t, space.Random(10, 1), 2, "no trial is repeated")
}
