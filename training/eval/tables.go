package eval

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// Table is results laid out for people: on a terminal, in a page or in the docs.
type Table struct {
	Title  string     `json:"title"`
	Header []string   `json:"header"`
	Rows   [][]string `json:"rows"`
}

// Figure formats a metric.
func Figure(value float64) string { return strconv.FormatFloat(value, 'f', 3, 64) }

// Percent formats a share.
func Percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// FormatAUC gives a dash where there is no AUC.
func (m *Metrics) FormatAUC() string {
	if m.AUC == nil {
		return "-"
	}
	return Figure(*m.AUC)
}

func (i Interval) String() string { return fmt.Sprintf("%.3f (%.3f to %.3f)", i.Value, i.Low, i.High) }

type namedSummary struct {
	name string
	Summary
}

func named(prefix string, groups map[string]Summary) (summaries []namedSummary) {
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		summaries = append(summaries, namedSummary{prefix + name, groups[name]})
	}
	return summaries
}

// Tables lays the report out.
func (r *Report) Tables() []Table {
	routes := append([]namedSummary{{"all", r.Summary}}, named("route ", r.Routes)...)
	tables := []Table{r.overview(slices.Concat(routes, named("language ", r.Languages), named("source ", r.Sources)))}
	if r.Metrics != nil {
		tables = append(tables, classTable(routes))
	}
	if len(r.BaseRates) > 0 {
		table := Table{Title: "Where sarcasm is rarer or commoner", Header: []string{"Base rate", "Precision (95% interval)", "Recall", "False alarms", "Flagged"}}
		for _, e := range r.BaseRates {
			table.Rows = append(table.Rows, []string{Percent(e.BaseRate), e.Precision.String(), Figure(e.Recall), Percent(e.FalseAlarmRate), Percent(e.FlagRate)})
		}
		tables = append(tables, table)
	}
	if r.Against != nil {
		tables = append(tables, r.Against.table())
	}
	return tables
}

func (r *Report) overview(groups []namedSummary) Table {
	table := Table{Title: "Results", Header: []string{"Posts", "Count", "Unscored", "Flagged"}}
	if r.Metrics != nil {
		table.Header = append(table.Header, "AUC", "Accuracy", "Macro F1", "Weighted F1")
	}
	if r.Ordinary != nil {
		groups = append(groups, namedSummary{"ordinary", *r.Ordinary})
	}
	for _, g := range groups {
		row := make([]string, 0, len(table.Header))
		row = append(row, g.name, strconv.Itoa(g.Posts), strconv.Itoa(g.Unscored), Percent(g.FlagRate))
		if g.Metrics != nil {
			row = append(row, g.FormatAUC(), Figure(g.Accuracy), Figure(g.MacroF1), Figure(g.WeightedF1))
		}
		table.Rows = append(table.Rows, row[:len(table.Header)])
	}
	return table
}

func classTable(groups []namedSummary) Table {
	table := Table{Title: "By label", Header: []string{"Posts", "Label", "Precision", "Recall", "F1", "Flagged", "Not flagged"}}
	for _, g := range groups {
		add := func(label string, m ClassMetrics, flagged int) {
			table.Rows = append(table.Rows, []string{g.name, label, Figure(m.Precision), Figure(m.Recall), Figure(m.F1), strconv.Itoa(flagged), strconv.Itoa(m.Support - flagged)})
		}
		add("sarcastic", g.Sarcastic, g.Confusion.TruePositive)
		add("not sarcastic", g.NotSarcastic, g.Confusion.FalsePositive)
	}
	return table
}

func (c *Comparison) table() Table {
	table := Table{
		Title:  "Against " + c.Models[0].Name + ", with 95% intervals",
		Header: []string{"Metric", "This model", "The other", "Difference", "Verdict"},
	}
	for _, d := range c.Differences {
		verdict := "no clear change"
		switch {
		case slices.Contains(c.Regressions, d.Metric):
			verdict = "regression"
		case d.Difference.High < 0:
			verdict = "worse"
		case d.Difference.Low > 0:
			verdict = "better"
		}
		table.Rows = append(table.Rows, []string{d.Metric, d.Model.String(), d.Against.String(), d.Difference.String(), verdict})
	}
	return table
}
