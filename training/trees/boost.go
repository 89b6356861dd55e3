package trees

import (
	"context"
	"math"
	"runtime"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/model/tree"
	"github.com/deadpan/deadpan/internal/vector"
	"github.com/deadpan/deadpan/training/recipe"
)

const (
	maxShards = 8
	// minHessian keeps rows that are already certain from giving a leaf no weight.
	minHessian = 1e-16
)

// Booster describes gradient boosting on the logistic loss.
type Booster struct {
	Limits

	Policy       Policy
	Trees        int
	LearningRate float64

	// With a Patience above zero, training stops after that many trees in which
	// the loss on Dev did not fall, and keeps the trees up to its lowest.
	Patience  int
	Dev       *vector.Matrix
	DevLabels []bool

	// Progress, if set, is called after each tree with the loss on the training rows.
	Progress func(done int, loss float64)
}

// Train grows the trees, each on what those before it left unexplained.
func (b Booster) Train(ctx context.Context, rows *vector.Matrix, labels []bool) (*tree.Ensemble, error) {
	t, err := newTable(ctx, rows, min(runtime.GOMAXPROCS(0), maxShards), b.MinRows)
	if err != nil {
		return nil, err
	}
	g := newGrower(t, b.Limits)
	ensemble := &tree.Ensemble{Bias: priorLogOdds(labels), LogOdds: true}
	sums, order := filled(len(labels), ensemble.Bias), make([]int32, len(labels))
	var stop *stopper
	if b.Patience > 0 {
		stop = &stopper{Booster: &b, predictor: tree.NewPredictor(rows.Shape), sums: filled(len(b.DevLabels), ensemble.Bias), lowest: math.Inf(1)}
	}
	firstLoss := logLoss(sums, labels)
	for done := 1; done <= b.Trees; done++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for row, sum := range sums {
			p := model.Sigmoid(sum)
			g.targets[row], order[row] = target{p, max(p*(1-p), minHessian)}, int32(row)
			if labels[row] {
				g.targets[row].gradient--
			}
		}
		root := g.newRoot(order)
		b.Policy(g, root)
		ensemble.Trees = append(ensemble.Trees, g.flatten(nil, root, b.LearningRate, sums))

		// Sound steps only lower the loss, so twice the first is no accident.
		loss := logLoss(sums, labels)
		if !(loss < 2*firstLoss) {
			return nil, recipe.Diverged(done, loss)
		}
		if b.Progress != nil {
			b.Progress(done, loss)
		}
		if stop != nil && stop.after(ensemble.Trees) || root.left == nil {
			break
		}
	}
	if stop != nil {
		ensemble.Trees = ensemble.Trees[:stop.bestTrees]
	}
	return ensemble, nil
}

type stopper struct {
	*Booster

	predictor tree.Predictor
	sums      []float64
	lowest    float64
	bestTrees int
}

// after takes in the newest of trees and reports whether to stop.
func (s *stopper) after(trees []tree.Tree) bool {
	for i := range s.sums {
		s.sums[i] += s.predictor.Sum(trees[len(trees)-1:], s.Dev.Row(i))
	}
	if loss := logLoss(s.sums, s.DevLabels); loss < s.lowest {
		s.lowest, s.bestTrees = loss, len(trees)
	}
	return len(trees)-s.bestTrees >= s.Patience
}

func filled(n int, value float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = value
	}
	return values
}

func priorLogOdds(labels []bool) float64 {
	positives := 0
	for _, label := range labels {
		if label {
			positives++
		}
	}
	return model.Logit(float64(positives) / float64(len(labels)))
}

func logLoss(logOdds []float64, labels []bool) (loss float64) {
	for i, x := range logOdds {
		if labels[i] {
			x = -x
		}
		loss += max(x, 0) + math.Log1p(math.Exp(-math.Abs(x)))
	}
	return loss / float64(len(labels))
}
