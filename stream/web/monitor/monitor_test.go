package monitor_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/web/monitor"
	"github.com/deadpan/deadpan/stream/web/webtest"
)

func serve(t *testing.T) (*monitor.Monitor, string) {
	m, mux := monitor.New("v1"), http.NewServeMux()
	m.Mount(mux)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return m, server.URL
}

func TestReadinessGivesItsReason(t *testing.T) {
	m, url := serve(t)
	assert.Equal(t, "not ready: starting\n", webtest.Get(t, url+"/readyz").Body)
	m.Watch(monitor.Worker{Ready: func() error { return errors.New("no broker") }})
	response := webtest.Get(t, url+"/readyz")
	assert.Equal(t, 503, response.Status)
	assert.Contains(t, response.Body, "no broker")
	assert.Equal(t, 200, webtest.Get(t, url+"/healthz").Status)
	m.Watch(monitor.Worker{})
	assert.Equal(t, 200, webtest.Get(t, url+"/readyz").Status)
}

func TestMetricsCountABatch(t *testing.T) {
	m, url := serve(t)
	pipeline := stream.NewPipeline(webtest.Detector(t, "old", false), stream.Options{})
	m.Watch(monitor.Worker{Lag: func() []monitor.Lag { return []monitor.Lag{{Topic: "tweets", Partition: 2, Records: 7}} }})
	m.CountBatches(pipeline, true).Observe(&stream.Batch{Outcomes: []stream.Outcome{
		{Label: detector.Sarcastic, Route: detector.Numeric, Lang: "en", Scored: true, Score: 1},
		{Label: detector.Sarcastic, Route: detector.Numeric, Lang: "en", Scored: true, Score: 0.75},
		{Label: detector.NotSarcastic, Route: detector.General, Lang: "en", Scored: true, Score: 0},
		{Label: detector.Unscored, Route: detector.General, Lang: "\xff any word"},
		{Kind: stream.Rejected}, {Kind: stream.Skipped},
	}}, 3*time.Millisecond)
	pipeline.SetDetector(webtest.Detector(t, "new", false))

	metrics := webtest.Get(t, url+"/metrics").Body
	for _, line := range []string{
		`deadpan_outcomes_total{outcome="labelled"} 4`, `deadpan_outcomes_total{outcome="deleted"} 0`, `deadpan_dead_letters_total 1`,
		`deadpan_results_total{label="sarcastic",lang="en",route="numeric"} 2`,
		`deadpan_results_total{label="sarcastic",lang="en",route="general"} 0`,
		`deadpan_results_total{label="unscored",lang="none",route="general"} 1`,
		`deadpan_score_bucket{le="0.7"} 1`, `deadpan_score_bucket{le="0.75"} 2`, `deadpan_score_bucket{le="1"} 3`, `deadpan_score_sum 1.75`,
		`deadpan_batch_duration_seconds_bucket{le="0.005"} 1`, `deadpan_lag_records{partition="2",topic="tweets"} 7`,
		`deadpan_ready 1`, `deadpan_build_info{version="v1"} 1`,
	} {
		assert.Contains(t, metrics, "\n"+line+"\n")
	}
	assert.Contains(t, metrics, `deadpan_model_info{lang="en",model="new@`)
	assert.NotContains(t, metrics, "old@")
}
