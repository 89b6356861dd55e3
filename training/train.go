package training

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/training/corpus"
	"github.com/deadpan/deadpan/training/eval"
	"github.com/deadpan/deadpan/training/recipe"
)

// Plan says what to train, and from what.
type Plan struct {
	Recipe recipe.Recipe
	// Job is handed to the recipe once its gaps are filled: Dev may be empty,
	// Progress nil, and Settings need hold only what differs from the defaults.
	recipe.Job
	// Ordinary posts, if any, set the threshold so that FlagRate of them is flagged.
	Ordinary []recipe.Example
	FlagRate float64
}

// Trained is a finished model.
type Trained struct {
	File  *modelfile.File
	Model model.Model // loaded from File, as a worker would
	// ThresholdFrom is "ordinary", "recipe", "base" or "dev".
	ThresholdFrom string
	Dev           eval.Summary
}

// Train runs the recipe and sets the model's threshold.
func Train(ctx context.Context, plan Plan) (*Trained, error) {
	job, err := plan.complete()
	if err != nil {
		return nil, err
	}
	header := plan.header(job)
	handed := *job // a recipe may change its copy
	learned, err := plan.Recipe.Train(ctx, &handed)
	if err != nil {
		return nil, fmt.Errorf("recipe %s: %w", plan.Recipe.Name, err)
	}
	trained := new(Trained)
	if trained.File, err = model.Pack(learned, header); err != nil {
		return nil, err
	}
	if trained.Model, err = model.Load(trained.File); err != nil {
		return nil, fmt.Errorf("recipe %s made a model that does not load: %w", plan.Recipe.Name, err)
	}
	job.Progress("setting the threshold", 0, 1, "")
	if err := trained.setThreshold(ctx, &plan, job.Dev); err != nil {
		return nil, err
	}
	job.Progress("setting the threshold", 1, 1, "")
	trained.File, err = sealed(trained.File)
	return trained, err
}

// sealed returns file as it will be read back, with its checksum and so its name.
func sealed(file *modelfile.File) (*modelfile.File, error) {
	data, err := file.Bytes()
	if err != nil {
		return nil, err
	}
	return modelfile.Parse(data)
}

// Measure scores labelled examples at the model's threshold.
func (t *Trained) Measure(ctx context.Context, examples []recipe.Example) (eval.Metrics, error) {
	outcomes, err := eval.ScoreExamples(ctx, t.Model, examples)
	if err != nil {
		return eval.Metrics{}, err
	}
	eval.Flag(outcomes, t.File.Threshold)
	return eval.Measure(outcomes), nil
}

// complete checks the plan and returns the job that the recipe is promised.
func (p *Plan) complete() (*recipe.Job, error) {
	job := p.Job
	if job.Base != nil && !p.Recipe.Adapts {
		return nil, fmt.Errorf("recipe %s cannot start from another model", p.Recipe.Name)
	}
	if job.Progress == nil {
		job.Progress = func(string, int, int, string) {}
	}
	job.Settings = p.Recipe.Defaults()
	if _, ok := job.Settings[baseRateSetting].(float64); ok && job.Base != nil && job.Base.BaseRate > 0 {
		job.Settings[baseRateSetting] = job.Base.BaseRate
	}
	maps.Copy(job.Settings, p.Settings)

	if err := checkClasses("training data", job.Train); err != nil {
		return nil, err
	}
	if len(job.Dev) == 0 {
		deck := corpus.Shuffle(job.Train, job.Seed)
		if deck.Rarest() < 2 {
			return nil, errors.New("the training data needs at least two different texts of each class, as some are held out")
		}
		job.Train, job.Dev = deck.Split(heldOutShare(len(job.Train)))
	} else if err := checkClasses("dev data", job.Dev); err != nil {
		return nil, err
	}
	// Recipes take unlabelled posts for negatives, which would teach them the
	// posts that judge them, or contradict a label.
	job.Unlabelled = corpus.Without(job.Unlabelled, job.Train, job.Dev, p.Ordinary)
	return &job, nil
}

// heldOutShare is a tenth, but up to a fifth where that is under 500 posts,
// and never over 20,000 posts.
func heldOutShare(posts int) float64 {
	n := float64(posts)
	return min(max(0.1, 500/n), 0.2, 20_000/n)
}

func checkClasses(what string, examples []recipe.Example) error {
	switch corpus.CountSarcastic(examples) {
	case len(examples):
		if len(examples) == 0 {
			return fmt.Errorf("the %s is empty: it holds no labelled post with text", what)
		}
		return fmt.Errorf("the %s has only one class: all %d posts are sarcastic", what, len(examples))
	case 0:
		return fmt.Errorf("the %s has only one class: none of its %d posts is sarcastic", what, len(examples))
	}
	return nil
}

// baseRateSetting is how a recipe says which share of sarcasm its scores assume.
const baseRateSetting = "base-rate"

func (p *Plan) header(job *recipe.Job) modelfile.Header {
	baseRate, _ := job.Settings[baseRateSetting].(float64)
	settings := job.Settings.Strings()
	if job.Base != nil { // its shape is the base's, whatever the defaults are
		maps.Copy(settings, job.Base.Settings)
		maps.Copy(settings, p.Settings.Strings())
	}
	return modelfile.Header{
		Recipe: p.Recipe.Name, Language: job.Language, Seed: job.Seed, BaseRate: baseRate,
		Settings: settings, Examples: len(job.Train),
	}
}

// enoughToMoveThreshold is the held-out posts of each class that it takes to
// replace a base model's threshold. The best cut of a few dozen posts is mostly
// noise, and posts picked for labelling are not typical of their feed.
const enoughToMoveThreshold = 200

func (t *Trained) setThreshold(ctx context.Context, plan *Plan, dev []recipe.Example) error {
	outcomes, err := eval.ScoreExamples(ctx, t.Model, dev)
	if err != nil {
		return err
	}
	t.File.Threshold, t.ThresholdFrom = eval.ThresholdForMacroF1(outcomes), "dev"
	switch sarcastic := corpus.CountSarcastic(dev); {
	case len(plan.Ordinary) > 0:
		ordinary, err := eval.ScoreExamples(ctx, t.Model, plan.Ordinary)
		if err != nil {
			return err
		}
		t.ThresholdFrom = "ordinary"
		cutAtFlagRate(&t.File.Header, ordinary, plan.FlagRate)
	case plan.Recipe.Threshold > 0:
		t.File.Threshold, t.ThresholdFrom = plan.Recipe.Threshold, "recipe"
	case plan.Base != nil && min(sarcastic, len(dev)-sarcastic) < enoughToMoveThreshold:
		t.File.Threshold, t.ThresholdFrom = plan.Base.Threshold, "base"
	}
	eval.Flag(outcomes, t.File.Threshold)
	t.Dev = eval.Summarise(outcomes, true)
	return nil
}

func cutAtFlagRate(header *modelfile.Header, ordinary []eval.Outcome, rate float64) {
	header.Threshold = eval.ThresholdForFlagRate(ordinary, rate)
	flagged := float64(eval.Flag(ordinary, header.Threshold)) / float64(len(ordinary))
	header.FlagRate = math.Round(flagged*1e4) / 1e4
}
