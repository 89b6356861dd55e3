package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/training/word2vec"
)

func TestWord2vecWritesBothFormats(t *testing.T) {
	posts, folder := strings.Repeat(`{"text":"Lovely lovely queue #sarcasm"}`+"\n", 5), t.TempDir()
	var read []*word2vec.Vectors
	for _, name := range []string{"vectors.txt", "vectors.bin"} {
		out := filepath.Join(folder, name)
		result := deadpan(t, posts, "word2vec", "--data", "-", "--dim", "8", "--workers", "1", "--out", out)
		require.Equal(t, 0, result.status, result.stderr)
		assert.Contains(t, result.stdout, `"posts":5,"words":2`)
		vectors, err := word2vec.ReadFile(out)
		require.NoError(t, err)
		read = append(read, vectors)
	}
	assert.Equal(t, []string{"lovely", "queue"}, read[0].Words)
	assert.Equal(t, read[0], read[1])
	binary, err := os.ReadFile(filepath.Join(folder, "vectors.bin"))
	require.NoError(t, err)
	assert.Len(t, binary, len("2 8\nlovely \nqueue \n")+2*8*4)
}

func TestWord2vecFailsWithoutWriting(t *testing.T) {
	out := filepath.Join(t.TempDir(), "vectors.txt")
	result := deadpan(t, `{"text":"once"}`, "word2vec", "--data", "-", "--out", out)
	assert.Equal(t, 1, result.status)
	assert.Contains(t, result.stderr, "none occurs 5 times")

	result = deadpan(t, "", "word2vec", "--data", "-", "--out", out, "--dim", "0")
	assert.Equal(t, 2, result.status)
	assert.Contains(t, result.stderr, "--dim must be between 1 and 4096")
	assert.NoFileExists(t, out)
}
