package network

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/model/neural"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/recipe"
)

// posts have 1 to 45 words. Every fourth is sarcastic, and opens and ends with "yay".
func posts(n int, seed uint64) (examples []recipe.Example) {
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range n {
		words := make([]string, 1+random.IntN(1+random.IntN(45)))
		for j := range words {
			words[j] = "w" + string(rune('a'+random.IntN(20)))
		}
		if i%4 == 0 {
			words[0], words[len(words)-1] = "yay", "yay"
		}
		examples = append(examples, recipe.Example{Doc: tokenize.Parse(strings.Join(words, " ")), Sarcastic: i%4 == 0})
	}
	return examples
}

// newJob shrinks a system, and then applies settings.
func newJob(t *testing.T, name string, settings ...string) (System, *recipe.Job) {
	t.Helper()
	system := Systems[slices.IndexFunc(Systems, func(s System) bool { return s.Name == name })]
	r := system.Recipe()
	job := &recipe.Job{Train: posts(80, 1), Dev: posts(40, 2), Seed: 1, Settings: r.Defaults(), Progress: func(string, int, int, string) {}}
	for i, assignment := range append(slices.Clone(shrunk), settings...) {
		values, err := r.Parse(assignment)
		require.True(t, err == nil || i < len(shrunk), err)
		for name, value := range values {
			job.Settings[name] = value
		}
	}
	return system, job
}

var shrunk = []string{"dim=6", "filters=5", "units=7", "upper-units=3", "batch=12", "epochs=2", "embedding=random"}

func train(ctx context.Context, system System, job *recipe.Job) ([]byte, error) {
	trained, err := system.Recipe().Train(ctx, job)
	if err != nil {
		return nil, err
	}
	file, err := model.Pack(trained, modelfile.Header{})
	if err != nil {
		return nil, err
	}
	return file.Bytes()
}

// The graph skips and shares padding, and the scorer looks its sums up. Both
// must give what a graph gives for texts that are padded in full.
func TestServingAndTrainingMatchFullPadding(t *testing.T) {
	for _, c := range [][]string{
		{"cnn-ff"}, {"cnn-ff", "filters=70", "batch=1"}, {"lstm-ff"}, {"cnn-lstm-ff"}, {"cnn-lstm-ff", "max-tokens=19", "pool=3", "width=2"},
		{"lstm-stack", "max-tokens=9"}, {"lstm-stack", "prepad=false"}, {"gru-stack"}, {"gru-stack", "prepad=true", "max-tokens=9"},
	} {
		t.Run(strings.Join(c, " "), func(t *testing.T) {
			system, job := newJob(t, c[0], c[1:]...)
			job.Dev[0].Doc = tokenize.Parse("")
			p, err := system.Prepare(t.Context(), job)
			require.NoError(t, err)
			for i := range p.Embedding {
				p.Embedding[i] *= 1 / randomBound
			}
			logits := func(p *Problem) (logits []float32, weights map[string][]float32) {
				trainer, err := newTrainer(p, job)
				require.NoError(t, err)
				for batch := range slices.Chunk(p.Dev, trainer.batch) {
					_, err := trainer.run(t.Context(), batch, trainer.graph.Forward)
					require.NoError(t, err)
					logits = append(logits, trainer.graph.logits.Data[:len(batch)]...)
				}
				return logits, trainer.graph.arrays
			}
			got, weights := logits(p)
			full, tolerance := *p, 1e-5
			if a := p.Architecture; a.Prepad || len(a.Widths) > 0 {
				full.Dev = nil
				for _, sample := range p.Dev {
					full.Dev = append(full.Dev, Sample{Rows: p.resize(sample.Rows, a.MaxTokens)})
				}
			}
			want, _ := logits(&full)
			assert.InDeltaSlice(t, want, got, tolerance)

			served, err := neural.New(p.Architecture, p.Words, weights)
			require.NoError(t, err)
			if len(p.Architecture.Widths) > 0 {
				tolerance = 1e-2 // bytes stand in for the filters' sums
			}
			scorer := served.NewScorer()
			for i, example := range job.Dev {
				assert.InDelta(t, want[i], model.Logit(scorer.Score(example.Doc)), tolerance, example.Doc.Text)
			}
			assert.Greater(t, float64(slices.Max(want)-slices.Min(want)), 2*tolerance)
		})
	}
}

func TestSMOTEBlendsEmbeddedTexts(t *testing.T) {
	system, job := newJob(t, "gru-stack")
	p, err := system.Prepare(t.Context(), job)
	require.NoError(t, err)
	require.Len(t, p.Train, 2*60)
	assert.Len(t, p.Dev, len(job.Dev))

	g, err := newGraph(p, 1, 0, 1)
	require.NoError(t, err)
	for _, sample := range p.Train[80:] {
		assert.True(t, sample.Sarcastic)
		g.load([]Sample{sample})
		for i, row := range sample.Rows {
			from, to := g.embedding.Table.Row(int(row))[0], g.embedding.Table.Row(int(sample.Other[i]))[0]
			assert.InDelta(t, from+sample.Share*(to-from), g.embedding.Output.Matrix().Row(i)[0], 1e-7)
		}
	}
}

