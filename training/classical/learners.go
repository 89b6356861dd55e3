package classical

import (
	"context"
	"fmt"

	"github.com/deadpan/deadpan/internal/feature"
	"github.com/deadpan/deadpan/internal/model/knn"
	"github.com/deadpan/deadpan/training/recipe"
	"github.com/deadpan/deadpan/training/smo"
	"github.com/deadpan/deadpan/training/trees"
)

// calibrationRows is plenty for the two numbers that turn margins into probabilities.
const calibrationRows = 2000

func learnSVM(ctx context.Context, job *recipe.Job, data *Dataset) (feature.Classifier, error) {
	machine, err := smo.Train(ctx, data.Rows, data.Labels, smo.Options{
		C: job.Settings.Float("c"), Gamma: job.Settings.Float("gamma") * smo.ScaleGamma(data.Rows),
		Progress: func(percent int) { job.Progress("support vectors", percent, 100, "") },
	})
	if err != nil {
		return nil, err
	}
	job.Progress("support vectors", 100, 100, fmt.Sprintf("%d of %d rows", len(machine.Weights), len(data.Labels)))
	dev, labels, err := data.Vectorise(ctx, subsample(job.Dev, calibrationRows, job.Seed))
	if err != nil {
		return nil, err
	}
	return machine, smo.Calibrate(ctx, machine, dev, labels)
}

func learnKNN(_ context.Context, job *recipe.Job, data *Dataset) (feature.Classifier, error) {
	return knn.New(data.Rows, data.Labels, job.Settings.Int("k")), nil
}

func learnForest(ctx context.Context, job *recipe.Job, data *Dataset) (feature.Classifier, error) {
	bounds, count := limits(job, data), job.Settings.Int("trees")
	return trees.Forest{
		Trees: count, Depth: bounds.Depth, MinRows: bounds.MinRows, Seed: job.Seed,
		Progress: func(done int) { job.Progress("trees", done, count, "") },
	}.Train(ctx, data.Rows, data.Labels)
}

func booster(policy trees.Policy) func(context.Context, *recipe.Job, *Dataset) (feature.Classifier, error) {
	return func(ctx context.Context, job *recipe.Job, data *Dataset) (_ feature.Classifier, err error) {
		b := trees.Booster{
			Limits: limits(job, data), Policy: policy, Trees: job.Settings.Int("trees"),
			LearningRate: job.Settings.Float("learning-rate"), Patience: job.Settings.Int("patience"),
		}
		b.Progress = func(done int, loss float64) { job.Progress("trees", done, b.Trees, fmt.Sprintf("loss %.4f", loss)) }
		if b.Patience > 0 {
			if b.Dev, b.DevLabels, err = data.Vectorise(ctx, job.Dev); err != nil {
				return nil, err
			}
		}
		return b.Train(ctx, data.Rows, data.Labels)
	}
}

// limits reads those of a tree's limits that the recipe has.
func limits(job *recipe.Job, data *Dataset) (l trees.Limits) {
	l.Depth, _ = job.Settings["depth"].(int)
	l.Leaves, _ = job.Settings["leaves"].(int)
	l.L2, _ = job.Settings["l2"].(float64)
	l.MinHessian, _ = job.Settings["min-hessian"].(float64)
	l.MinRows, _ = job.Settings["min-rows"].(int)
	l.MinRows = max(min(l.MinRows, len(data.Labels)/10), 1)
	return l
}
