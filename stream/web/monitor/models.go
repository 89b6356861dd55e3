package monitor

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/deadpan/deadpan/stream"
)

// modelCollector reports whichever models are in use at the scrape.
type modelCollector struct{ pipeline *stream.Pipeline }

// Describe sends nothing, since the labels change with the model.
func (modelCollector) Describe(chan<- *prometheus.Desc) {}

func (c modelCollector) Collect(out chan<- prometheus.Metric) {
	seen := map[string]bool{}
	for _, model := range c.pipeline.Detector().Models() {
		if seen[model.Name] { // two files with the same content
			continue
		}
		seen[model.Name] = true
		labels := prometheus.Labels{"model": model.Name, "lang": model.Lang}
		out <- gauge("deadpan_model_info", "Always 1; the labels name a model in use.", 1, labels)
		out <- gauge("deadpan_model_threshold", "Score from which the model says sarcastic.", model.Threshold, labels)
		if model.FlagRate > 0 {
			out <- gauge("deadpan_model_usual_flag_ratio", "Share of ordinary posts that the model flags.", model.FlagRate, labels)
		}
	}
}

// CountReloads returns a function that counts an attempt to load a new model
// for role, by whether it failed. Call it once.
func (m *Monitor) CountReloads(roles ...string) func(role string, err error) {
	reloads := promauto.With(m.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "deadpan_model_reloads_total", Help: "Attempts to load a new model. After a failure the old one stays.",
	}, []string{"role", "result"})
	for _, role := range roles {
		reloads.WithLabelValues(role, "ok")
		reloads.WithLabelValues(role, "failed")
	}
	return func(role string, err error) {
		result := "ok"
		if err != nil {
			result = "failed"
		}
		reloads.WithLabelValues(role, result).Inc()
	}
}
