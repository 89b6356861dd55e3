package smo

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/vector"
)

// ring is points on a grid, so many repeat, labelled by a noisy circle.
func ring(n int) (*vector.Matrix, []bool) {
	random := rand.New(rand.NewPCG(1, 2))
	var values []float32
	labels := make([]bool, n)
	for i := range labels {
		x, y := float64(random.IntN(13)-6)/4, float64(random.IntN(13)-6)/4
		values, labels[i] = append(values, float32(x), float32(y)), math.Hypot(x, y)+0.2*random.NormFloat64() < 1
	}
	return vector.FromDense(values, 2), labels
}

// The dual's value bounds the primal's from below, so a small gap proves that
// the machine is the best one.
func TestTheDualityGapCloses(t *testing.T) {
	rows, labels := ring(300)
	for _, c := range []float64{0.01, 1, 30} {
		machine, err := Train(t.Context(), rows, labels, Options{C: c, Gamma: 0.8})
		require.NoError(t, err)
		margin := machine.NewMargin()
		var hinge, squaredNorm, total, balance float64
		for i, sarcastic := range labels {
			hinge += max(0, 1-margin(rows.Row(i))*map[bool]float64{true: 1, false: -1}[sarcastic])
		}
		for i, weight := range machine.Weights {
			w := float64(weight)
			require.LessOrEqual(t, math.Abs(w), c*1.0001)
			squaredNorm += w * (margin(machine.Support.Row(i)) - machine.Bias)
			total, balance = total+math.Abs(w), balance+w
		}
		assert.InDelta(t, 0, balance, 1e-3)
		assert.InEpsilon(t, total-squaredNorm/2, squaredNorm/2+c*hinge, 2e-3, "C=%v", c)
	}
}

func TestACacheOfTwoRowsGivesTheKernel(t *testing.T) {
	rows, _ := ring(20)
	c := newCache(vector.NewIndex(rows), 0.5, 0)
	for _, pair := range [][2]int{{0, 1}, {0, 2}, {1, 0}, {5, 19}} {
		first, second := c.row(pair[0]), c.row(pair[1])
		a, b := rows.Row(pair[0]).Dense, rows.Row(pair[1]).Dense
		want := math.Exp(-0.5 * math.Pow(math.Hypot(float64(a[0]-b[0]), float64(a[1]-b[1])), 2))
		assert.InDelta(t, want, first[pair[1]], 1e-5)
		assert.InDelta(t, want, second[pair[0]], 1e-5)
	}
	assert.Equal(t, 2, c.recent.Len())
}

func TestScaleGamma(t *testing.T) {
	assert.InDelta(t, 1/(2*1.25), ScaleGamma(vector.FromDense([]float32{1, 2, 3, 4}, 2)), 1e-9)
	assert.InDelta(t, 1, ScaleGamma(vector.FromDense([]float32{2, 2}, 1)), 0)
}

func TestFitSigmoidRecoversTheCurve(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	margins, labels := make([]float64, 5000), make([]bool, 5000)
	for i := range margins {
		margins[i] = random.NormFloat64()
		labels[i] = random.Float64() < model.Sigmoid(2*margins[i]-1)
	}
	slope, offset := fitSigmoid(margins, labels)
	assert.InDelta(t, 2, slope, 0.15)
	assert.InDelta(t, -1, offset, 0.15)
}

func TestCalibrationNeverInvertsTheScores(t *testing.T) {
	rows, labels := ring(100)
	machine, err := Train(t.Context(), rows, labels, Options{C: 1, Gamma: 1})
	require.NoError(t, err)
	for i := range labels {
		labels[i] = !labels[i]
	}
	require.NoError(t, Calibrate(t.Context(), machine, rows, labels))
	assert.Positive(t, machine.Slope)
}
