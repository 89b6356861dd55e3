package network

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/training/recipe"
)

// BenchmarkNetworks is for profiling. Its vocabulary is tiny: bench/networks has the real figures.
func BenchmarkNetworks(b *testing.B) {
	for _, system := range Systems {
		job := &recipe.Job{Train: posts(512, 1), Dev: posts(64, 2), Settings: system.Recipe().Defaults(), Progress: func(string, int, int, string) {}}
		job.Settings["embedding"], job.Settings["epochs"] = "random", 1
		problem, err := system.Prepare(b.Context(), job)
		require.NoError(b, err)
		b.Run("epoch/"+system.Name, func(b *testing.B) {
			trainer, err := newTrainer(problem, job)
			require.NoError(b, err)
			for b.Loop() {
				require.NoError(b, trainer.learn(b.Context()))
			}
		})
		b.Run("score/"+system.Name, func(b *testing.B) {
			trained, err := problem.Fit(b.Context(), job)
			require.NoError(b, err)
			scorer := trained.NewScorer()
			for i := 0; b.Loop(); i++ {
				scorer.Score(job.Train[i%len(job.Train)].Doc)
			}
		})
	}
}
