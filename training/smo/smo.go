// Package smo trains a support vector machine by sequential minimal
// optimisation, choosing pairs by second-order gain (Fan, Chen and Lin 2005).
package smo

import (
	"context"
	"errors"
	"math"

	"github.com/deadpan/deadpan/internal/model/svm"
	"github.com/deadpan/deadpan/internal/vector"
)

const (
	tolerance = 1e-3
	// minCurvature stands in where two rows are the same point.
	minCurvature = 1e-12
	// stepsPerRow ends the slow tail that a large C brings. The result is
	// still a feasible machine, and close to the best.
	stepsPerRow = 200
	checkEvery  = 256
)

// Options are the machine's two settings.
type Options struct {
	C     float64
	Gamma float64
	// Progress, if set, hears how much of the way to the tolerance is behind.
	Progress func(percent int)
}

// ScaleGamma is one over the number of columns times the variance of all
// values, which scikit-learn calls "scale".
func ScaleGamma(rows *vector.Matrix) float64 {
	var sum, squares float64
	for i := range rows.Len() {
		row := rows.Row(i)
		squares += float64(row.SquaredNorm())
		for _, part := range [][]float32{row.Dense, row.Values} {
			for _, value := range part {
				sum += float64(value)
			}
		}
	}
	n := float64(rows.Len())
	if spread := squares/n - sum/n*sum/n/float64(rows.Columns()); spread > 1e-6 {
		return 1 / spread
	}
	return 1
}

// solver works on weights that carry their class's sign: a sarcastic row's lies
// in [0, C] and a sincere row's in [-C, 0], and together they sum to zero.
type solver struct {
	kernel   *cache
	weights  []float64
	upper    []float64 // each weight's bound; the lower is C less
	c        float64
	gradient []float64 // the class's sign less the margin without bias
	// riseBar and fallBar are zero for a weight that can move that way, and
	// otherwise infinite, which spares the loops an unpredictable branch.
	riseBar, fallBar []float64
}

// Train returns a machine whose log-odds are its margins.
func Train(ctx context.Context, rows *vector.Matrix, labels []bool, options Options) (*svm.Machine, error) {
	n, gamma := rows.Len(), float32(options.Gamma)
	s := &solver{
		kernel: newCache(vector.NewIndex(rows), gamma, cacheBytes), c: options.C,
		weights: make([]float64, n), upper: make([]float64, n), gradient: make([]float64, n),
		riseBar: make([]float64, n), fallBar: make([]float64, n),
	}
	for i, sarcastic := range labels {
		if s.gradient[i] = -1; sarcastic {
			s.gradient[i], s.upper[i] = 1, options.C
		}
		s.setWeight(i, 0)
	}
	bias, err := s.solve(ctx, options.Progress)
	if err != nil {
		return nil, err
	}
	machine := &svm.Machine{Gamma: gamma, Bias: bias, Slope: 1}
	var support []int
	for i, weight := range s.weights {
		if weight != 0 {
			support, machine.Weights = append(support, i), append(machine.Weights, float32(weight))
		}
	}
	if len(support) == 0 {
		return nil, errors.New("a support vector machine needs rows of both classes")
	}
	machine.Support = vector.NewIndex(rows.Select(support))
	return machine, nil
}

func (s *solver) setWeight(i int, weight float64) {
	s.riseBar[i], s.fallBar[i] = 0, 0
	switch snap := s.c * 1e-12; {
	case weight >= s.upper[i]-snap:
		weight, s.riseBar[i] = s.upper[i], math.Inf(1)
	case weight <= s.upper[i]-s.c+snap:
		weight, s.fallBar[i] = s.upper[i]-s.c, math.Inf(1)
	}
	s.weights[i] = weight
}

func (s *solver) solve(ctx context.Context, progress func(int)) (bias float64, err error) {
	none := make([]float32, len(s.weights))
	rising, highest, lowest := s.update(0, none, none)
	percent := 0
	for step := 0; highest-lowest > tolerance && step < stepsPerRow*len(s.weights); step++ {
		if step%checkEvery == 0 {
			if err := ctx.Err(); err != nil {
				return 0, err
			}
			if progress != nil {
				percent = max(percent, int(100*math.Log(2/(highest-lowest))/math.Log(2/tolerance)))
				progress(percent)
			}
		}
		risingRow := s.kernel.row(rising)
		falling := s.partner(highest, risingRow)
		move := min((highest-s.gradient[falling])/curvature(risingRow[falling]),
			s.upper[rising]-s.weights[rising], s.weights[falling]-(s.upper[falling]-s.c))
		s.setWeight(rising, s.weights[rising]+move)
		s.setWeight(falling, s.weights[falling]-move)
		rising, highest, lowest = s.update(move, risingRow, s.kernel.row(falling))
	}
	return (highest + lowest) / 2, nil
}

func curvature(similarity float32) float64 {
	if c := 2 - 2*float64(similarity); c > minCurvature {
		return c
	}
	return minCurvature
}

// partner finds the weight whose fall, with the chosen one's rise, gains most.
func (s *solver) partner(highest float64, risingRow []float32) (falling int) {
	bars, row := s.fallBar[:len(s.gradient)], risingRow[:len(s.gradient)]
	bestGain := 0.0
	for i, gradient := range s.gradient {
		gap := highest - gradient - bars[i]
		if signedSquare, c := gap*math.Abs(gap), curvature(row[i]); signedSquare > bestGain*c {
			falling, bestGain = i, signedSquare/c
		}
	}
	return falling
}

// update applies a move to the gradient. It returns the weight that most wants
// to rise, its gradient, and the lowest gradient of those that can fall.
func (s *solver) update(move float64, risingRow, fallingRow []float32) (rising int, highest, lowest float64) {
	gradients := s.gradient
	n := len(gradients)
	risingRow, fallingRow = risingRow[:n], fallingRow[:n]
	riseBar, fallBar := s.riseBar[:n], s.fallBar[:n]
	highest, lowest = math.Inf(-1), math.Inf(1)
	for i, gradient := range gradients {
		gradient -= move * float64(risingRow[i]-fallingRow[i])
		gradients[i] = gradient
		if gradient-riseBar[i] > highest {
			rising, highest = i, gradient
		}
		if gradient+fallBar[i] < lowest {
			lowest = gradient
		}
	}
	return rising, highest, lowest
}
