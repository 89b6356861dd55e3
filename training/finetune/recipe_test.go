package finetune

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/model/transformer/tiny"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/recipe"
)

func posts(origin string, n int) (examples []recipe.Example) {
	for i := range n {
		examples = append(examples, recipe.Example{Doc: tokenize.Parse(fmt.Sprint(origin, " ", i)), Sarcastic: i%2 == 0 && origin != "feed", Origin: origin})
	}
	return examples
}

func newJob(t *testing.T, settings ...string) *recipe.Job {
	t.Helper()
	folder := t.TempDir()
	require.NoError(t, tiny.Write(folder, "bert", 0))
	values, err := Recipes[0].Parse(append([]string{"encoder=" + folder, "batch=4", "rate=1e-3", "frozen=1"}, settings...)...)
	require.NoError(t, err)
	job := &recipe.Job{Train: posts("mine", 10), Settings: Recipes[0].Defaults(), Progress: func(string, int, int, string) {}}
	maps.Copy(job.Settings, values)
	return job
}

func trainedBytes(t *testing.T, job *recipe.Job) []byte {
	t.Helper()
	m, err := train(t.Context(), job)
	require.NoError(t, err)
	file, err := model.Pack(m, modelfile.Header{})
	require.NoError(t, err)
	data, err := file.Bytes()
	require.NoError(t, err)
	return data
}

func TestAResumedRunGivesTheSameModelOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	job := newJob(t, "weights=float32")
	want := trainedBytes(t, job)

	runtime.GOMAXPROCS(3)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var steps []int
	job.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
	job.Progress = func(stage string, done, _ int, _ string) {
		if stage == "fine-tuning" {
			if steps = append(steps, done); done == 2 {
				cancel()
			}
		}
	}
	_, err := train(ctx, job)
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, want, trainedBytes(t, job))
	assert.Equal(t, want, trainedBytes(t, job))
	assert.Equal(t, []int{1, 2, 3, 4, 5}, steps)

	job.Train[0].Sarcastic = false
	_, err = train(t.Context(), job)
	assert.ErrorContains(t, err, "not a checkpoint of this data")
}

func TestLessonsFollowTheSettings(t *testing.T) {
	for settings, want := range map[string]map[string]int{
		"weak-share=0":                         {"mine": 20, "scraped": 60},
		"epochs=1":                             {"mine": 10, "scraped": 30, "feed": 10},
		"examples=50 passes=mine:3":            {"mine": 30, "scraped": 10, "feed": 10},
		"examples=20 passes=scraped:0,feed:.1": {"mine": 15, "feed": 5},
	} {
		job := newJob(t, strings.Fields(settings)...)
		job.Train, job.Unlabelled = append(job.Train, posts("scraped", 30)...), posts("feed", 50)
		lessons, err := planLessons(job)
		require.NoError(t, err)
		got := map[string]int{}
		for _, l := range lessons {
			got[strings.Fields(l.text)[0]]++
		}
		assert.Equal(t, want, got, settings)
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	for setting, want := range map[string]string{
		"encoder=": "name the encoder", "frozen=2": "none of the encoder's 2 layers",
		"passes=mine": "source:times", "passes=other:2": `"other", which no post has`, "passes=mine:0": "no post to learn from",
	} {
		_, err := train(t.Context(), newJob(t, setting))
		assert.ErrorContains(t, err, want)
	}
}
