package network

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// The files in testdata stand for those that users hold. Never regenerate them.

func TestStoredModelsScoreAsTheyDid(t *testing.T) {
	for name, want := range map[string]float64{"cnn-ff": 0.2717, "lstm-ff": 0.2791, "cnn-lstm-ff": 0.2427, "lstm-stack": 0.2376, "gru-stack": 0.8959} {
		file, err := modelfile.Read(filepath.Join("testdata", name+".model"))
		require.NoError(t, err)
		stored, err := model.Load(file)
		require.NoError(t, err)
		assert.InDelta(t, want, stored.NewScorer().Score(tokenize.Parse("yay wa wb new yay")), 1e-3, name)
	}
}

func TestAStoredCheckpointResumes(t *testing.T) {
	saved, err := os.ReadFile("testdata/lstm-ff.checkpoint")
	require.NoError(t, err)
	system, job := newJob(t, "lstm-ff", "epochs=3")
	job.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
	require.NoError(t, os.WriteFile(job.Checkpoint, saved, 0o600))
	var stages []string
	job.Progress = func(stage string, _, _ int, _ string) { stages = append(stages, stage) }
	_, err = train(t.Context(), system, job)
	require.NoError(t, err)
	assert.Equal(t, []string{"resuming", "epoch 3"}, slices.Compact(stages))
}
