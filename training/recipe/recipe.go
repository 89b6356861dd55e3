// Package recipe is the contract between the recipe table and the learners.
package recipe

import (
	"context"
	"fmt"
	"strconv"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// Recipe is one trainable system.
type Recipe struct {
	Name     string
	Summary  string // one line, for help and `deadpan models`
	Settings []Setting
	// Train is deterministic: the same Job gives the same model.
	Train func(ctx context.Context, job *Job) (model.Model, error)
	// Adapts says that Train accepts Job.Base.
	Adapts bool
	// Threshold, if above 0, is part of the system, as with a rule. Only a
	// wanted flag rate replaces it.
	Threshold float64
}

// Setting is a value that `train --set name=value` changes.
type Setting struct {
	Name string
	// Default is an int, float64, bool or string, and fixes the type.
	Default  any
	Help     string
	Choices  []string // the strings allowed; empty allows any
	Min, Max float64  // inclusive bounds of a number
	Grid     []string // what a search tries unless told otherwise
}

// Example is a labelled post, parsed and without its label tags.
type Example struct {
	Doc       *tokenize.Doc
	Sarcastic bool
	// Taught says that Teacher holds a larger model's log-odds of sarcasm.
	Taught  bool
	Teacher float32
	// Origin names the corpus that the post is from, where the input says.
	Origin string
}

// Job is all that a recipe trains from.
type Job struct {
	Train []Example // holds both classes
	// Dev is held out, for early stopping and calibration. It holds both
	// classes, and is a part of the user's data where none was given.
	Dev        []Example
	Unlabelled []Example // Sarcastic is false; may be empty
	Language   string
	Seed       uint64
	Settings   Values
	Checkpoint string          // a file to resume from and save to; may be empty
	Base       *modelfile.File // a model to adapt; may be nil
	// Progress is never nil. note is free text, such as the latest loss.
	Progress func(stage string, done, total int, note string)
}

// Values holds every setting of a recipe, checked and typed like its Default.
type Values map[string]any

// Int returns a whole-number setting.
func (v Values) Int(name string) int { return v[name].(int) }

// Float returns a real-number setting.
func (v Values) Float(name string) float64 { return v[name].(float64) }

// Bool returns a yes-or-no setting.
func (v Values) Bool(name string) bool { return v[name].(bool) }

// String returns a text setting.
func (v Values) String(name string) string { return v[name].(string) }

// Defaults returns the recipe's settings at their defaults.
func (r Recipe) Defaults() Values {
	values := Values{}
	for _, setting := range r.Settings {
		values[setting.Name] = setting.Default
	}
	return values
}

// Diverged is the error for a loss that is no longer a finite number.
func Diverged(step int, loss float64) error {
	return fmt.Errorf("the loss diverged (%s at step %d): lower the learning rate", strconv.FormatFloat(loss, 'g', 3, 64), step)
}
