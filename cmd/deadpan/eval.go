package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/internal/safefile"
	"github.com/deadpan/deadpan/training/eval"
)

type evalFlags struct {
	data            *dataFlags
	model           *modelFlags
	ordinary        []string
	against, report string
	options         eval.Options
}

func newEvalCommand() *cobra.Command {
	e := new(evalFlags)
	command := &cobra.Command{
		Use:   "eval --data FILE...",
		Short: "Measure a model on labelled posts, or compare two",
		Long: "Measure the model alone: label tags are hidden from it and decide nothing, and a sarcastic\n" +
			"post that it leaves unscored is a miss. For posts without labels, report the share flagged.",
		Example: "  deadpan eval --data test.jsonl --report report.html\n" +
			"  deadpan eval --data test.jsonl --base-rate 0.01,0.05,0.2\n" +
			"  deadpan eval --data test.csv --model mine.model --against bundled",
		RunE: e.run,
	}
	e.data, e.model = addDataFlags(command, "`file` of posts to measure on"), addModelFlags(command)
	addJSONFlag(command)
	flags := command.Flags()
	flags.StringVar(&e.report, "report", "", "also write a page with plots and the worst errors to this HTML `file`")
	flags.Float64SliceVar(&e.options.BaseRates, "base-rate", nil, "show the precision to expect where these `shares` of posts are sarcastic")
	flags.StringArrayVar(&e.ordinary, "ordinary", nil, "`file` of ordinary posts, whose share flagged is the rate of false alarms for --base-rate")
	flags.StringVar(&e.against, "against", "", "`model` to compare with: a file, \"bundled\" or a bundled language; exit status 3 on a regression")
	flags.StringSliceVar(&e.options.Gated, "gate", []string{"auc", "macro_f1"}, "`metrics` in which a sure fall is a regression: "+strings.Join(eval.MetricNames, ", "))
	flags.Float64Var(&e.options.Tolerance, "tolerance", 0, "`fall` in a gated metric that is still no regression")
	return command
}

func (e *evalFlags) check() (err error) {
	for _, rate := range e.options.BaseRates {
		err = errors.Join(err, checkShare("base-rate", rate))
	}
	for _, metric := range e.options.Gated {
		err = errors.Join(err, checkChoice("gate", metric, eval.MetricNames...))
	}
	if e.options.Tolerance != 0 {
		err = errors.Join(err, checkShare("tolerance", e.options.Tolerance))
	}
	if err != nil || e.report == "" {
		return err
	}
	return checkOutput(e.report, slices.Concat(e.data.paths, e.ordinary, e.model.files(), []string{e.against})...)
}

func (m *modelFlags) files() []string { return []string{m.Model, m.NumericModel, m.GeneralModel} }

func (e *evalFlags) run(command *cobra.Command, args []string) error {
	if err := e.data.take(args); err != nil {
		return err
	}
	if err := e.check(); err != nil {
		return err
	}
	d, err := e.model.load()
	if err != nil {
		return err
	}
	if e.against != "" {
		if e.options.Against, err = e.loadAgainst(); err != nil {
			return err
		}
	}
	if len(e.ordinary) > 0 {
		e.options.Ordinary = e.data.plain(e.ordinary...)
	}
	report, err := eval.Evaluate(command.Context(), d, e.data.labelled(e.data.paths...), e.options)
	if err != nil {
		return err
	}
	if err := printResult(command, report, report.Tables()...); err != nil {
		return err
	}
	if e.report != "" {
		page, err := report.HTML(strings.Join(e.data.paths, ", "))
		if err != nil {
			return err
		}
		if err := safefile.Write(e.report, page); err != nil {
			return err
		}
	}
	e.data.gaps = report.Gaps
	if report.Against != nil && len(report.Against.Regressions) > 0 {
		err = partialErrorf("regression: worse than %s in %s", e.against, strings.Join(report.Against.Regressions, " and "))
	}
	return errors.Join(err, e.data.leftOutError())
}

// loadAgainst loads the other model with its own threshold.
func (e *evalFlags) loadAgainst() (*detector.Detector, error) {
	options := detector.Options{Lang: e.model.Lang, SarcasticTags: e.model.SarcasticTags, SincereTags: e.model.SincereTags}
	if lang, isBundled := bundledLanguage(e.against); !isBundled {
		options.Model = e.against
	} else if lang != "" {
		options.Lang = lang
	}
	return loadDetector(options)
}
