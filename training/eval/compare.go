package eval

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Difference compares two models on one metric.
type Difference struct {
	Metric     string   `json:"metric"`
	Model      Interval `json:"model"`
	Against    Interval `json:"against"`
	Difference Interval `json:"difference"` // model minus against
}

// MetricNames are the names that Metrics.Named takes. Precision, recall and F1
// are those of the sarcastic class.
var MetricNames = []string{"auc", "macro_f1", "weighted_f1", "f1", "precision", "recall"}

// Named returns one of MetricNames. Without an AUC, that one is chance.
func (m *Metrics) Named(name string) float64 {
	auc := 0.5
	if m.AUC != nil {
		auc = *m.AUC
	}
	values := [...]float64{auc, m.MacroF1, m.WeightedF1, m.Sarcastic.F1, m.Sarcastic.Precision, m.Sarcastic.Recall}
	return values[slices.Index(MetricNames, name)]
}

const resamples = 1000

// Compare takes two models' outcomes for the same posts, and returns one
// Difference for each of MetricNames. The intervals come from a seeded
// bootstrap that gives both models the same draw, class by class.
func Compare(ctx context.Context, outcomes, against []Outcome) ([]Difference, error) {
	classes := map[bool][]int{}
	for i, outcome := range outcomes {
		classes[outcome.Sarcastic] = append(classes[outcome.Sarcastic], i)
	}
	first, second := rank(outcomes), rank(against)
	random := rand.New(rand.NewPCG(1, 1))
	times := make([]int, len(outcomes))
	draws := make([][2]Metrics, resamples)
	for i := range draws {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		clear(times)
		for _, members := range [][]int{classes[false], classes[true]} {
			for range members {
				times[members[random.IntN(len(members))]]++
			}
		}
		draws[i] = [2]Metrics{first.measure(times), second.measure(times)}
	}

	observed := [2]Metrics{first.measure(nil), second.measure(nil)}
	interval := func(of func(*[2]Metrics) float64) Interval {
		values := make([]float64, len(draws))
		for i := range draws {
			values[i] = of(&draws[i])
		}
		slices.Sort(values)
		return Interval{of(&observed), stat.Quantile(0.025, stat.Empirical, values, nil), stat.Quantile(0.975, stat.Empirical, values, nil)}
	}
	differences := make([]Difference, len(MetricNames))
	for i, name := range MetricNames {
		differences[i] = Difference{
			Metric:     name,
			Model:      interval(func(m *[2]Metrics) float64 { return m[0].Named(name) }),
			Against:    interval(func(m *[2]Metrics) float64 { return m[1].Named(name) }),
			Difference: interval(func(m *[2]Metrics) float64 { return m[0].Named(name) - m[1].Named(name) }),
		}
	}
	return differences, nil
}

// Comparison is the verdict on a model beside another.
type Comparison struct {
	Models      []Model      `json:"models"` // those it was held against
	Differences []Difference `json:"metrics"`
	// Regressions are the gated metrics that are surely worse by more than the tolerance.
	Regressions []string `json:"regressions"`
}

// Regressions returns those of the gated metrics whose whole interval lies
// below -tolerance.
func Regressions(differences []Difference, gated []string, tolerance float64) []string {
	worse := []string{}
	for _, d := range differences {
		if slices.Contains(gated, d.Metric) && d.Difference.High < -tolerance {
			worse = append(worse, d.Metric)
		}
	}
	return worse
}
