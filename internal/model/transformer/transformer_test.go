package transformer_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/labeltag"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/model/transformer"
	"github.com/deadpan/deadpan/internal/model/transformer/hub"
	"github.com/deadpan/deadpan/internal/model/transformer/tiny"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// reference is what bench/transformer/reference.py recorded.
type reference struct {
	Architecture, Text string
	IDs                []int32
	Logit              float64
}

func references(t testing.TB) (cases []reference, texts []string) {
	data, err := os.ReadFile("testdata/reference.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &cases))
	require.NotEmpty(t, cases)
	for _, c := range cases {
		texts = append(texts, c.Text)
	}
	return cases, texts
}

func tinyEncoders(t testing.TB) map[string]*transformer.Encoder {
	encoders := map[string]*transformer.Encoder{}
	for _, architecture := range []string{"bert", "roberta"} {
		folder := t.TempDir()
		require.NoError(t, tiny.Write(folder, architecture, 2))
		e, err := hub.Open(t.Context(), folder)
		require.NoError(t, err)
		encoders[architecture] = e
	}
	return encoders
}

func logits(m model.Model, texts ...string) []float32 {
	return m.NewScorer().(*transformer.Scorer).Logits(texts...)
}

func TestIDsAndLogitsAreHuggingFaces(t *testing.T) {
	encoders := tinyEncoders(t)
	cases, _ := references(t)
	for _, c := range cases {
		e := encoders[c.Architecture]
		assert.Equal(t, c.IDs, e.Tokenizer.Append(nil, c.Text, e.MaxTokens), "%s %q", c.Architecture, c.Text)
		assert.InDelta(t, c.Logit, logits(e, c.Text)[0], 1e-4, "%s %q", c.Architecture, c.Text)
	}
}

func TestInt8IsNearFloat(t *testing.T) {
	_, texts := references(t)
	for _, e := range tinyEncoders(t) {
		assert.InDeltaSlice(t, logits(e, texts...), logits(e.Quantise(texts[:4]), texts...), 0.06)
	}
}

func TestCalibrationTamesAnOutsizeChannel(t *testing.T) {
	_, texts := references(t)
	e := tinyEncoders(t)["roberta"]
	// The first block's queries, keys and values stay as they were.
	e.Norm.Gain[0], e.Norm.Bias[0] = 100*e.Norm.Gain[0], 100*e.Norm.Bias[0]
	for j := range e.Blocks[0].In.B {
		e.Blocks[0].In.W[j] /= 100
	}
	exact := logits(e, texts...)
	miss := func(sample []string) (sum float64) {
		for i, logit := range logits(e.Quantise(sample), texts...) {
			sum += math.Abs(float64(logit - exact[i]))
		}
		return sum
	}
	assert.Less(t, miss(texts[:4]), miss(nil))
}

func TestLogitsDependOnNeitherBatchNorSaving(t *testing.T) {
	_, texts := references(t)
	e := tinyEncoders(t)["roberta"]
	for _, m := range []*transformer.Encoder{e, e.Quantise(texts)} {
		file, err := model.Pack(m, modelfile.Header{})
		require.NoError(t, err)
		loaded, err := model.Load(file)
		require.NoError(t, err)
		for i, together := range logits(m, texts...) {
			assert.Equal(t, together, logits(loaded, texts[i])[0], texts[i])
		}
	}
}

func TestTextHidesACorpusStyle(t *testing.T) {
	for want, styles := range map[string][]string{
		"Let's go, it's (so) fun!!!": {
			"Let’s go, it’s (so) fun!!!", "Let ’ s go , it's ( so ) fun ! ! !", "RT @ann: Let's go,it's (so)  fun!!! https://t.co/x #sarcasm",
		},
		`a "great" day 🙄🙄 #mondays`:  {"@bo a “great” day🙄 🙄#mondays", "a \" great \" day\n🙄🙄 #mondays"},
		"$2,450.50 by 4:30am: 10/10": {"$2,450.50 by 4:30am : 10/10"},
		"":                           {"", "@ann https://t.co/x"},
	} {
		for _, text := range styles {
			doc := tokenize.Parse(text)
			labeltag.Default.Strip(doc)
			assert.Equal(t, want, transformer.Text(doc), text)
		}
	}
}

func FuzzTokenisers(f *testing.F) {
	encoders := tinyEncoders(f)
	_, texts := references(f)
	for _, text := range append(texts[:len(texts)/2], "\xff\xc3 \xe2\x80", strings.Repeat("é", 3000)) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rebuilt := transformer.Text(tokenize.Parse(text))
		require.True(t, utf8.ValidString(rebuilt))
		require.LessOrEqual(t, len(rebuilt), 4097)
		for _, e := range encoders {
			ids := e.Tokenizer.Append(nil, text, 20)
			require.LessOrEqual(t, len(ids), 20)
			require.Equal(t, []int32{e.Tokenizer.First, e.Tokenizer.Last}, []int32{ids[0], ids[len(ids)-1]})
			require.Less(t, int(slices.Max(ids)), e.Words)
		}
	})
}
