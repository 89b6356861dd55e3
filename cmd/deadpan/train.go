package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"golang.org/x/text/language"

	"github.com/deadpan/deadpan/internal/bundled"
	"github.com/deadpan/deadpan/internal/labeltag"
	"github.com/deadpan/deadpan/training"
	"github.com/deadpan/deadpan/training/corpus"
)

type trainFlags struct {
	data                      *dataFlags
	search                    *searchFlags
	teacher                   *teacherFlags
	tags                      func() (*labeltag.Set, error)
	dev, unlabelled, ordinary []string
	settings                  []string
	recipe, base, out         string
	plan                      training.Plan
}

func newTrainCommand() *cobra.Command {
	t := new(trainFlags)
	command := &cobra.Command{
		Use:   "train --recipe NAME --data FILE... --out MODEL",
		Short: "Train a model from labelled posts, or adapt one to them",
		Long: "Train a model from labelled posts, or adapt one to them with --base.\n\n" +
			"The threshold flags --flag-rate of the --ordinary posts. Without those it gives\n" +
			"the best macro F1 on the dev posts. 'deadpan models NAME' lists a recipe's settings.\n\nRecipes:\n" + recipeList(),
		Example: "  deadpan train --recipe cnn-ff --data train.jsonl --out cnn.model\n" +
			"  deadpan train --base bundled --data labelled.csv --out mine.model\n" +
			"  deadpan train --recipe svm --data train.jsonl --search grid --grid c=0.3,1,3 --folds 5 --out svm.model",
		RunE: t.run,
	}
	t.data, t.search, t.tags = addDataFlags(command, "`file` of labelled posts"), addSearchFlags(command), addTagFlags(command)
	t.teacher = addTeacherFlags(command)
	addJSONFlag(command)
	flags := command.Flags()
	flags.StringVar(&t.recipe, "recipe", "", "`name` of the system to train (default: that of --base, else \"default\")")
	flags.StringVar(&t.out, "out", "", "model `file` to write; may be left out with --folds or --search")
	flags.StringArrayVar(&t.dev, "dev", nil, "`file` of labelled posts for early stopping and the threshold (default: a part of --data)")
	flags.StringArrayVar(&t.unlabelled, "unlabelled", nil, "`file` of posts for word vectors and weak negatives")
	flags.StringArrayVar(&t.ordinary, "ordinary", nil, "`file` of ordinary posts from which to set the threshold")
	flags.Float64Var(&t.plan.FlagRate, "flag-rate", 0.05, "`share` of the --ordinary posts to flag")
	flags.StringArrayVar(&t.settings, "set", nil, "change a setting of the recipe, as `name=value`; may be repeated")
	flags.StringVar(&t.plan.Language, "lang", "", "`code` of the posts' language, which records will carry (default: that of --base, else told from the posts)")
	flags.Uint64Var(&t.plan.Seed, "seed", 1, "the same seed, data and settings give the same model")
	flags.StringVar(&t.plan.Checkpoint, "checkpoint", "", "`file` in which a network saves its state, and from which it resumes")
	flags.StringVar(&t.base, "base", "", "`model` to adapt: a file, \"bundled\", or one of "+strings.Join(bundled.Languages[:], ", "))
	return command
}

func recipeList() string {
	var list strings.Builder
	for _, r := range training.Recipes {
		fmt.Fprintf(&list, "  %-16s %s\n", r.Name, r.Summary)
	}
	return list.String()
}

func (t *trainFlags) run(command *cobra.Command, args []string) error {
	if err := errors.Join(t.data.take(args), t.checkFlags(command)); err != nil {
		return err
	}
	if err := t.chooseRecipe(); err != nil {
		return err
	}
	if err := t.search.prepare(&t.plan); err != nil {
		return usageErrorf("%w", err)
	}
	if err := t.checkOutputs(); err != nil {
		return err
	}
	if err := t.teacher.open(command, &t.plan, t.out); err != nil {
		return err
	}
	progress := newTrainingProgress(command)
	if err := t.load(progress.log); err != nil {
		return err
	}
	t.plan.Progress = progress.report
	result, err := t.train(command)
	progress.clear()
	if err != nil {
		return err
	}
	if err := printResult(command, result, result.tables()...); err != nil {
		return err
	}
	return t.data.leftOutError()
}

