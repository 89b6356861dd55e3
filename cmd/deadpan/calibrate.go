package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/deadpan/deadpan/internal/labeltag"
	"github.com/deadpan/deadpan/training"
	"github.com/deadpan/deadpan/training/eval"
)

type calibrateFlags struct {
	data             *dataFlags
	tags             func() (*labeltag.Set, error)
	model, lang, out string
	goal             training.Goal
}

func newCalibrateCommand() *cobra.Command {
	c := new(calibrateFlags)
	command := &cobra.Command{
		Use:   "calibrate --data FILE... [--flag-rate R | --precision P] [--out MODEL]",
		Short: "Set a model's threshold for a wanted flag rate or precision",
		Long: "Find the threshold that flags a share of the posts, which need no labels, or that reaches a\n" +
			"precision on labelled posts. With neither, find the one with the best macro F1.\n" +
			"--out writes a copy of the model with that threshold. Use posts that the model was not trained on.",
		Example: "  deadpan calibrate --data feed.jsonl --flag-rate 0.02 --out strict.model\n" +
			"  deadpan calibrate --model mine.model --data held-out.csv --precision 0.8 --out precise.model",
		RunE: c.run,
	}
	c.data, c.tags = addDataFlags(command, "`file` of posts"), addTagFlags(command)
	addJSONFlag(command)
	flags := command.Flags()
	flags.StringVar(&c.model, "model", "bundled", "model `file`, or the bundled model")
	flags.StringVar(&c.lang, "lang", "", "`language` of the bundled model: en, ta or ml (default: told from the posts)")
	flags.StringVar(&c.out, "out", "", "model `file` to write (default: only print the threshold)")
	flags.Float64Var(&c.goal.FlagRate, "flag-rate", 0, "`share` of the posts to flag")
	flags.Float64Var(&c.goal.Precision, "precision", 0, "`share` of the flagged posts that should be sarcastic")
	flags.Float64Var(&c.goal.BaseRate, "base-rate", 0, "`share` of sarcasm at which --precision is to hold (default: that of the posts)")
	command.MarkFlagsMutuallyExclusive("flag-rate", "precision")
	command.MarkFlagsMutuallyExclusive("flag-rate", "base-rate")
	return command
}

func (c *calibrateFlags) check(command *cobra.Command) (err error) {
	for _, name := range []string{"flag-rate", "precision", "base-rate"} {
		if value, _ := command.Flags().GetFloat64(name); command.Flags().Changed(name) {
			err = errors.Join(err, checkShare(name, value))
		}
	}
	if err != nil || c.out == "" {
		return err
	}
	return checkOutput(c.out, append([]string{c.model}, c.data.paths...)...)
}

func (c *calibrateFlags) run(command *cobra.Command, args []string) error {
	if err := c.data.take(args); err != nil {
		return err
	}
	if err := c.check(command); err != nil {
		return err
	}
	tags, err := c.tags()
	if err != nil {
		return err
	}
	read := c.data.labelledExamples
	if c.goal.FlagRate > 0 {
		read = c.data.plainExamples
	}
	examples, err := read(tags, c.data.paths...)
	if err != nil {
		return err
	}
	if c.lang == "" {
		c.lang = training.Language(examples)
	}
	file, weights, err := loadModelFile(c.model, strings.ToLower(c.lang))
	if err != nil {
		return err
	}
	calibration, err := training.Calibrate(command.Context(), file, weights, examples, c.goal)
	if err != nil {
		return err
	}
	const fewFlagged = 30
	if calibration.Flagged < fewFlagged {
		newLogger(command).Warn("the threshold rests on few flagged posts, and may do otherwise on new ones", zap.Int("flagged", calibration.Flagged))
	}
	result := calibrateResult{Model: file.Name(), Calibration: calibration}
	if c.out != "" {
		if err := calibration.File.Write(c.out); err != nil {
			return err
		}
		result.Model, result.File = calibration.File.Name(), c.out
	}
	if err := printResult(command, result, result.table()); err != nil {
		return err
	}
	return c.data.leftOutError()
}

type calibrateResult struct {
	Model string `json:"model"`
	File  string `json:"file,omitempty"`
	*training.Calibration
}

func (r calibrateResult) table() eval.Table {
	before, after := r.Previous, r.Summary
	table := eval.Table{Title: fmt.Sprintf("%s on %d posts", r.Model, r.Posts), Header: []string{"", "Before", "After"}, Rows: [][]string{
		{"threshold", strconv.FormatFloat(r.PreviousThreshold, 'f', -1, 64), strconv.FormatFloat(r.Threshold, 'f', -1, 64)},
		{"flagged", eval.Percent(before.FlagRate), eval.Percent(after.FlagRate)},
	}}
	if r.Metrics != nil {
		for _, metric := range []string{"precision", "recall", "macro_f1"} {
			table.Rows = append(table.Rows, []string{metric, eval.Figure(before.Named(metric)), eval.Figure(after.Named(metric))})
		}
		table.Rows = append(table.Rows, []string{"precision to expect", "", r.Precision.String()})
	}
	if r.File != "" {
		table.Rows = append(table.Rows, []string{"written to", "", r.File})
	}
	return table
}