func TestStopsEarlyWithTheBestEpoch(t *testing.T) {
	system, job := newJob(t, "cnn-ff", "epochs=500", "rate=0.02")
	for i := range job.Dev {
		job.Dev[i].Sarcastic = !job.Dev[i].Sarcastic // all that is learned does harm
	}
	job.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
	stopped, err := train(t.Context(), system, job)
	require.NoError(t, err)
	file, err := modelfile.Read(job.Checkpoint)
	require.NoError(t, err)
	var reached standing
	(&modelfile.Reader{File: file}).JSON("standing", &reached)
	assert.Less(t, reached.Epochs, 20)

	job.Checkpoint, job.Settings["epochs"] = "", reached.Epochs-job.Settings.Int("patience")
	earlier, err := train(t.Context(), system, job)
	require.NoError(t, err)
	assert.Equal(t, earlier, stopped)
}

func TestResumingGivesTheUninterruptedModel(t *testing.T) {
	for _, name := range []string{"lstm-ff", "gru-stack"} {
		system, job := newJob(t, name, "epochs=4", "patience=9")
		want, err := train(t.Context(), system, job)
		require.NoError(t, err)

		ctx, interrupt := context.WithCancel(t.Context())
		job.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
		job.Progress = func(stage string, done, _ int, _ string) {
			if stage == "epoch 3" && done > 0 {
				interrupt()
			}
		}
		_, err = train(ctx, system, job)
		interrupt()
		require.ErrorIs(t, err, context.Canceled)

		var stages []string
		job.Progress = func(stage string, _, _ int, _ string) { stages = append(stages, stage) }
		got, err := train(t.Context(), system, job)
		require.NoError(t, err)
		assert.Equal(t, []string{"resuming", "epoch 3", "epoch 4"}, slices.Compact(stages))
		assert.Equal(t, want, got)
	}
}

func TestAnotherRunsCheckpointIsRefusedAndKept(t *testing.T) {
	system, job := newJob(t, "lstm-ff", "epochs=1")
	job.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
	modelBytes, err := train(t.Context(), system, job)
	require.NoError(t, err)
	saved, err := os.ReadFile(job.Checkpoint)
	require.NoError(t, err)

	for want, change := range map[string]func(*recipe.Job) []byte{
		"made with seed 1":   func(j *recipe.Job) []byte { j.Seed++; return saved },
		"made with rate=0.3": func(j *recipe.Job) []byte { j.Settings["rate"] = 0.1; return saved },
		"other training":     func(j *recipe.Job) []byte { j.Train[1].Sarcastic = true; return saved },
		"not a checkpoint":   func(*recipe.Job) []byte { return modelBytes },
		"cut short":          func(*recipe.Job) []byte { return saved[:len(saved)/2] },
	} {
		_, other := newJob(t, "lstm-ff")
		other.Checkpoint = job.Checkpoint
		contents := change(other)
		require.NoError(t, os.WriteFile(job.Checkpoint, contents, 0o600))
		_, err := train(t.Context(), system, other)
		assert.ErrorContains(t, err, job.Checkpoint)
		assert.ErrorContains(t, err, want)
		after, _ := os.ReadFile(job.Checkpoint)
		assert.Equal(t, contents, after)
	}
}

func TestDivergenceIsAnError(t *testing.T) {
	for _, s := range Systems {
		for _, rate := range []string{"rate=1000", "rate=1e9"} {
			system, job := newJob(t, s.Name, rate)
			_, err := train(t.Context(), system, job)
			assert.ErrorContains(t, err, "the loss diverged", "%s %s", s.Name, rate)
		}
	}
}

func TestEmbeddingsStartFromAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "vectors.txt")
	system, job := newJob(t, "cnn-ff", "vectors="+path)
	require.NoError(t, os.WriteFile(path, []byte("Yay 5 1\nyay 9 9\nabsent 7 7\nwa -1 1\n"), 0o600))
	p, err := system.Prepare(t.Context(), job)
	require.NoError(t, err)
	assert.Equal(t, 2, p.Architecture.Dim)
	row := neural.NewVocabulary(p.Words)[tokenize.Hash("yay")]
	assert.InDeltaSlice(t, []float32{vectorLength, 0}, p.Embedding[2*row:][:2], 1e-6)

	require.NoError(t, os.WriteFile(path, []byte("absent 7 7\n"), 0o600))
	_, err = system.Prepare(t.Context(), job)
	assert.ErrorContains(t, err, fmt.Sprint(path, " has a vector for none"))
}

func TestTooFewTokensForTheFilters(t *testing.T) {
	system, job := newJob(t, "cnn-lstm-ff", "max-tokens=7")
	_, err := train(t.Context(), system, job)
	assert.ErrorContains(t, err, "max-tokens is 7, and the filters need at least 8")
}