func (t *trainFlags) checkFlags(command *cobra.Command) error {
	if t.out == "" && t.search.kind == "" && len(t.search.axes) == 0 && t.search.folds == 0 {
		return usageErrorf("name the model file to write with --out")
	}
	if command.Flags().Changed("flag-rate") && len(t.ordinary) == 0 {
		return usageErrorf("--flag-rate needs --ordinary FILE, the posts of which that share is to be flagged")
	}
	if t.plan.Language != "" {
		tag, err := language.Parse(t.plan.Language)
		if err != nil {
			return usageErrorf("--lang takes a language code, such as en, ta or ml, not %q", t.plan.Language)
		}
		t.plan.Language = tag.String()
	}
	return checkShare("flag-rate", t.plan.FlagRate)
}

// chooseRecipe comes before the posts are read, so that a slip costs no wait.
func (t *trainFlags) chooseRecipe() (err error) {
	name := cmp.Or(t.recipe, "default")
	if t.base != "" {
		if err := t.openBase(cmp.Or(t.plan.Language, bundled.Languages[0])); err != nil {
			return err
		}
		if name = t.plan.Base.Recipe; t.recipe != "" && t.recipe != name {
			return usageErrorf("--base %s was made by recipe %s, not %s: leave --recipe out", t.base, name, t.recipe)
		}
	}
	if t.plan.Recipe, err = training.Find(name); err != nil {
		return usageErrorf("%w", err)
	}
	if t.base != "" && !t.plan.Recipe.Adapts {
		return usageErrorf("recipe %s cannot start from another model: train it afresh, without --base", name)
	}
	if t.plan.Settings, err = t.plan.Recipe.Parse(t.settings...); err != nil {
		return usageErrorf("%w", err)
	}
	return nil
}

func (t *trainFlags) openBase(lang string) (err error) {
	if t.plan.Base, _, err = loadModelFile(t.base, lang); err != nil {
		return fmt.Errorf("--base: %w", err)
	}
	return nil
}

func (t *trainFlags) checkOutputs() error {
	// A setting may name a file too, such as word vectors.
	inputs := slices.Concat(t.data.paths, t.dev, t.unlabelled, t.ordinary, []string{t.base}, slices.Collect(maps.Values(t.plan.Settings.Strings())))
	if t.plan.Checkpoint != "" {
		if filepath.Clean(t.plan.Checkpoint) == filepath.Clean(t.out) {
			return usageErrorf("--checkpoint and --out name the same file")
		}
		if err := checkOutput(t.plan.Checkpoint, inputs...); err != nil {
			return err
		}
	}
	if t.out == "" {
		return nil
	}
	return checkOutput(t.out, append(inputs, t.plan.Checkpoint)...)
}

func (t *trainFlags) load(log *zap.Logger) error {
	tags, err := t.tags()
	if err != nil {
		return err
	}
	plan := &t.plan
	if plan.Train, err = t.data.labelledExamples(tags, t.data.paths...); err != nil {
		return err
	}
	if plan.Dev, err = t.data.labelledExamples(tags, t.dev...); err != nil {
		return err
	}
	if plan.Ordinary, err = t.data.plainExamples(tags, t.ordinary...); err != nil {
		return err
	}
	if plan.Unlabelled, err = t.data.plainExamples(tags, t.unlabelled...); err != nil {
		return err
	}
	if plan.Language == "" && (t.base == "" || t.base == "bundled") {
		plan.Language = training.Language(plan.Train)
	}
	if t.base == "bundled" {
		if err := t.openBase(plan.Language); err != nil {
			return err
		}
	}
	if plan.Language == "" {
		plan.Language = plan.Base.Language
	}
	log.Info("read the posts", zap.Int("labelled", len(plan.Train)), zap.Int("sarcastic", corpus.CountSarcastic(plan.Train)),
		zap.Int("dev", len(plan.Dev)), zap.Int("unlabelled", len(plan.Unlabelled)), zap.Int("ordinary", len(plan.Ordinary)), zap.String("lang", plan.Language))
	if shared := len(plan.Dev) - len(corpus.Without(plan.Dev, plan.Train)); shared*100 > len(plan.Dev) {
		log.Warn("some dev posts are in the training data too, so the dev figures will flatter the model", zap.Int("posts", shared))
	}
	return nil
}

func (t *trainFlags) train(command *cobra.Command) (*trainResult, error) {
	if err := t.teacher.teach(command.Context(), &t.plan.Job); err != nil {
		return nil, err
	}
	result := &trainResult{Recipe: t.plan.Recipe.Name}
	plan, err := t.search.run(command.Context(), t.plan, result)
	if err != nil || t.out == "" {
		return result, err
	}
	trained, err := training.Train(command.Context(), plan)
	if err != nil {
		return nil, err
	}
	result.writtenModel = &writtenModel{describeModel(trained.File, t.out), trained.ThresholdFrom, trained.Dev}
	return result, trained.File.Write(t.out)
}
