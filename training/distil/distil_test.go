package distil

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/model/transformer/hub"
	"github.com/deadpan/deadpan/internal/model/transformer/tiny"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/recipe"
)

// byLength gives log-odds of weight for each token, and counts its work.
type byLength struct {
	weight float64
	scored atomic.Int32
}

func (*byLength) Kind() string              { return "by-length" }
func (m *byLength) NewScorer() model.Scorer { return m }

func (m *byLength) Save(file *modelfile.File) error {
	return modelfile.PutJSON(file, "weight", m.weight)
}

func (m *byLength) Score(doc *tokenize.Doc) float64 {
	m.scored.Add(1)
	return model.Sigmoid(m.weight * float64(len(doc.Tokens)))
}

// teach returns a taught job's posts, labelled ones first, without the untaught.
func teach(t *testing.T, teacher Teacher) (labelled, unlabelled []recipe.Example) {
	t.Helper()
	job := &recipe.Job{Progress: func(string, int, int, string) {}}
	for i := range 40 {
		job.Train = append(job.Train, recipe.Example{Doc: tokenize.Parse(fmt.Sprint("oh great, late by ", i))})
		job.Unlabelled = append(job.Unlabelled, recipe.Example{Doc: tokenize.Parse(fmt.Sprint("a good day number ", i))})
	}
	require.NoError(t, teacher.Teach(t.Context(), job))
	untaught := func(e recipe.Example) bool { return !e.Taught }
	return slices.DeleteFunc(job.Train, untaught), slices.DeleteFunc(job.Unlabelled, untaught)
}

func TestTheCacheSparesWorkDoneBefore(t *testing.T) {
	cache := filepath.Join(t.TempDir(), "scores")
	work := func(weight float64, limit int) int {
		m := &byLength{weight: weight}
		labelled, unlabelled := teach(t, Teacher{Model: m, Limit: limit, Cache: cache})
		require.Len(t, labelled, 2*limit/3)
		require.Len(t, unlabelled, limit/3)
		for _, e := range slices.Concat(labelled, unlabelled) {
			require.InDelta(t, weight*float64(len(e.Doc.Tokens)), e.Teacher, 1e-5)
		}
		return int(m.scored.Load())
	}
	assert.Equal(t, 30, work(0.5, 30))
	assert.Equal(t, 0, work(0.5, 30))
	assert.Equal(t, 15, work(0.5, 45))

	data, err := os.ReadFile(cache)
	require.NoError(t, err)
	data[len(cacheMagic)+9]++
	require.NoError(t, os.WriteFile(cache, data[:len(data)-3], 0o666))
	assert.Equal(t, 2, work(0.5, 45), "one record is spoilt and one torn")
	assert.Equal(t, 0, work(0.5, 45))
	assert.Equal(t, 30, work(0.25, 30), "another teacher")
}

func TestALimitKeepsTheUnlabelledPostsThatLookSarcastic(t *testing.T) {
	post := func(text string, sarcastic bool) recipe.Example {
		return recipe.Example{Doc: tokenize.Parse(text), Sarcastic: sarcastic}
	}
	job := &recipe.Job{
		Train:      []recipe.Example{post("oh great, rain", true), post("the match starts soon", false)},
		Unlabelled: []recipe.Example{post("the bus starts here", false), post("oh great, a bus", false), post("unseen words", false)},
	}
	chosen := choose(job, 4)
	assert.Equal(t, []*recipe.Example{&job.Unlabelled[1], &job.Unlabelled[2]}, chosen[2:])
}

func TestAnotherFileIsNotTakenForACache(t *testing.T) {
	path := filepath.Join(t.TempDir(), "posts.csv")
	require.NoError(t, os.WriteFile(path, []byte("text\n"), 0o666))
	_, err := openCache(path)
	assert.ErrorContains(t, err, "holds something else")
	data, _ := os.ReadFile(path)
	assert.Equal(t, "text\n", string(data))
}

func TestAnEncoderTeachesItsOwnScoresOfPostsAndVariants(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, tiny.Write(folder, "bert", 2))
	e, err := hub.Open(t.Context(), folder)
	require.NoError(t, err)
	labelled, unlabelled := teach(t, Teacher{Model: e, Variants: 10})
	require.Len(t, labelled, 40)
	require.Len(t, unlabelled, 50)
	for _, example := range slices.Concat(labelled, unlabelled) {
		assert.Equal(t, e.NewScorer().Score(example.Doc), model.Sigmoid(float64(example.Teacher)))
	}
	for _, variant := range unlabelled[40:] {
		assert.Less(t, len(variant.Doc.Tokens), len(tokenize.Parse(variant.Doc.Text).Tokens))
		assert.NotEmpty(t, variant.Doc.Tokens)
	}
}

func TestWordVectorsArePrincipalComponents(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, tiny.Write(folder, "roberta", 0))
	words := []string{"love", "great", "late", "train", "day", "unseen", "🙄"}
	vectors, err := WordVectors(t.Context(), folder, words, 3)
	require.NoError(t, err)
	rows, scatter := kernel.Dense(vectors.Data, len(words), 3), kernel.Dense(make([]float32, 9), 3, 3)
	kernel.MatMul(scatter, rows.T(), rows)
	s := scatter.Data
	assert.IsDecreasing(t, []float32{s[0], s[4], s[8], 1})
	assert.InDeltaSlice(t, []float32{0, 0, 0}, []float32{s[1], s[2], s[5]}, 1e-3)

	_, err = WordVectors(t.Context(), folder, words, 65)
	assert.ErrorContains(t, err, "size 64")
}
