package training

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/stat"

	"github.com/deadpan/deadpan/training/corpus"
	"github.com/deadpan/deadpan/training/eval"
)

// Folds are the results of a cross-validation.
type Folds []eval.Metrics

// Mean returns a metric's mean over the folds, and its standard deviation.
func (f Folds) Mean(metric string) (mean, deviation float64) {
	values := make([]float64, len(f))
	for i := range f {
		values[i] = f[i].Named(metric)
	}
	if len(values) == 1 {
		return values[0], 0
	}
	return stat.MeanStdDev(values, nil)
}

// CrossValidate trains once for each fold of plan.Train and measures on that
// fold, which has no part in early stopping or in the threshold.
func CrossValidate(ctx context.Context, plan Plan, folds int) (Folds, error) {
	if err := checkClasses("training data", plan.Train); err != nil {
		return nil, err
	}
	deck := corpus.Shuffle(plan.Train, plan.Seed)
	if deck.Rarest() < folds {
		return nil, fmt.Errorf("%d folds need as many different texts of each class, and the smaller class has %d", folds, deck.Rarest())
	}
	results := make(Folds, folds)
	for fold := range results {
		name := fmt.Sprintf("fold %d of %d", fold+1, folds)
		part := plan.trial(name)
		rest, held := deck.Fold(fold, folds)
		part.Train, part.Unlabelled = rest, corpus.Without(plan.Unlabelled, held)
		trained, err := Train(ctx, part)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if results[fold], err = trained.Measure(ctx, held); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// trial returns the plan for a model that is measured and then dropped.
func (p Plan) trial(name string) Plan {
	p.Checkpoint = ""
	if progress := p.Progress; progress != nil {
		p.Progress = func(stage string, done, total int, note string) { progress(name+": "+stage, done, total, note) }
	}
	return p
}
