package main

import (
	"fmt"
	"strconv"

	"github.com/deadpan/deadpan/training"
	"github.com/deadpan/deadpan/training/eval"
	"github.com/deadpan/deadpan/training/recipe"
)

// trainResult is what train prints.
type trainResult struct {
	Recipe string `json:"recipe"`
	*writtenModel
	Search          *searchResult `json:"search,omitempty"`
	CrossValidation *foldsResult  `json:"cross_validation,omitempty"`
}

type writtenModel struct {
	modelDescription
	ThresholdFrom string       `json:"threshold_from"`
	Dev           eval.Summary `json:"dev"`
}

type searchResult struct {
	Metric string           `json:"metric"`
	Best   recipe.Values    `json:"best"`
	Trials []training.Trial `json:"trials"`
}

type foldsResult struct {
	Mean      map[string]float64 `json:"mean"`
	Deviation map[string]float64 `json:"deviation"`
	Folds     training.Folds     `json:"folds"`
}

func newFoldsResult(folds training.Folds) *foldsResult {
	result := &foldsResult{map[string]float64{}, map[string]float64{}, folds}
	for _, name := range eval.MetricNames {
		result.Mean[name], result.Deviation[name] = folds.Mean(name)
	}
	return result
}

func (r *trainResult) tables() (tables []eval.Table) {
	if r.Search != nil {
		tables = append(tables, r.Search.table())
	}
	if r.CrossValidation != nil {
		tables = append(tables, r.CrossValidation.table())
	}
	if r.writtenModel != nil {
		table := r.table()
		table.Rows = append(table.Rows,
			[]string{"threshold from", r.ThresholdFrom},
			[]string{"on dev", fmt.Sprintf("AUC %s and macro F1 %s over %d posts", r.Dev.FormatAUC(), eval.Figure(r.Dev.MacroF1), r.Dev.Posts)})
		tables = append(tables, table)
	}
	return tables
}

func (s *searchResult) table() eval.Table {
	table := eval.Table{Title: "Search", Header: []string{"Settings", s.Metric, ""}}
	for _, trial := range s.Trials {
		row := []string{formatSettings(trial.Settings.Strings()), eval.Figure(trial.Value), trial.Error}
		if trial.Best {
			row[2] = "best"
		} else if trial.Error != "" {
			row[1] = "-"
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func (f *foldsResult) table() eval.Table {
	table := eval.Table{Title: "Cross-validation", Header: append([]string{"Fold"}, eval.MetricNames...)}
	addRow := func(name string, value func(metric string) float64) {
		row := []string{name}
		for _, metric := range eval.MetricNames {
			row = append(row, eval.Figure(value(metric)))
		}
		table.Rows = append(table.Rows, row)
	}
	for i := range f.Folds {
		addRow(strconv.Itoa(i+1), f.Folds[i].Named)
	}
	addRow("mean", func(metric string) float64 { return f.Mean[metric] })
	addRow("deviation", func(metric string) float64 { return f.Deviation[metric] })
	return table
}
