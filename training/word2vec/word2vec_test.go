package word2vec

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/kernel"
)

// topics has sentences that each draw on the ten words of one of four topics.
func topics() (*Corpus, Options) {
	var corpus Corpus
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 800 {
		var words []string
		for range 8 {
			words = append(words, fmt.Sprintf("%c%d", 'a'+i%4, random.IntN(10)))
		}
		corpus.Add(words)
	}
	corpus.Add([]string{"rare", "", "", "", "", ""})
	options := Defaults()
	options.Dim, options.Sample, options.Epochs = 20, 0, 3
	return &corpus, options
}

func TestWordsOfATopicEndUpClose(t *testing.T) {
	corpus, options := topics()
	for _, options.Workers = range []int{1, 3} {
		var done, total int
		options.Progress = func(d, t int) { done, total = d, t }
		v, err := corpus.Train(t.Context(), options)
		require.NoError(t, err)
		require.Len(t, v.Words, 40, "the rare word has no vector")
		assert.Equal(t, []int{3 * 801, 3 * 801}, []int{done, total})
		lowestWithin, highestAcross := 1.0, -1.0
		for i := range v.Words {
			for j := range i {
				x, y := v.Vector(i), v.Vector(j)
				cosine := float64(kernel.Dot(x, y)) / math.Sqrt(float64(kernel.Dot(x, x)*kernel.Dot(y, y)))
				if v.Words[i][0] == v.Words[j][0] {
					lowestWithin = min(lowestWithin, cosine)
				} else {
					highestAcross = max(highestAcross, cosine)
				}
			}
		}
		assert.Greater(t, lowestWithin, highestAcross+0.2)
	}
}

func TestOneWorkerIsDeterministic(t *testing.T) {
	corpus, options := topics()
	train := func(seed uint64) []float32 {
		options.Seed = seed
		v, err := corpus.Train(t.Context(), options)
		require.NoError(t, err)
		return v.Data
	}
	first := train(1)
	assert.Equal(t, first, train(1))
	assert.NotEqual(t, first, train(2))
}

func TestTrainingErrors(t *testing.T) {
	for want, change := range map[string]func(*Options){
		"none occurs 9999 times": func(o *Options) { o.MinCount = 9999 },
		"dim must be between":    func(o *Options) { o.Dim = 0 },
		"diverged":               func(o *Options) { o.Rate = 1000 },
	} {
		corpus, options := topics()
		change(&options)
		_, err := corpus.Train(t.Context(), options)
		assert.ErrorContains(t, err, want)
	}
	_, err := new(Corpus).Train(t.Context(), Defaults())
	assert.ErrorIs(t, err, ErrNoWords)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = TrainIDs(ctx, [][]int32{{0, 1}}, 2, Defaults())
	assert.ErrorIs(t, err, context.Canceled)
}

func TestFormatsRoundTrip(t *testing.T) {
	// The first value's bytes start with a line feed, and the second's with a space.
	v := &Vectors{Words: []string{"தமிழ்", "2"}, Dim: 2, Data: []float32{math.Float32frombits(0x3f80000a), math.Float32frombits(0x3f800020), -1e-9, 0}}
	for _, write := range []func(io.Writer) error{v.WriteText, v.WriteBinary} {
		var file bytes.Buffer
		require.NoError(t, write(&file))
		read, err := Read(&file)
		require.NoError(t, err)
		assert.Equal(t, v, read)
	}
}

func TestReadTakesOtherToolsFiles(t *testing.T) {
	for name, file := range map[string]string{
		"GloVe":                    "a 1 2\nb 0 -2\n",
		"trailing spaces":          "2 2\na 1.0 2.0 \nb 0 -2 \n\n",
		"Windows":                  "\ufeff2 2\r\na 1 2\r\nb 0 -2",
		"binary without line ends": "2 2\na \x00\x00\x80\x3f\x00\x00\x00\x40b \x00\x00\x00\x00\x00\x00\x00\xc0",
	} {
		v, err := Read(strings.NewReader(file))
		require.NoError(t, err, name)
		assert.Equal(t, &Vectors{Words: []string{"a", "b"}, Dim: 2, Data: []float32{1, 2, 0, -2}}, v, name)
	}
}

func TestReadFileUnpacksGzip(t *testing.T) {
	v, path := &Vectors{Words: []string{"a"}, Dim: 2, Data: []float32{1, 2}}, filepath.Join(t.TempDir(), "vectors.bin.gz")
	var file bytes.Buffer
	packer := gzip.NewWriter(&file)
	require.NoError(t, errors.Join(v.WriteBinary(packer), packer.Close(), os.WriteFile(path, file.Bytes(), 0o600)))
	read, err := ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, v, read)
}

func TestReadNamesTheFault(t *testing.T) {
	for file, want := range map[string]string{
		"":                          "not a file of word vectors",
		"1 99999999\n":              "not a file of word vectors",
		"999999999999 2\na 1 2\n":   "promises 999999999999 words, and it has 1",
		"2 2\na 1 2\nb 1\n":         "line 3: expected a word and 2 numbers",
		"2 4\na 1 2 3\nb 1 2 3 4\n": "line 2: expected a word and 4 numbers",
		"a 1 2\nb 1 x\n":            `line 2: "x" is not a number`,
		"a 1 NaN\n":                 "not finite",
		"1 2\na \x00\x00\x80":       "word 1 is cut short",
	} {
		_, err := Read(strings.NewReader(file))
		assert.ErrorContains(t, err, want, "%q", file)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte("2 2\na 1 2\nb 0 -2\n"))
	f.Add([]byte("1 1\na \x00\x00\x80\x3f\n"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if v, err := Read(bytes.NewReader(file)); err == nil {
			assert.Len(t, v.Data, len(v.Words)*v.Dim)
		}
	})
}

func BenchmarkTrainIDs(b *testing.B) {
	const words, length = 25_000, 16
	ranks, sentences := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.05, 3, words-1), make([][]int32, 50_000)
	for i := range sentences {
		for range length {
			sentences[i] = append(sentences[i], int32(ranks.Uint64()))
		}
	}
	options := Defaults()
	options.Epochs = 1
	for _, options.Workers = range []int{1, 2} {
		b.Run(fmt.Sprint("workers=", options.Workers), func(b *testing.B) {
			for b.Loop() {
				_, err := TrainIDs(b.Context(), sentences, words, options)
				require.NoError(b, err)
			}
			b.ReportMetric(float64(b.N*length*len(sentences))/b.Elapsed().Seconds(), "words/s")
		})
	}
}
