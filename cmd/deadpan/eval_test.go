package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEvalCountsUnscoredPostsAsMisses(t *testing.T) {
	b := newBench(t)
	data := b.write("data.jsonl", toyRows(200, 260)+`{"text":" ","label":1}`)
	report := b.exits(0, "eval", "--model", b.model("m"), "--data", data, "--threshold", "0", "--base-rate", "0.2")
	assert.Equal(t, map[string]any{"true_positive": 30.0, "false_positive": 30.0, "false_negative": 1.0, "true_negative": 0.0}, report["confusion"])
	assert.Equal(t, []any{1.0, 20.0, 41.0}, []any{report["unscored"], report.at("routes", "numeric", "posts"), report.at("routes", "general", "posts")})
	assert.InDelta(t, 6/(6+0.8*31), report.at("base_rates", 0, "precision", "value"), 1e-9)
}

func TestEvalWithoutLabelsGivesTheShareFlagged(t *testing.T) {
	b := newBench(t)
	model, feed := b.model("m"), b.write("feed.jsonl", strings.ReplaceAll(toyRows(200, 300), `"label"`, `"other"`))
	report := b.exits(0, "eval", "--model", model, feed, "--report", b.path("r.html"))
	assert.InDelta(t, 0.5, report["flag_rate"], 0.05)
	assert.NotContains(t, report, "auc")
	b.fails(1, "needs labelled posts", "eval", "--model", model, feed, "--against", model)
	b.fails(1, "empty", "eval", "--model", model, b.write("empty.jsonl", ""))
}

func TestEvalExitsThreeOnARegression(t *testing.T) {
	b := newBench(t)
	good, poor := b.model("good"), b.model("poor", "--set", "features=value")
	assert.Equal(t, []any{"auc", "macro_f1"}, b.exits(3, "eval", b.test, "--model", poor, "--against", good).at("against", "regressions"))
	b.exits(0, "eval", b.test, "--model", good, "--against", poor)
	b.exits(0, "eval", b.test, "--model", good, "--against", good)
}

func TestTheReportIsSelfContainedAndKeepsPostsAsText(t *testing.T) {
	b := newBench(t)
	data := b.write("data.jsonl", toyRows(200, 260)+`{"text":"love the queue &lt;script&gt;alert(1)</script>","label":0}`)
	model := b.model("m")
	b.exits(0, "eval", data, "--model", model, "--report", b.path("r.html"))
	page := b.read(b.path("r.html"))
	assert.Equal(t, 3, strings.Count(page, "<svg"))
	assert.Contains(t, page, "love the queue &lt;script&gt;alert(1)&lt;/script&gt;")
	assert.NotRegexp(t, `<script|src=|href="[^d]`, page)
	b.fails(2, "overwritten", "eval", data, "--model", model, "--report", model)
}

func TestCalibrateChangesOnlyTheThreshold(t *testing.T) {
	b := newBench(t)
	for _, model := range []string{b.model("m", "--set", "features=unigrams+value", "--set", "min-rows=15"), "en"} {
		set := b.exits(0, "calibrate", "--model", model, "--data", b.test, "--flag-rate", "0.3", "--out", b.path("copy"))
		report := b.exits(0, "eval", "--model", b.path("copy"), b.test, "--against", model, "--gate", "auc")
		assert.Equal(t, set["flag_rate"], report["flag_rate"])
		assert.LessOrEqual(t, report["flag_rate"], 0.3)
		assert.Equal(t, set["threshold"], report.at("models", 0, "threshold"))
		assert.Zero(t, report.at("against", "metrics", 0, "difference", "high"))
	}
	b.exits(0, "calibrate", "--model", b.path("m"), b.test, "--precision", "0.9", "--out", b.path("copy"))
	assert.GreaterOrEqual(t, b.exits(0, "eval", "--model", b.path("copy"), b.test).at("sarcastic", "precision"), 0.9)
	b.fails(2, "overwritten", "calibrate", "--model", b.path("m"), b.test, "--out", b.path("m"))
	b.fails(2, "between 0 and 1", "calibrate", b.test, "--flag-rate", "5")
}
