package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// toyText is sarcastic by its wording for even n. Each n gives another text.
func toyText(n int) string {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	oneOf := func(words ...string) string { return words[random.IntN(len(words))] }
	opening := oneOf("the", "our", "that") + " " + oneOf("walk", "soup", "film") + " was calm"
	if n%2 == 0 {
		opening = oneOf("love", "adore", "so glad of") + " the " + oneOf("delay", "queue", "outage")
	}
	if n%3 == 0 {
		opening += fmt.Sprintf(" for %d hours", 2+random.IntN(7))
	}
	return fmt.Sprintf("%s at gate%d", opening, n)
}

// bench is a folder with labelled toy posts in train.jsonl and test.jsonl.
type bench struct {
	*testing.T
	folder      string
	train, test string
}

func newBench(t *testing.T) *bench {
	b := &bench{T: t, folder: t.TempDir()}
	b.train, b.test = b.write("train.jsonl", toyRows(0, 200)), b.write("test.jsonl", toyRows(200, 300))
	return b
}

func toyRows(from, to int) string {
	var rows strings.Builder
	for n := from; n < to; n++ {
		fmt.Fprintf(&rows, "{\"id\":\"%d\",\"text\":%q,\"label\":%d}\n", n, toyText(n), 1-n%2)
	}
	return rows.String()
}

func (b *bench) path(name string) string { return filepath.Join(b.folder, name) }

func (b *bench) write(name, contents string) string {
	require.NoError(b, os.MkdirAll(filepath.Dir(b.path(name)), 0o777))
	require.NoError(b, os.WriteFile(b.path(name), []byte(contents), 0o666))
	return b.path(name)
}

func (b *bench) read(path string) string {
	data, err := os.ReadFile(path)
	require.NoError(b, err)
	return string(data)
}

// result is a command's line of JSON.
type result map[string]any

// at follows keys and indexes.
func (r result) at(path ...any) (value any) {
	value = map[string]any(r)
	for _, step := range path {
		if key, ok := step.(string); ok {
			value = value.(map[string]any)[key]
		} else {
			value = value.([]any)[step.(int)]
		}
	}
	return value
}

func (b *bench) exits(status int, args ...string) (printed result) {
	b.Helper()
	got := deadpan(b.T, "", args...)
	require.Equal(b, status, got.status, got.stderr)
	require.NoError(b, json.Unmarshal([]byte(got.stdout), &printed), got.stdout)
	return printed
}

func (b *bench) fails(status int, message string, args ...string) {
	b.Helper()
	got := deadpan(b.T, "", args...)
	assert.Equal(b, status, got.status, args)
	assert.Contains(b, got.stderr, message)
}

func trainForest(args ...string) []string {
	return append([]string{"train", "--recipe", "forest", "--set", "features=unigrams"}, args...)
}

func (b *bench) model(name string, args ...string) string {
	b.exits(0, trainForest(append(args, "--data", b.train, "--out", b.path(name))...)...)
	return b.path(name)
}

func TestTrainWritesAModelThatScoresAsItDidOnDev(t *testing.T) {
	b := newBench(t)
	tagged := b.write("tagged.jsonl", strings.ReplaceAll(toyRows(200, 300), `","label":0`, ` &amp; #sarcasm","label":0`))
	trained := b.exits(0, trainForest("--data", b.train, "--dev", tagged, "--lang", "de", "--seed", "7", "--out", b.path("m"))...)
	measured := b.exits(0, "eval", "--model", b.path("m"), "--data", tagged)
	assert.Equal(t, trained.at("dev", "confusion"), measured["confusion"])
	assert.Equal(t, trained.at("dev", "auc"), measured["auc"])
	assert.Greater(t, measured["macro_f1"], 0.95, "the tags decide nothing")
	assert.Equal(t, trained["name"], measured.at("models", 0, "name"))

	described := b.exits(0, "models", b.path("m"))
	assert.Equal(t, []any{"forest", "de", 7.0, "unigrams"}, []any{described["recipe"], described["language"], described["seed"], described.at("settings", "features")})
}

