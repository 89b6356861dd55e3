package training

import (
	"context"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/training/eval"
	"github.com/deadpan/deadpan/training/recipe"
)

// Goal is what a threshold should achieve. The zero Goal is the best macro F1.
type Goal struct {
	FlagRate  float64 // the one goal that needs no labels
	Precision float64
	BaseRate  float64 // share of sarcasm at which Precision is to hold; 0 for that of the posts
}

// Calibration is a model with a new threshold, and what that does to the posts
// from which it was set.
type Calibration struct {
	File              *modelfile.File `json:"-"`
	Threshold         float64         `json:"threshold"`
	PreviousThreshold float64         `json:"previous_threshold"`
	eval.Summary
	Precision *eval.Interval `json:"precision,omitempty"` // at Goal.BaseRate, if there is one
	Previous  eval.Summary   `json:"previous"`
}

// Calibrate returns a copy of file, whose weights are m, with the threshold
// that meets goal on examples.
func Calibrate(ctx context.Context, file *modelfile.File, m model.Model, examples []recipe.Example, goal Goal) (*Calibration, error) {
	labelled := goal.FlagRate == 0
	if labelled {
		if err := checkClasses("data", examples); err != nil {
			return nil, err
		}
	}
	outcomes, err := eval.ScoreExamples(ctx, m, examples)
	if err != nil {
		return nil, err
	}
	eval.Flag(outcomes, file.Threshold)
	result := &Calibration{PreviousThreshold: file.Threshold, Previous: eval.Summarise(outcomes, labelled)}

	changed := *file
	changed.FlagRate = 0
	switch {
	case goal.FlagRate > 0:
		cutAtFlagRate(&changed.Header, outcomes, goal.FlagRate)
	case goal.Precision > 0:
		if changed.Threshold, err = eval.ThresholdForPrecision(outcomes, goal.Precision, goal.BaseRate); err != nil {
			return nil, err
		}
	default:
		changed.Threshold = eval.ThresholdForMacroF1(outcomes)
	}
	eval.Flag(outcomes, changed.Threshold)
	result.Threshold, result.Summary = changed.Threshold, eval.Summarise(outcomes, labelled)
	if labelled {
		hits := result.Confusion.TruePositive
		result.Precision = new(eval.Share(hits, result.Flagged))
		if goal.BaseRate > 0 {
			falseAlarmRate := eval.Share(result.Confusion.FalsePositive, result.NotSarcastic.Support)
			*result.Precision = eval.Expect(goal.BaseRate, eval.Share(hits, result.Sarcastic.Support), falseAlarmRate).Precision
		}
	}
	result.File, err = sealed(&changed)
	return result, err
}
