// Package eval measures a model alone: authors' label tags never decide here.
package eval

import (
	"cmp"
	"math"
	"slices"
)

// Outcome is what a model made of one post.
type Outcome struct {
	Score     float64 // Unscored where no model read the post
	Flagged   bool    // the score reached the threshold
	Sarcastic bool    // by its label
}

// Unscored ranks a post below every post with a score.
const Unscored = -1

// Confusion counts posts by label and answer. Positive means sarcastic.
type Confusion struct {
	TruePositive  int `json:"true_positive"`
	FalsePositive int `json:"false_positive"`
	FalseNegative int `json:"false_negative"`
	TrueNegative  int `json:"true_negative"`
}

func (c *Confusion) add(o Outcome, times int) {
	switch {
	case o.Sarcastic && o.Flagged:
		c.TruePositive += times
	case o.Sarcastic:
		c.FalseNegative += times
	case o.Flagged:
		c.FalsePositive += times
	default:
		c.TrueNegative += times
	}
}

// ClassMetrics are one class's figures. A ratio of nothing is 0.
type ClassMetrics struct {
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	Support   int     `json:"support"`
}

func classMetrics(hits, falseAlarms, misses int) ClassMetrics {
	return ClassMetrics{ratio(hits, hits+falseAlarms), ratio(hits, hits+misses), ratio(2*hits, 2*hits+falseAlarms+misses), hits + misses}
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// Metrics compare a model's answers with labels.
type Metrics struct {
	AUC               *float64     `json:"auc"` // nil unless both classes are present
	Accuracy          float64      `json:"accuracy"`
	MacroPrecision    float64      `json:"macro_precision"`
	MacroRecall       float64      `json:"macro_recall"`
	MacroF1           float64      `json:"macro_f1"`
	WeightedPrecision float64      `json:"weighted_precision"`
	WeightedRecall    float64      `json:"weighted_recall"`
	WeightedF1        float64      `json:"weighted_f1"`
	Sarcastic         ClassMetrics `json:"sarcastic"`
	NotSarcastic      ClassMetrics `json:"not_sarcastic"`
	Confusion         Confusion    `json:"confusion"`
}

// metrics returns every figure but the AUC.
func (c Confusion) metrics() Metrics {
	yes := classMetrics(c.TruePositive, c.FalsePositive, c.FalseNegative)
	no := classMetrics(c.TrueNegative, c.FalseNegative, c.FalsePositive)
	total := yes.Support + no.Support
	share := ratio(yes.Support, total)
	return Metrics{
		Accuracy:          ratio(c.TruePositive+c.TrueNegative, total),
		MacroPrecision:    (yes.Precision + no.Precision) / 2,
		MacroRecall:       (yes.Recall + no.Recall) / 2,
		MacroF1:           (yes.F1 + no.F1) / 2,
		WeightedPrecision: share*yes.Precision + (1-share)*no.Precision,
		WeightedRecall:    share*yes.Recall + (1-share)*no.Recall,
		WeightedF1:        share*yes.F1 + (1-share)*no.F1,
		Sarcastic:         yes, NotSarcastic: no, Confusion: c,
	}
}

// Measure returns the metrics of outcomes.
func Measure(outcomes []Outcome) Metrics { return rank(outcomes).measure(nil) }

// ranking is outcomes with their order by falling score.
type ranking struct {
	outcomes []Outcome
	order    []int32
}

func rank(outcomes []Outcome) ranking {
	order := make([]int32, len(outcomes))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(outcomes[b].Score, outcomes[a].Score) })
	return ranking{outcomes, order}
}

// cut is what a threshold at score flags.
type cut struct {
	score             float64
	hits, falseAlarms int
}

// sweep visits each distinct score, from the highest down. times, if not nil,
// says how often each outcome counts.
func (r ranking) sweep(times []int, visit func(cut)) (confusion Confusion) {
	var at cut
	for position, i := range r.order {
		outcome, count := r.outcomes[i], 1
		if times != nil {
			count = times[i]
		}
		confusion.add(outcome, count)
		if at.score = outcome.Score; outcome.Sarcastic {
			at.hits += count
		} else {
			at.falseAlarms += count
		}
		if next := position + 1; next == len(r.order) || r.outcomes[r.order[next]].Score != at.score {
			visit(at)
		}
	}
	return confusion
}

func (r ranking) cuts() (cuts []cut) {
	r.sweep(nil, func(c cut) { cuts = append(cuts, c) })
	return cuts
}

func (r ranking) measure(times []int) Metrics {
	var area float64
	var last cut
	metrics := r.sweep(times, func(c cut) {
		area += float64(c.falseAlarms-last.falseAlarms) * float64(c.hits+last.hits) / 2
		last = c
	}).metrics()
	if last.hits > 0 && last.falseAlarms > 0 {
		metrics.AUC = new(area / float64(last.hits) / float64(last.falseAlarms))
	}
	return metrics
}

// Interval is a 95% confidence interval around a value.
type Interval struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Share returns part/whole with its Wilson interval.
func Share(part, whole int) Interval {
	const z = 1.959964
	p, n := ratio(part, whole), float64(max(whole, 1))
	centre := (p + z*z/(2*n)) / (1 + z*z/n)
	radius := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n)) / (1 + z*z/n)
	return Interval{p, min(max(centre-radius, 0), p), max(min(centre+radius, 1), p)}
}
