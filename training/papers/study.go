// Package papers regenerates the tables of the two papers whose systems
// deadpan implements, beside the figures that they report.
package papers

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/deadpan/deadpan/training"
	"github.com/deadpan/deadpan/training/eval"
	"github.com/deadpan/deadpan/training/recipe"
)

// Study is one run over a paper's experiments.
type Study struct {
	// Read returns a data set by its name, such as "en/train".
	Read func(name string, labelled bool) ([]recipe.Example, error)
	// Work is a folder for results, word vectors and checkpoints. A study takes
	// up whatever an earlier one with the same Version left there.
	Work, Version string
	Seed          uint64
	// Rows and VectorPosts, if above 0, limit each training set and the text
	// behind the word vectors.
	Rows, VectorPosts int
	// Settings, as name=value, go to every recipe that has the name.
	Settings []string
	// Only, if not empty, names the recipes to run.
	Only     []string
	Progress func(stage string, done, total int, note string)

	vectorText *dataset
	err        error // the first failure; later experiments are not begun
}

// Check finds a setting or recipe that does not exist.
func (s *Study) Check() error {
	for _, name := range s.Only {
		if _, err := training.Find(name); err != nil {
			return err
		}
	}
	for _, assignment := range s.Settings {
		var refusal error
		taken := false
		for _, r := range training.Recipes {
			if _, err := r.Parse(assignment); err == nil {
				taken = true
			} else if _, _, unknown := r.Cut(assignment); unknown == nil {
				refusal = err
			}
		}
		if !taken && refusal != nil {
			return refusal
		} else if !taken {
			return fmt.Errorf("no recipe has the setting %q", assignment)
		}
	}
	return nil
}

// experiment is one system, trained once.
type experiment struct {
	recipe   string
	settings []string
	vectors  bool // it gets the study's word vectors, at its own dim
	train    *dataset
	dev      *dataset // nil for a part of train
	tests    []*dataset
}

// paperThreshold is the decision of every system in both papers.
const paperThreshold = 0.5

// result is an experiment's figures on one test set.
type result struct {
	Plain eval.Metrics `json:"plain"` // at paperThreshold
	Tuned eval.Metrics `json:"tuned"` // at the threshold that train sets
}

// run returns a result for each test set. They are nil if the recipe is not
// wanted, or once s.err is set.
func (s *Study) run(ctx context.Context, e experiment) []*result {
	results := make([]*result, len(e.tests))
	if s.err != nil || len(s.Only) > 0 && !slices.Contains(s.Only, e.recipe) {
		return results
	}
	name := strings.Join(append([]string{e.recipe}, e.settings...), " ")
	if err := s.obtain(ctx, e, name, results); err != nil {
		s.err = fmt.Errorf("%s: %w", name, err)
	}
	return results
}

func (s *Study) obtain(ctx context.Context, e experiment, name string, results []*result) error {
	plan, err := s.plan(e, name)
	if err != nil {
		return err
	}
	inputs := []any{plan.Settings.Strings(), e.train, e.dev, e.tests}
	if e.vectors {
		inputs = append(inputs, s.vectorText)
	}
	path := s.workFile(e.recipe, inputs...)
	if readResults(path+".json", results) {
		s.Progress(name, 1, 1, "done before")
		return nil
	}
	if e.vectors && plan.Settings.String("vectors") == "" {
		if plan.Settings["vectors"], err = s.wordVectors(ctx, plan.Settings.Int("dim")); err != nil {
			return err
		}
	}
	plan.Checkpoint = path + ".checkpoint"
	trained, err := training.Train(ctx, plan)
	if err != nil {
		return err
	}
	for i, test := range e.tests {
		plan.Progress("testing", i, len(e.tests), "")
		outcomes, err := eval.ScoreExamples(ctx, trained.Model, test.examples)
		if err != nil {
			return err
		}
		at := func(threshold float64) eval.Metrics {
			eval.Flag(outcomes, threshold)
			return eval.Measure(outcomes)
		}
		results[i] = &result{at(paperThreshold), at(trained.File.Threshold)}
	}
	if err := writeResults(path+".json", results); err != nil {
		return err
	}
	_ = os.Remove(plan.Checkpoint) // only networks make one
	return nil
}

func (s *Study) plan(e experiment, name string) (plan training.Plan, err error) {
	if plan.Recipe, err = training.Find(e.recipe); err != nil {
		return plan, err
	}
	var assignments []string
	for _, assignment := range s.Settings {
		if _, _, err := plan.Recipe.Cut(assignment); err == nil {
			assignments = append(assignments, assignment)
		}
	}
	// What an experiment is about outranks the study's settings.
	changed, err := plan.Recipe.Parse(append(assignments, e.settings...)...)
	if err != nil {
		return plan, err
	}
	plan.Job = recipe.Job{Train: e.train.examples, Seed: s.Seed, Settings: plan.Recipe.Defaults()}
	maps.Copy(plan.Settings, changed)
	if e.dev != nil {
		plan.Dev = e.dev.examples
	}
	plan.Progress = func(stage string, done, total int, note string) { s.Progress(name+": "+stage, done, total, note) }
	return plan, nil
}

// cells formats some of a result's figures, or dashes where it was not run.
func (r *result) cells(figures ...func(*result) string) (cells []string) {
	for _, figure := range figures {
		if r == nil {
			cells = append(cells, "-")
		} else {
			cells = append(cells, figure(r))
		}
	}
	return cells
}

func auc(r *result) string { return r.Plain.FormatAUC() }

func metric(name string) func(*result) string {
	return func(r *result) string { return twoPlaces(r.Plain.Named(name)) }
}

// twoPlaces formats figures as the papers do.
func twoPlaces(values ...float64) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = fmt.Sprintf("%.2f", value)
	}
	return strings.Join(texts, " / ")
}
