package fastnet

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/deadpan/deadpan/internal/model"
)

// fitLogistic returns the weights that, added to each lesson's prior, best
// predict its target from its row. ridge[i] pulls weight i towards zero, as
// firmly as about four times that many lessons would.
func fitLogistic(lessons []lesson, rows [][]float64, ridge []float64) []float64 {
	scale := 1 / float64(len(lessons)+1)
	problem := optimize.Problem{
		Func: func(weights []float64) (loss float64) {
			for i, l := range lessons {
				logit := float64(l.prior) + floats.Dot(weights, rows[i])
				loss += float64(l.weight) * (max(logit, 0) + math.Log1p(math.Exp(-math.Abs(logit))) - float64(l.target)*logit)
			}
			for i, weight := range weights {
				loss += ridge[i] * weight * weight / 2
			}
			return loss * scale
		},
		Grad: func(gradient, weights []float64) {
			floats.MulTo(gradient, ridge, weights)
			for i, l := range lessons {
				miss := model.Sigmoid(float64(l.prior)+floats.Dot(weights, rows[i])) - float64(l.target)
				floats.AddScaled(gradient, float64(l.weight)*miss, rows[i])
			}
			floats.Scale(scale, gradient)
		},
	}
	start := make([]float64, len(ridge))
	// An error says only that the search stalled, and the result is still its best point.
	result, _ := optimize.Minimize(problem, start, &optimize.Settings{MajorIterations: 150, GradientThreshold: 1e-6}, &optimize.LBFGS{})
	if result == nil {
		return start
	}
	return result.X
}
