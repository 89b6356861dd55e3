package eval

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/property"
)

// anyOutcomes has both classes and many tied scores.
func anyOutcomes(t *rapid.T) []Outcome {
	outcomes := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Outcome {
		return Outcome{Score: float64(rapid.IntRange(0, 19).Draw(t, "score")) / 20, Sarcastic: rapid.Bool().Draw(t, "label")}
	}), 2, 60).Draw(t, "outcomes")
	outcomes[0].Sarcastic, outcomes[1].Sarcastic = true, false
	return outcomes
}

// noisy returns outcomes whose classes lie separation deviations apart. A seed
// fixes the labels and the noise.
func noisy(n int, separation float64, seed uint64) []Outcome {
	random := rand.New(rand.NewPCG(seed, 0))
	outcomes := make([]Outcome, n)
	for i := range outcomes {
		logit := random.NormFloat64() - separation/2
		if outcomes[i].Sarcastic = i%3 == 0; outcomes[i].Sarcastic {
			logit += separation
		}
		outcomes[i].Score = model.Round(model.Sigmoid(logit))
	}
	Flag(outcomes, 0.5)
	return outcomes
}

func TestMetricsOfAWorkedExample(t *testing.T) {
	outcomes := []Outcome{
		{Score: 0.9, Sarcastic: true}, {Score: 0.6, Sarcastic: true}, {Score: Unscored, Sarcastic: true},
		{Score: 0.7}, {Score: 0.6}, {Score: 0.2}, {Score: 0.1}, {Score: 0},
	}
	Flag(outcomes, 0.6)
	s := Summarise(outcomes, true)
	assert.Equal(t, Confusion{TruePositive: 2, FalsePositive: 2, FalseNegative: 1, TrueNegative: 3}, s.Confusion)
	assert.Equal(t, ClassMetrics{Precision: 0.5, Recall: 2.0 / 3, F1: 4.0 / 7, Support: 3}, s.Sarcastic)
	assert.Equal(t, ClassMetrics{Precision: 0.75, Recall: 0.6, F1: 2.0 / 3, Support: 5}, s.NotSarcastic)
	assert.InDelta(t, (4.0/7+2.0/3)/2, s.MacroF1, 1e-12)
	assert.InDelta(t, (3*4.0/7+5*2.0/3)/8, s.WeightedF1, 1e-12)
	assert.InDelta(t, (5+3.5+0)/15, *s.AUC, 1e-12)
	assert.Equal(t, []int{8, 1, 4}, []int{s.Posts, s.Unscored, s.Flagged})
	assert.Nil(t, Measure(outcomes[:3]).AUC, "one class has no AUC")
}

func TestAUCIsTheShareOfPairsInOrder(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		outcomes := anyOutcomes(t)
		var right, pairs float64
		for _, yes := range outcomes {
			for _, no := range outcomes {
				if !yes.Sarcastic || no.Sarcastic {
					continue
				}
				if pairs++; yes.Score > no.Score {
					right++
				} else if yes.Score == no.Score {
					right += 0.5
				}
			}
		}
		assert.InDelta(t, right/pairs, *Measure(outcomes).AUC, 1e-12)
	})
}

func TestNoThresholdBeatsTheChosenOnes(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		outcomes := anyOutcomes(t)
		rate := rapid.Float64Range(0.01, 0.99).Draw(t, "rate")
		allowed := rate*float64(len(outcomes)) + 1e-9
		flagged := Flag(outcomes, ThresholdForFlagRate(outcomes, rate))
		require.LessOrEqual(t, float64(flagged), allowed)
		Flag(outcomes, ThresholdForMacroF1(outcomes))
		best := Measure(outcomes).MacroF1
		for i := range 21 {
			if other := Flag(outcomes, float64(i)/20); float64(other) <= allowed {
				require.LessOrEqual(t, other, flagged)
			}
			require.LessOrEqual(t, Measure(outcomes).MacroF1, best)
		}
	})
}

func TestThresholdForPrecisionHoldsOnNewPosts(t *testing.T) {
	seen, unseen := noisy(6000, 2, 1), noisy(6000, 2, 2)
	threshold, err := ThresholdForPrecision(seen, 0.9, 0)
	require.NoError(t, err)
	Flag(seen, threshold)
	Flag(unseen, threshold)
	assert.InDelta(t, 0.901, Measure(seen).Sarcastic.Precision, 0.001)
	assert.InDelta(t, 0.9, Measure(unseen).Sarcastic.Precision, 0.03)

	rare, err := ThresholdForPrecision(seen, 0.9, 0.05)
	require.NoError(t, err)
	assert.Greater(t, rare, threshold)

	_, err = ThresholdForPrecision(noisy(500, 0, 1), 0.95, 0)
	assert.ErrorContains(t, err, "the best is")
}

func TestExpectFollowsBayes(t *testing.T) {
	e := Expect(0.01, Share(80, 100), Share(50, 1000))
	assert.InDelta(t, 0.008/(0.008+0.0495), e.Precision.Value, 1e-12)
	assert.InDelta(t, 0.0575, e.FlagRate, 1e-12)
	assert.Less(t, e.Precision.Low, e.Precision.Value)
	assert.Greater(t, e.Precision.High, e.Precision.Value)
	assert.InDeltaSlice(t, []float64{0.7112, 0.8666}, []float64{Share(80, 100).Low, Share(80, 100).High}, 1e-4)
}

func TestCompareTellsARegressionFromNoise(t *testing.T) {
	good := noisy(600, 2, 1)
	regressions := func(outcomes []Outcome, tolerance float64) []string {
		differences, err := Compare(t.Context(), outcomes, good)
		require.NoError(t, err)
		for _, d := range differences {
			assert.True(t, d.Model.Low <= d.Model.Value && d.Model.Value <= d.Model.High, d)
		}
		return Regressions(differences, []string{"auc", "macro_f1"}, tolerance)
	}
	assert.Empty(t, regressions(slices.Clone(good), 0))
	assert.Empty(t, regressions(noisy(600, 2, 2), 0), "an equally good model")
	assert.Empty(t, regressions(noisy(600, 3, 1), 0))
	assert.Equal(t, []string{"auc", "macro_f1"}, regressions(noisy(600, 1, 1), 0))
	assert.Contains(t, regressions(noisy(600, 1.9, 1), 0), "auc", "pairing shows a small fall on the same posts")
	assert.Empty(t, regressions(noisy(600, 1.9, 1), 0.05))
}

func TestCalibrationCurveHasTenEqualBins(t *testing.T) {
	var outcomes []Outcome
	for i := range 100 {
		outcomes = append(outcomes, Outcome{Score: float64(i/10) / 10, Sarcastic: i%10 < i/10})
	}
	curve := calibrationCurve(append(outcomes, Outcome{Score: Unscored}))
	require.Len(t, curve, 10)
	for _, point := range curve {
		assert.InDelta(t, point.X, point.Y, 1e-9)
	}
}
