package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/training"
	"github.com/deadpan/deadpan/training/eval"
	"github.com/deadpan/deadpan/training/recipe"
)

// searchFlags are train's flags for cross-validation and for searching settings.
type searchFlags struct {
	kind, metric  string
	axes          []string
	trials, folds int
	candidates    []recipe.Values
}

func addSearchFlags(command *cobra.Command) *searchFlags {
	s, flags := new(searchFlags), command.Flags()
	flags.IntVar(&s.folds, "folds", 0, "cross-validate over this many folds")
	flags.StringVar(&s.kind, "search", "", "try settings and keep the best: `grid` or random")
	flags.StringArrayVar(&s.axes, "grid", nil, "values to try, as `name=a,b,c`, or name=low..high in a random search (default: the recipe's own)")
	flags.IntVar(&s.trials, "trials", 10, "how many combinations a random search tries")
	flags.StringVar(&s.metric, "metric", "auc", "the `metric` that a search raises: "+strings.Join(eval.MetricNames, ", "))
	return s
}

// prepare checks the flags and lists the candidates.
func (s *searchFlags) prepare(plan *training.Plan) error {
	if s.kind == "" && len(s.axes) > 0 {
		s.kind = "grid"
	}
	switch {
	case s.folds < 0 || s.folds == 1:
		return errors.New("--folds takes 2 or more")
	case s.trials < 1 || s.trials > training.MaxTrials:
		return fmt.Errorf("--trials takes a number from 1 to %d", training.MaxTrials)
	case s.kind == "":
		return nil
	case s.kind != "grid" && s.kind != "random":
		return fmt.Errorf("--search takes grid or random, not %q", s.kind)
	}
	space, err := training.NewSpace(plan.Recipe, s.axes, plan.Settings)
	if err != nil {
		return err
	}
	if s.kind == "random" {
		s.candidates = space.Random(s.trials, plan.Seed)
	} else if s.candidates, err = space.Grid(); err != nil {
		return err
	}
	return checkChoice("metric", s.metric, eval.MetricNames...)
}

// run does what the flags ask, and returns the plan with the best settings.
func (s *searchFlags) run(ctx context.Context, plan training.Plan, result *trainResult) (training.Plan, error) {
	if s.kind == "" {
		if s.folds == 0 {
			return plan, nil
		}
		folds, err := training.CrossValidate(ctx, plan, s.folds)
		if err == nil {
			result.CrossValidation = newFoldsResult(folds)
		}
		return plan, err
	}
	trials, best, err := training.Search(ctx, plan, s.candidates, s.folds, s.metric)
	if err != nil {
		return plan, err
	}
	result.Search = &searchResult{s.metric, best.Settings, trials}
	if s.folds > 0 {
		result.CrossValidation = newFoldsResult(best.Folds)
	}
	return plan.With(best.Settings), nil
}
