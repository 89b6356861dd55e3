package monitor

import (
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/stream"
)

var outcomeNames = [len(stream.Counts{})]string{
	stream.Labelled: "labelled", stream.Deleted: "deleted", stream.Skipped: "skipped", stream.Rejected: "rejected",
}

// noLanguage stands for the language of unscored posts, which is the payload's
// own word and so could make any number of series.
const noLanguage = "none"

// Batches counts finished batches. It is safe for concurrent use.
type Batches struct {
	outcomes    [len(outcomeNames)]prometheus.Counter
	deadLetters prometheus.Counter
	results     *prometheus.CounterVec
	latency     prometheus.Histogram
	scores      *scoreHistogram
}

// CountBatches adds the metrics of a pipeline and its models. With
// deadLetters, rejected input also counts as dead letters.
func (m *Monitor) CountBatches(pipeline *stream.Pipeline, deadLetters bool) *Batches {
	register := promauto.With(m.Registry)
	b := &Batches{
		results: register.NewCounterVec(prometheus.CounterOpts{
			Name: "deadpan_results_total", Help: "Result records, by label, route and the language of the model.",
		}, []string{"label", "route", "lang"}),
		latency: register.NewHistogram(prometheus.HistogramOpts{
			Name: "deadpan_batch_duration_seconds", Help: "Time from reading a batch until its results were acknowledged.",
			Buckets: []float64{0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30},
		}),
		scores: newScoreHistogram(),
	}
	outcomes := register.NewCounterVec(prometheus.CounterOpts{
		Name: "deadpan_outcomes_total", Help: "Items of input, by what became of them.",
	}, []string{"outcome"})
	for kind, name := range outcomeNames {
		b.outcomes[kind] = outcomes.WithLabelValues(name)
	}
	if deadLetters {
		b.deadLetters = register.NewCounter(prometheus.CounterOpts{
			Name: "deadpan_dead_letters_total", Help: "Records written to the dead-letter topic.",
		})
	}
	// A series that starts at zero lets rate() see its first increase.
	for _, route := range []detector.Route{detector.General, detector.Numeric} {
		b.counter(series{detector.Unscored, route, noLanguage})
		for _, model := range pipeline.Detector().Models() {
			b.counter(series{detector.Sarcastic, route, model.Lang})
			b.counter(series{detector.NotSarcastic, route, model.Lang})
		}
	}
	m.Registry.MustRegister(b.scores, modelCollector{pipeline})
	return b
}

type series struct {
	label detector.Label
	route detector.Route
	lang  string
}

func (b *Batches) counter(s series) prometheus.Counter {
	return b.results.WithLabelValues(string(s.label), string(s.route), s.lang)
}

// Observe counts a batch. It totals first, so that a post costs no atomic operation.
func (b *Batches) Observe(batch *stream.Batch, took time.Duration) {
	var (
		counts stream.Counts
		scores scoreCounts
		seen   = make([]series, 0, 16)
		totals = make([]int, 0, 16)
	)
	counts.Add(batch)
	for i := range batch.Outcomes {
		o := &batch.Outcomes[i]
		if o.Kind != stream.Labelled {
			continue
		}
		key := series{o.Label, o.Route, noLanguage}
		if o.Scored {
			key.lang = o.Lang
			scores.add(o.Score)
		}
		if at := slices.Index(seen, key); at >= 0 {
			totals[at]++
		} else {
			seen, totals = append(seen, key), append(totals, 1)
		}
	}
	for i, key := range seen {
		b.counter(key).Add(float64(totals[i]))
	}
	for kind, count := range counts {
		b.outcomes[kind].Add(float64(count))
	}
	if b.deadLetters != nil {
		b.deadLetters.Add(float64(counts[stream.Rejected]))
	}
	b.scores.merge(&scores)
	b.latency.Observe(took.Seconds())
}
