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

// workshop is a folder with labelled toy posts in train.jsonl and test.jsonl.
type workshop struct {
	*testing.T
	folder      string
	train, test string
}

func newWorkshop(t *testing.T) *workshop {
	w := &workshop{T: t, folder: t.TempDir()}
	w.train, w.test = w.write("train.jsonl", toyRows(0, 200)), w.write("test.jsonl", toyRows(200, 300))
	return w
}

func toyRows(from, to int) string {
	var rows strings.Builder
	for n := from; n < to; n++ {
		fmt.Fprintf(&rows, "{\"id\":\"%d\",\"text\":%q,\"label\":%d}\n", n, toyText(n), 1-n%2)
	}
	return rows.String()
}

func (w *workshop) path(name string) string { return filepath.Join(w.folder, name) }

func (w *workshop) write(name, contents string) string {
	require.NoError(w, os.MkdirAll(filepath.Dir(w.path(name)), 0o777))
	require.NoError(w, os.WriteFile(w.path(name), []byte(contents), 0o666))
	return w.path(name)
}

func (w *workshop) read(path string) string {
	data, err := os.ReadFile(path)
	require.NoError(w, err)
	return string(data)
}

// printedJSON is a command's line of JSON.
type printedJSON map[string]any

// at follows keys and indexes.
func (r printedJSON) at(path ...any) (value any) {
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

func (w *workshop) exits(status int, args ...string) (printed printedJSON) {
	w.Helper()
	got := deadpan(w.T, "", args...)
	require.Equal(w, status, got.status, got.stderr)
	require.NoError(w, json.Unmarshal([]byte(got.stdout), &printed), got.stdout)
	return printed
}

func (w *workshop) fails(status int, message string, args ...string) {
	w.Helper()
	got := deadpan(w.T, "", args...)
	assert.Equal(w, status, got.status, args)
	assert.Contains(w, got.stderr, message)
}

func trainForest(args ...string) []string {
	return append([]string{"train", "--recipe", "forest", "--set", "features=unigrams"}, args...)
}

func (w *workshop) model(name string, args ...string) string {
	w.exits(0, trainForest(append(args, "--data", w.train, "--out", w.path(name))...)...)
	return w.path(name)
}

func TestTrainWritesAModelThatScoresAsItDidOnDev(t *testing.T) {
	w := newWorkshop(t)
	tagged := w.write("tagged.jsonl", strings.ReplaceAll(toyRows(200, 300), `","label":0`, ` &amp; #sarcasm","label":0`))
	trained := w.exits(0, trainForest("--data", w.train, "--dev", tagged, "--lang", "de", "--seed", "7", "--out", w.path("m"))...)
	measured := w.exits(0, "eval", "--model", w.path("m"), "--data", tagged)
	assert.Equal(t, trained.at("dev", "confusion"), measured["confusion"])
	assert.Equal(t, trained.at("dev", "auc"), measured["auc"])
	assert.Greater(t, measured["macro_f1"], 0.95, "the tags decide nothing")
	assert.Equal(t, trained["name"], measured.at("models", 0, "name"))

	described := w.exits(0, "models", w.path("m"))
	assert.Equal(t, []any{"forest", "de", 7.0, "unigrams"}, []any{described["recipe"], described["language"], described["seed"], described.at("settings", "features")})
}

func TestAFailedTrainLeavesEveryFileWhole(t *testing.T) {
	w := newWorkshop(t)
	old := w.write("old.model", "old")
	require.NoError(t, os.Symlink(w.train, w.path("link")))
	for message, c := range map[string]struct {
		status int
		args   []string
	}{
		"empty.jsonl is empty":        {1, []string{w.write("empty.jsonl", "")}},
		"only one class":              {1, []string{w.write("one.jsonl", strings.ReplaceAll(toyRows(0, 20), `"label":0`, `"label":1`))}},
		"none of the 1 posts has a":   {1, []string{w.write("plain.jsonl", `{"text":"hello"}`)}},
		`odd.jsonl:5: unknown label`:  {1, []string{w.write("odd.jsonl", toyRows(0, 4)+`{"text":"hello","label":"maybe"}`)}},
		"missing.jsonl":               {1, []string{w.path("missing.jsonl")}},
		"cannot write":                {1, []string{w.train, "--out", w.path("no/such/folder")}},
		"overwritten":                 {2, []string{w.train, "--out", w.path("link")}},
		"name the same file":          {2, []string{w.train, "--checkpoint", old}},
		`no recipe "forrest"`:         {2, []string{w.train, "--recipe", "forrest"}},
		"trees takes a whole number":  {2, []string{w.train, "--set", "trees=0"}},
		"--flag-rate needs":           {2, []string{w.train, "--flag-rate", "0.1"}},
		"--folds takes":               {2, []string{w.train, "--folds", "1"}},
		"cannot start from another":   {2, []string{w.train, "--base", w.model("forest.model")}},
		"old.model: not a deadpan":    {1, []string{w.train, "--base", old}},
		"--lang takes a language cod": {2, []string{w.train, "--lang", "english!"}},
	} {
		w.fails(c.status, message, trainForest(slices.Concat([]string{"--out", old, "--data"}, c.args)...)...)
	}
	assert.Equal(t, "old", w.read(old))
	assert.Equal(t, toyRows(0, 200), w.read(w.train))
	partial, _ := filepath.Glob(w.path(".*"))
	assert.Empty(t, partial)
}

func TestRowsWithoutALabelAreNamedAndNeverTakenAsNegatives(t *testing.T) {
	w := newWorkshop(t)
	gappy := w.write("gappy.jsonl", toyRows(0, 50)+`{"text":"one","label":""}`+"\n"+`{"text":"two"}`)
	w.fails(3, "without a label: 2, the first at "+gappy+":51", trainForest("--data", gappy, "--out", w.path("m"))...)
	assert.Equal(t, 50.0, w.exits(3, "eval", "--model", w.path("m"), "--data", gappy)["posts"])
}

func TestSearchTrainsTheBestSettings(t *testing.T) {
	w := newWorkshop(t)
	found := w.exits(0, "train", "--recipe", "forest", "--data", w.train, w.test, "--grid", "features=value,unigrams,P", "--folds", "3", "--out", w.path("m"))
	assert.Len(t, found.at("search", "trials"), 3)
	assert.Len(t, found.at("cross_validation", "folds"), 3)
	assert.Equal(t, "unigrams", found.at("settings", "features"))

	tables := deadpan(t, "", trainForest("--data", w.train, "--search", "random", "--trials", "2", "--folds", "2", "--json=false")...)
	assert.Regexp(t, `(?s)trees=\d+ +[\d.]+ +best.*deviation`, tables.stdout)
}

func TestModelsListsAndRefuses(t *testing.T) {
	w := newWorkshop(t)
	assert.Contains(t, deadpan(t, "", "models").stdout, `{"name":"rule-exact"`)
	assert.Regexp(t, `trees +10 `, deadpan(t, "", "models", "forest", "--json=false").stdout)
	assert.Equal(t, 3, strings.Count(deadpan(t, "", "models", "bundled").stdout, `"file":"bundled"`))
	w.fails(1, "cut.model: cut short", "models", w.write("cut.model", w.read(w.model("m"))[:100]))
	w.fails(1, "there is no file forrest, and there is no recipe", "models", "forrest")
}

func TestTablesResume(t *testing.T) {
	w := newWorkshop(t)
	for _, name := range []string{"en/train", "en/unlabelled", "tamil/train"} {
		w.write(name+".jsonl", toyRows(0, 200))
	}
	for _, name := range []string{"en/test-general", "en/test-numeric", "tamil/dev"} {
		w.write(name+".jsonl", toyRows(200, 260))
	}
	for paper, row := range map[string]string{
		"numerical":  `\| forest \| embedding \| 0.85 / 0.80 / 0.82 \| [\d./ ]+ \| [\d.]{5} \|`,
		"code-mixed": `\| boost-leafwise smote=false \| 30 \| 0 \| 0 \| 30 \|`,
	} {
		args := []string{"tables", paper, "--data", w.folder, "--work", w.path("work"), "--only", "forest,boost-leafwise", "--set", "dim=8", "--set", "trees=10", "--markdown"}
		first, second := deadpan(t, "", args...), deadpan(t, "", args...)
		assert.Regexp(t, row, first.stdout, first.stderr)
		assert.Equal(t, first.stdout, second.stdout)
		assert.NotContains(t, second.stderr, "testing")
		assert.Contains(t, deadpan(t, "", append(args, "--rows", "50")...).stderr, "testing", "other data must not find old results")
	}
	w.fails(2, "no recipe has the setting", "tables", "numerical", "--data", w.folder, "--set", "tree=3")
	w.fails(1, "malayalam", "tables", "code-mixed", "--data", w.folder, "--work", w.path("work"), "--lang", "ml")
}
