package sharedtest

import (
	"compress/gzip"
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// Row is one post of a corpus. Label is 1 for sarcasm.
type Row struct {
	ID, Text, Source string
	Label            int
}

// Corpus reads a file of the data folder, such as "en/dev".
func Corpus(tb testing.TB, name string) (rows []Row) {
	tb.Helper()
	file, err := os.Open(Path(tb, "data", name+".jsonl.gz"))
	require.NoError(tb, err)
	defer func() { _ = file.Close() }()
	lines, err := gzip.NewReader(file)
	require.NoError(tb, err)
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var row Row
		require.NoError(tb, decoder.Decode(&row))
		rows = append(rows, row)
	}
	return rows
}
