package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/language"
	"github.com/deadpan/deadpan/internal/tokenize"
)

const (
	englishText   = "this is just what you need when the train is late"
	spanishText   = "no tengo ganas porque estoy muy cansadísima"
	tamilText     = "padam romba nalla irukku"
	malayalamText = "ithu valare nannayittund ketto"
)

func writeRows(t *testing.T, folder, name string, copies int, text string) {
	t.Helper()
	var data bytes.Buffer
	zipped := gzip.NewWriter(&data)
	for range copies {
		require.NoError(t, json.NewEncoder(zipped).Encode(map[string]string{"text": text}))
	}
	require.NoError(t, zipped.Close())
	path := filepath.Join(folder, name+".jsonl.gz")
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, data.Bytes(), 0o644))
}

func TestLearnsToyDataTheSameTwice(t *testing.T) {
	folder := t.TempDir()
	writeRows(t, folder, "en/train", 300, englishText)
	writeRows(t, folder, "en/unlabelled", 10, spanishText)
	writeRows(t, folder, "en/dev", 1, englishText)
	writeRows(t, folder, "tamil/train", 30, tamilText)
	writeRows(t, folder, "malayalam/train", 30, malayalamText)

	var files [2][]byte
	for i := range files {
		o := options{data: folder, out: filepath.Join(folder, "gate.model"), seed: 1, holdOut: true}
		var results, progress bytes.Buffer
		require.NoError(t, run(o, &results, &progress))
		assert.Contains(t, progress.String(), "round 3: 300 English tweets, 10 foreign")
		assert.Regexp(t, `tamil/train, held out +3 +0.00% +100.00%`, results.String())
		var err error
		files[i], err = os.ReadFile(o.out)
		require.NoError(t, err)
	}
	assert.True(t, bytes.Equal(files[0], files[1]))

	table, err := language.Load(files[0])
	require.NoError(t, err)
	for want, text := range []string{englishText, tamilText, malayalamText, spanishText} {
		assert.Equal(t, language.Language(want), table.Identify(tokenize.Parse(text), ""), text)
	}
}

func TestNamesWhatIsMissing(t *testing.T) {
	require.ErrorContains(t, run(options{}, io.Discard, io.Discard), "-data")
	folder := t.TempDir()
	require.ErrorContains(t, run(options{data: folder}, io.Discard, io.Discard), "train.jsonl.gz")
	writeRows(t, folder, "en/train", 0, "")
	require.ErrorContains(t, run(options{data: folder}, io.Discard, io.Discard), "train.jsonl.gz: row 1")
}

func TestListsFitTheMinersMask(t *testing.T) {
	assert.LessOrEqual(t, len(readLists(newVocabulary())), maxLists)
}
