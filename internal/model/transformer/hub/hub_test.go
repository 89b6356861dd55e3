package hub

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/nlpodyssey/safetensors"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/model/transformer"
	"github.com/deadpan/deadpan/internal/model/transformer/tiny"
	"github.com/deadpan/deadpan/internal/modelfile"
)

func tinyFolder(t *testing.T, architecture string, labels int) string {
	t.Helper()
	folder := t.TempDir()
	require.NoError(t, tiny.Write(folder, architecture, labels))
	return folder
}

func edit(t *testing.T, folder, file, from, to string) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(folder, file))
	require.NoError(t, err)
	require.Contains(t, string(data), from)
	require.NoError(t, os.WriteFile(filepath.Join(folder, file), []byte(strings.Replace(string(data), from, to, 1)), 0o666))
}

func logitOf(t *testing.T, name string) float32 {
	t.Helper()
	e, err := Open(t.Context(), name)
	require.NoError(t, err)
	return e.NewScorer().(*transformer.Scorer).Logits("Oh GREAT, it's late again [SEP] </s>")[0]
}

// serve stands in for the hub, with one model, ann/tiny, and an empty cache.
func serve(t *testing.T, folder string) (requests *atomic.Int32) {
	requests = new(atomic.Int32)
	files := http.StripPrefix("/ann/tiny/resolve/main", http.FileServer(http.Dir(folder)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); r.Header.Get("Authorization") != "Bearer secret" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HF_TOKEN", "secret")
	for _, cache := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(cache, t.TempDir())
	}
	return requests
}

func TestRefusalsNameTheCause(t *testing.T) {
	for _, c := range []struct{ file, from, to, want string }{
		{configFile, `"bert"`, `"distilbert"`, `architecture "distilbert" is not supported`},
		{configFile, `"gelu"`, `"relu"`, `activation "relu"`},
		{configFile, `{`, `{"position_embedding_type":"relative_key",`, `"relative_key"`},
		{configFile, `"num_attention_heads":4`, `"num_attention_heads":5`, "sizes"},
		{configFile, `"num_hidden_layers":2`, `"num_hidden_layers":3`, "encoder.layer.2.attention.self.query.weight is missing"},
		{configFile, `"intermediate_size":128`, `"intermediate_size":64`, "has shape [128 64]"},
		{configFile, `{`, `<`, "config.json: invalid"},
		{"tokenizer.json", "BertPreTokenizer", "Metaspace", `"Metaspace" is not supported`},
		{"tokenizer.json", `"id":0`, `"id":99999999`, "99999999"},
		{weightsFile, `"F32"`, `"I32"`, "of type I32"},
		{weightsFile, `{`, `{{`, weightsFile},
	} {
		folder := tinyFolder(t, "bert", 2)
		edit(t, folder, c.file, c.from, c.to)
		_, err := Open(t.Context(), folder)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestLabelNamesChooseTheSign(t *testing.T) {
	plain := logitOf(t, tinyFolder(t, "roberta", 2))
	for first, sign := range map[string]float32{"sarcastic": -1, "not_sarcastic": 1, "non_irony": 1} {
		folder := tinyFolder(t, "roberta", 2)
		edit(t, folder, configFile, "LABEL_0", first)
		assert.Equal(t, sign*plain, logitOf(t, folder), first)
	}
}

func TestHalfPrecision(t *testing.T) {
	assert.Equal(t, []float32{1.5, -2}, decode([]byte{0x00, 0x3e, 0x00, 0xc0}, safetensors.F16))
	assert.Equal(t, []float32{1.5, -2}, decode([]byte{0xc0, 0x3f, 0x00, 0xc0}, safetensors.BF16))
}

// useOlderFiles replaces tokenizer.json with the files that came before it.
func useOlderFiles(t *testing.T, folder string) {
	e, err := Open(t.Context(), folder)
	require.NoError(t, err)
	ids, merges := map[string]int{}, "#version: 0.2\n"
	for id, piece := range e.Tokenizer.Pieces {
		ids[piece] = id
	}
	for _, pair := range e.Tokenizer.Merges {
		merges += e.Tokenizer.Pieces[pair[0]] + " " + e.Tokenizer.Pieces[pair[1]] + "\n"
	}
	vocabulary, err := json.Marshal(ids)
	require.NoError(t, err)
	for name, text := range map[string]string{"vocab.txt": strings.Join(e.Tokenizer.Pieces, "\r\n"), "vocab.json": string(vocabulary), "merges.txt": merges} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666))
	}
	require.NoError(t, os.Remove(filepath.Join(folder, "tokenizer.json")))
}

func TestDownloadsOnceEvenWithOlderTokeniserFiles(t *testing.T) {
	for _, architecture := range []string{"bert", "roberta"} {
		folder := tinyFolder(t, architecture, 1)
		want, requests := logitOf(t, folder), serve(t, folder)
		useOlderFiles(t, folder)
		assert.Equal(t, want, logitOf(t, "ann/tiny"))
		requests.Store(0)
		assert.Equal(t, want, logitOf(t, "hf:ann/tiny"))
		assert.Zero(t, requests.Load())
	}
}

func TestFailedDownloads(t *testing.T) {
	folder := tinyFolder(t, "bert", 2)
	require.NoError(t, os.Remove(filepath.Join(folder, weightsFile)))
	serve(t, folder)
	for name, want := range map[string]string{"ann/tiny": "has no model.safetensors", "ann/other": "no such model", "../up": "neither a folder nor", "tiny": "neither a folder nor"} {
		_, err := Open(t.Context(), name)
		assert.ErrorContains(t, err, want)
	}
	t.Setenv("HF_TOKEN", "")
	_, err := Open(t.Context(), "ann/tiny")
	assert.ErrorContains(t, err, "HF_TOKEN")
}

func TestModelPath(t *testing.T) {
	folder := tinyFolder(t, "roberta", 2)
	requests := serve(t, folder)
	nameOf := func(name string) string {
		path, err := ModelPath(t.Context(), name)
		require.NoError(t, err)
		file, err := modelfile.Read(path)
		require.NoError(t, err)
		return file.Name()
	}
	path, err := ModelPath(t.Context(), "ann/tiny")
	require.NoError(t, err)
	assert.Equal(t, "ann/tiny", path)
	local := nameOf(folder)
	assert.Zero(t, requests.Load(), "only the prefix starts a download")
	assert.Equal(t, local, nameOf("hf:ann/tiny"))

	edit(t, folder, configFile, "LABEL_0", "sarcastic")
	assert.NotEqual(t, local, nameOf(folder))
	for _, labels := range []int{0, 3} {
		_, err = ModelPath(t.Context(), tinyFolder(t, "bert", labels))
		assert.ErrorContains(t, err, "not a sequence classifier with one or two labels")
	}
}
