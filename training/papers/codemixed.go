package papers

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/deadpan/deadpan/training/corpus"
	"github.com/deadpan/deadpan/training/eval"
)

// codeMixedSystems are the paper's runs, with what it reports for Tamil. It
// gives one set of figures for each system.
var codeMixedSystems = []struct{ recipe, setting, accuracy, macroF1, precisionRecall string }{
	{"lstm-stack", "prepad=true", "0.73", "0.69", "0.75 / 0.65"},
	{recipe: "lstm-stack", setting: "prepad=false"},
	{"gru-stack", "smote=true", "0.64", "0.34", "0.58 / 0.45"},
	{recipe: "gru-stack", setting: "smote=false"},
	{"boost-depthwise", "smote=true", "0.59", "", "0.61 / 0.50"},
	{recipe: "boost-depthwise", setting: "smote=false"},
	{"boost-leafwise", "smote=true", "0.59", "", "0.60 / 0.52"},
	{recipe: "boost-leafwise", setting: "smote=false"},
	{"boost-symmetric", "smote=true", "0.59", "", ""},
	{recipe: "boost-symmetric", setting: "smote=false"},
}

// CodeMixed regenerates the tables of the paper on sarcasm in Tamil-English
// comments (FIRE 2024). language is "tamil" or "malayalam".
func (s *Study) CodeMixed(ctx context.Context, language string) ([]eval.Table, error) {
	const validationShare = 0.2
	all, held := s.read(language+"/train", true), s.read(language+"/dev", true)
	if s.err != nil {
		return nil, s.err
	}
	rest, validation := corpus.Shuffle(atMost(corpus.Without(all, held), s.Rows), s.Seed).Split(validationShare)
	train, dev, test := newDataset(rest), newDataset(validation), newDataset(held)

	figures := eval.Table{
		Title: fmt.Sprintf("Systems on %s, macro averages. Trained on %s, validated on %d, tested on %s",
			strings.ToUpper(language[:1])+language[1:], train.describe(), len(validation), test.describe()),
		Header: []string{"System", "Accuracy, paper", "Here", "P / R, paper", "Here", "F1, paper", "Here", "F1, tuned threshold", "AUC"},
	}
	confusion := eval.Table{Title: "Confusion matrices", Header: []string{"System", "Found", "Missed", "False alarms", "Left alone"}}
	add := func(name string, found *result, paper ...string) {
		figures.Rows = append(figures.Rows, slices.Concat(
			[]string{name, paper[0]}, found.cells(accuracy), paper[1:2], found.cells(macroPrecisionRecall),
			paper[2:], found.cells(macroF1, tunedMacroF1, auc)))
		if found != nil {
			c := found.Plain.Confusion
			confusion.Rows = append(confusion.Rows, []string{name, strconv.Itoa(c.TruePositive), strconv.Itoa(c.FalseNegative), strconv.Itoa(c.FalsePositive), strconv.Itoa(c.TrueNegative)})
		}
	}
	for _, system := range codeMixedSystems {
		paper := []string{system.accuracy, system.precisionRecall, system.macroF1}
		if language != "tamil" {
			clear(paper)
		}
		found := s.run(ctx, experiment{recipe: system.recipe, settings: []string{system.setting}, train: train, dev: dev, tests: []*dataset{test}})
		add(system.recipe+" "+system.setting, found[0], paper...)
	}
	add(`always "not sarcastic"`, neverSarcastic(test), "", "", "")
	return []eval.Table{figures, confusion}, s.err
}

func neverSarcastic(test *dataset) *result {
	outcomes := make([]eval.Outcome, len(test.examples))
	for i, example := range test.examples {
		outcomes[i].Sarcastic = example.Sarcastic
	}
	metrics := eval.Measure(outcomes)
	return &result{metrics, metrics}
}

func accuracy(r *result) string     { return twoPlaces(r.Plain.Accuracy) }
func macroF1(r *result) string      { return eval.Figure(r.Plain.MacroF1) }
func tunedMacroF1(r *result) string { return eval.Figure(r.Tuned.MacroF1) }

func macroPrecisionRecall(r *result) string {
	return twoPlaces(r.Plain.MacroPrecision, r.Plain.MacroRecall)
}
