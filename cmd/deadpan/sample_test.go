package main

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (b *bench) sheet(args ...string) [][]string {
	got := deadpan(b.T, "", append([]string{"sample"}, args...)...)
	require.Zero(b, got.status, got.stderr)
	rows, err := csv.NewReader(strings.NewReader(got.stdout)).ReadAll()
	require.NoError(b, err)
	require.Equal(b, []string{"id", "label", "text", "score", "why", "place"}, rows[0])
	return rows[1:]
}

func TestSampleMixesKindsAndRepeatsNoText(t *testing.T) {
	b := newBench(t)
	args := []string{"--model", b.model("m"), "-n", "40", "--data", b.test, b.test}
	rows, kinds, texts := b.sheet(args...), map[string]int{}, map[string]bool{}
	for _, row := range rows {
		kinds[row[4]]++
		texts[row[2]] = true
	}
	assert.Equal(t, map[string]int{"uncertain": 20, "flagged": 10, "random": 10}, kinds)
	assert.Len(t, texts, 40)
	assert.Equal(t, rows, b.sheet(args...))
	assert.NotEqual(t, rows, b.sheet(append(args, "--seed", "2")...))
	assert.Len(t, b.sheet(append(args, "--exclude", b.write("done.jsonl", toyRows(200, 290)))...), 10)
}

func TestALabelledSheetIsReadBackAndKept(t *testing.T) {
	b := newBench(t)
	model, out := b.model("m"), b.path("sheet.csv")
	feed := b.write("feed.jsonl", toyRows(200, 240)+`{"id":"1800000000000000001","text":"=1+1 \"so\", fine\n&amp;lt; 🙄"}`)
	args := []string{"sample", "--model", model, feed, "--out", out}
	require.Zero(t, deadpan(t, "", args...).status)
	require.Zero(t, deadpan(t, "", args...).status, "a sheet without labels may be replaced")
	assert.Contains(t, b.read(out), `'1800000000000000001,,"'=1+1`)

	b.write("sheet.csv", strings.NewReplacer(",,love", ",yes,love", ",,adore", ",1,adore", ",,so", ",TRUE,so", ",,", ",0,").Replace(b.read(out)))
	report := b.exits(0, "eval", "--model", model, out)
	assert.Equal(t, []any{41.0, 20.0}, []any{report["posts"], report.at("sarcastic", "support")})
	b.exits(0, trainForest("--data", out, "--out", b.path("again"))...)
	b.fails(1, "found no post to pick", "sample", "--model", model, feed, "--exclude", out)
	b.fails(1, "already holds labels", args...)
}
