package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEvalCountsUnscoredPostsAsMisses(t *testing.T) {
	w := newWorkshop(t)
	data := w.write("data.jsonl", toyRows(200, 260)+`{"text":" ","label":1}`)
	report := w.exits(0, "eval", "--model", w.model("m"), "--data", data, "--threshold", "0", "--base-rate", "0.2")
	assert.Equal(t, map[string]any{"true_positive": 30.0, "false_positive": 30.0, "false_negative": 1.0, "true_negative": 0.0}, report["confusion"])
	assert.Equal(t, []any{1.0, 20.0, 41.0}, []any{report["unscored"], report.at("routes", "numeric", "posts"), report.at("routes", "general", "posts")})
	assert.InDelta(t, 6/(6+0.8*31), report.at("base_rates", 0, "precision", "value"), 1e-9)
}

func TestEvalWithoutLabelsGivesTheShareFlagged(t *testing.T) {
	w := newWorkshop(t)
	model, feed := w.model("m"), w.write("feed.jsonl", strings.ReplaceAll(toyRows(200, 300), `"label"`, `"other"`))
	report := w.exits(0, "eval", "--model", model, feed, "--report", w.path("r.html"))
	assert.InDelta(t, 0.5, report["flag_rate"], 0.05)
	assert.NotContains(t, report, "auc")
	w.fails(1, "needs labelled posts", "eval", "--model", model, feed, "--against", model)
	w.fails(1, "empty", "eval", "--model", model, w.write("empty.jsonl", ""))
}

func TestEvalExitsThreeOnARegression(t *testing.T) {
	w := newWorkshop(t)
	good, poor := w.model("good"), w.model("poor", "--set", "features=value")
	assert.Equal(t, []any{"auc", "macro_f1"}, w.exits(3, "eval", w.test, "--model", poor, "--against", good).at("against", "regressions"))
	w.exits(0, "eval", w.test, "--model", good, "--against", poor)
	w.exits(0, "eval", w.test, "--model", good, "--against", good)
}

func TestTheReportIsSelfContainedAndKeepsPostsAsText(t *testing.T) {
	w := newWorkshop(t)
	data := w.write("data.jsonl", toyRows(200, 260)+`{"text":"love the queue &lt;script&gt;alert(1)</script>","label":0}`)
	model := w.model("m")
	w.exits(0, "eval", data, "--model", model, "--report", w.path("r.html"))
	page := w.read(w.path("r.html"))
	assert.Equal(t, 3, strings.Count(page, "<svg"))
	assert.Contains(t, page, "love the queue &lt;script&gt;alert(1)&lt;/script&gt;")
	assert.NotRegexp(t, `<script|src=|href="[^d]`, page)
	w.fails(2, "overwritten", "eval", data, "--model", model, "--report", model)
}

func TestCalibrateChangesOnlyTheThreshold(t *testing.T) {
	w := newWorkshop(t)
	for _, model := range []string{w.model("m", "--set", "features=unigrams+value", "--set", "min-rows=15"), "en"} {
		set := w.exits(0, "calibrate", "--model", model, "--data", w.test, "--flag-rate", "0.3", "--out", w.path("copy"))
		report := w.exits(0, "eval", "--model", w.path("copy"), w.test, "--against", model, "--gate", "auc")
		assert.Equal(t, set["flag_rate"], report["flag_rate"])
		assert.LessOrEqual(t, report["flag_rate"], 0.3)
		assert.Equal(t, set["threshold"], report.at("models", 0, "threshold"))
		assert.Zero(t, report.at("against", "metrics", 0, "difference", "high"))
	}
	w.exits(0, "calibrate", "--model", w.path("m"), w.test, "--precision", "0.9", "--out", w.path("copy"))
	assert.GreaterOrEqual(t, w.exits(0, "eval", "--model", w.path("copy"), w.test).at("sarcastic", "precision"), 0.9)
	w.fails(2, "overwritten", "calibrate", "--model", w.path("m"), w.test, "--out", w.path("m"))
	w.fails(2, "between 0 and 1", "calibrate", w.test, "--flag-rate", "5")
}
