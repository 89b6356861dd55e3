package training

import (
	"context"
	"fmt"
	"maps"

	"github.com/deadpan/deadpan/training/recipe"
)

// Trial is one candidate's result in a search.
type Trial struct {
	Settings recipe.Values `json:"settings"`
	Value    float64       `json:"value"`
	Error    string        `json:"error,omitempty"`
	Best     bool          `json:"best,omitempty"`
	Folds    Folds         `json:"-"`
}

// Search measures each candidate by metric: on the dev data or, with two folds
// or more, by cross-validation. A candidate that fails, as by diverging, is
// noted and passed over.
func Search(ctx context.Context, plan Plan, candidates []recipe.Values, folds int, metric string) (trials []Trial, best *Trial, err error) {
	if _, err := plan.complete(); err != nil {
		return nil, nil, err
	}
	trials = make([]Trial, len(candidates))
	for i, candidate := range candidates {
		trial := &trials[i]
		trial.Settings = candidate
		trial.Folds, err = validate(ctx, plan.trial(fmt.Sprintf("trial %d of %d", i+1, len(trials))).With(candidate), folds)
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		if err != nil {
			trial.Error = err.Error()
			continue
		}
		if trial.Value, _ = trial.Folds.Mean(metric); best == nil || trial.Value > best.Value {
			best = trial
		}
	}
	if best == nil {
		return nil, nil, fmt.Errorf("every trial failed; the last: %w", err)
	}
	best.Best = true
	return trials, best, nil
}

// With returns the plan with some settings replaced.
func (p Plan) With(settings recipe.Values) Plan {
	merged := recipe.Values{}
	maps.Copy(merged, p.Settings)
	maps.Copy(merged, settings)
	p.Settings = merged
	return p
}

func validate(ctx context.Context, plan Plan, folds int) (Folds, error) {
	if folds > 1 {
		return CrossValidate(ctx, plan, folds)
	}
	trained, err := Train(ctx, plan)
	if err != nil {
		return nil, err
	}
	return Folds{*trained.Dev.Metrics}, nil
}
