package main

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (w *workshop) sheet(args ...string) [][]string {
	got := deadpan(w.T, "", append([]string{"sample"}, args...)...)
	require.Zero(w, got.status, got.stderr)
	rows, err := csv.NewReader(strings.NewReader(got.stdout)).ReadAll()
	require.NoError(w, err)
	require.Equal(w, []string{"id", "label", "text", "score", "why", "place"}, rows[0])
	return rows[1:]
}

func TestSampleMixesKindsAndRepeatsNoText(t *testing.T) {
	w := newWorkshop(t)
	args := []string{"--model", w.model("m"), "-n", "40", "--data", w.test, w.test}
	rows, kinds, texts := w.sheet(args...), map[string]int{}, map[string]bool{}
	for _, row := range rows {
		kinds[row[4]]++
		texts[row[2]] = true
	}
	assert.Equal(t, map[string]int{"uncertain": 20, "flagged": 10, "random": 10}, kinds)
	assert.Len(t, texts, 40)
	assert.Equal(t, rows, w.sheet(args...))
	assert.NotEqual(t, rows, w.sheet(append(args, "--seed", "2")...))
	assert.Len(t, w.sheet(append(args, "--exclude", w.write("done.jsonl", toyRows(200, 290)))...), 10)
}

func TestALabelledSheetIsReadBackAndKept(t *testing.T) {
	w := newWorkshop(t)
	model, out := w.model("m"), w.path("sheet.csv")
	feed := w.write("feed.jsonl", toyRows(200, 240)+`{"id":"1800000000000000001","text":"=1+1 \"so\", fine\n&amp;lt; 🙄"}`)
	args := []string{"sample", "--model", model, feed, "--out", out}
	require.Zero(t, deadpan(t, "", args...).status)
	require.Zero(t, deadpan(t, "", args...).status, "a sheet without labels may be replaced")
	assert.Contains(t, w.read(out), `'1800000000000000001,,"'=1+1`)

	w.write("sheet.csv", strings.NewReplacer(",,love", ",yes,love", ",,adore", ",1,adore", ",,so", ",TRUE,so", ",,", ",0,").Replace(w.read(out)))
	report := w.exits(0, "eval", "--model", model, out)
	assert.Equal(t, []any{41.0, 20.0}, []any{report["posts"], report.at("sarcastic", "support")})
	w.exits(0, trainForest("--data", out, "--out", w.path("again"))...)
	w.fails(1, "found no post to pick", "sample", "--model", model, feed, "--exclude", out)
	w.fails(1, "already holds labels", args...)
}