func TestAFailedTrainLeavesEveryFileWhole(t *testing.T) {
	b := newBench(t)
	old := b.write("old.model", "old")
	require.NoError(t, os.Symlink(b.train, b.path("link")))
	for message, c := range map[string]struct {
		status int
		args   []string
	}{
		"empty.jsonl is empty":        {1, []string{b.write("empty.jsonl", "")}},
		"only one class":              {1, []string{b.write("one.jsonl", strings.ReplaceAll(toyRows(0, 20), `"label":0`, `"label":1`))}},
		"none of the 1 posts has a":   {1, []string{b.write("plain.jsonl", `{"text":"hello"}`)}},
		`odd.jsonl:5: unknown label`:  {1, []string{b.write("odd.jsonl", toyRows(0, 4)+`{"text":"hello","label":"maybe"}`)}},
		"missing.jsonl":               {1, []string{b.path("missing.jsonl")}},
		"cannot write":                {1, []string{b.train, "--out", b.path("no/such/folder")}},
		"overwritten":                 {2, []string{b.train, "--out", b.path("link")}},
		"name the same file":          {2, []string{b.train, "--checkpoint", old}},
		`no recipe "forrest"`:         {2, []string{b.train, "--recipe", "forrest"}},
		"trees takes a whole number":  {2, []string{b.train, "--set", "trees=0"}},
		"--flag-rate needs":           {2, []string{b.train, "--flag-rate", "0.1"}},
		"--folds takes":               {2, []string{b.train, "--folds", "1"}},
		"cannot start from another":   {2, []string{b.train, "--base", b.model("forest.model")}},
		"old.model: not a deadpan":    {1, []string{b.train, "--base", old}},
		"--lang takes a language cod": {2, []string{b.train, "--lang", "english!"}},
	} {
		b.fails(c.status, message, trainForest(slices.Concat([]string{"--out", old, "--data"}, c.args)...)...)
	}
	assert.Equal(t, "old", b.read(old))
	assert.Equal(t, toyRows(0, 200), b.read(b.train))
	partial, _ := filepath.Glob(b.path(".*"))
	assert.Empty(t, partial)
}

func TestRowsWithoutALabelAreNamedAndNeverTakenAsNegatives(t *testing.T) {
	b := newBench(t)
	gappy := b.write("gappy.jsonl", toyRows(0, 50)+`{"text":"one","label":""}`+"\n"+`{"text":"two"}`)
	b.fails(3, "without a label: 2, the first at "+gappy+":51", trainForest("--data", gappy, "--out", b.path("m"))...)
	assert.Equal(t, 50.0, b.exits(3, "eval", "--model", b.path("m"), "--data", gappy)["posts"])
}

func TestSearchTrainsTheBestSettings(t *testing.T) {
	b := newBench(t)
	found := b.exits(0, "train", "--recipe", "forest", "--data", b.train, b.test, "--grid", "features=value,unigrams,P", "--folds", "3", "--out", b.path("m"))
	assert.Len(t, found.at("search", "trials"), 3)
	assert.Len(t, found.at("cross_validation", "folds"), 3)
	assert.Equal(t, "unigrams", found.at("settings", "features"))

	tables := deadpan(t, "", trainForest("--data", b.train, "--search", "random", "--trials", "2", "--folds", "2", "--json=false")...)
	assert.Regexp(t, `(?s)trees=\d+ +[\d.]+ +best.*deviation`, tables.stdout)
}

func TestModelsListsAndRefuses(t *testing.T) {
	b := newBench(t)
	assert.Contains(t, deadpan(t, "", "models").stdout, `{"name":"rule-exact"`)
	assert.Regexp(t, `trees +10 `, deadpan(t, "", "models", "forest", "--json=false").stdout)
	assert.Equal(t, 3, strings.Count(deadpan(t, "", "models", "bundled").stdout, `"file":"bundled"`))
	b.fails(1, "cut.model: cut short", "models", b.write("cut.model", b.read(b.model("m"))[:100]))
	b.fails(1, "there is no file forrest, and there is no recipe", "models", "forrest")
}

func TestTablesResume(t *testing.T) {
	b := newBench(t)
	for _, name := range []string{"en/train", "en/unlabelled", "tamil/train"} {
		b.write(name+".jsonl", toyRows(0, 200))
	}
	for _, name := range []string{"en/test-general", "en/test-numeric", "tamil/dev"} {
		b.write(name+".jsonl", toyRows(200, 260))
	}
	for paper, row := range map[string]string{
		"numerical":  `\| forest \| embedding \| 0.85 / 0.80 / 0.82 \| [\d./ ]+ \| [\d.]{5} \|`,
		"code-mixed": `\| boost-leafwise smote=false \| 30 \| 0 \| 0 \| 30 \|`,
	} {
		args := []string{"tables", paper, "--data", b.folder, "--work", b.path("work"), "--only", "forest,boost-leafwise", "--set", "dim=8", "--set", "trees=10", "--markdown"}
		first, second := deadpan(t, "", args...), deadpan(t, "", args...)
		assert.Regexp(t, row, first.stdout, first.stderr)
		assert.Equal(t, first.stdout, second.stdout)
		assert.NotContains(t, second.stderr, "testing")
		assert.Contains(t, deadpan(t, "", append(args, "--rows", "50")...).stderr, "testing", "other data must not find old results")
	}
	b.fails(2, "no recipe has the setting", "tables", "numerical", "--data", b.folder, "--set", "tree=3")
	b.fails(1, "malayalam", "tables", "code-mixed", "--data", b.folder, "--work", b.path("work"), "--lang", "ml")
}
