package feature

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/internal/vector"
)

// fit takes the first half of texts as sarcastic.
func fit(t testing.TB, names string, texts ...string) *Space {
	groups, err := ParseGroups(names)
	require.NoError(t, err)
	var docs []*tokenize.Doc
	var labels []bool
	for i, text := range texts {
		docs, labels = append(docs, tokenize.Parse(text)), append(labels, i < len(texts)/2)
	}
	vectors, err := NewWordVectors(2, []uint64{tokenize.Hash("rain"), tokenize.Hash("sun")}, []float32{10, 7, 30, 5})
	require.NoError(t, err)
	space, err := Fit(t.Context(), docs, labels, Options{Groups: groups, MaxTerms: 1000, Vectors: vectors})
	require.NoError(t, err)
	return space
}

func rowOf(space *Space, text string) vector.Row {
	return space.NewExtractor().Row(tokenize.Parse(text))
}

func damped(counts ...int) (values []float32) {
	for _, count := range counts {
		values = append(values, damp(count))
	}
	return values
}

func TestDenseGroups(t *testing.T) {
	for _, c := range []struct {
		group, text string
		want        []float32
	}{
		{"S", "I love this wonderful disaster", damped(2, 1, 2, 0)},
		{"E", "great service 🙄", []float32{0, 1, 0, 1}},
		{"E", "love the pain :)", []float32{1, 0, 1, 1}},
		{"E", "nice 👍🏽 😊", []float32{1, 0, 0, 0}},
		{"P", "WOW!!! it's SO 'fun'... right? http://a.b/c?d", damped(3, 3, 1, 2, 3)},
		{"value", "3 exams in 45 mins", damped(45)},
		{"value", "it is -5 degrees", []float32{-damp(5)}},
		{"value", "no number", []float32{0}},
		{"pragmatic", "SO GOOD hahaha :) !", damped(2, 1, 1, 1)},
		{"markers", "great wonderful perfect!!", []float32{1, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0}},
		{"markers", `oh a "great" idea lol`, []float32{0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0}},
		{"markers", "a terrible day...?! :(", []float32{0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 1}},
		{"categories", "@ann wow, you waited 2 days?", []float32{1, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 1, 0, 1, 0, 0, 0, 1}},
	} {
		assert.Equal(t, c.want, rowOf(fit(t, c.group), c.text).Dense, "%s of %q", c.group, c.text)
	}
}

func TestExplicitIncongruity(t *testing.T) {
	row := rowOf(fit(t, "incongruity"), "I love my great job but hate it, yay")
	assert.Equal(t, damped(2, 2, 1, 3, 1), row.Dense[:5])
	assert.Positive(t, row.Dense[5])
}

func TestSpellingsOfAUnitShareAColumn(t *testing.T) {
	space := fit(t, "unit", "2 hours", "3hrs", "4 exams", "5 exams", "6 days")
	assert.Equal(t, 2, space.Sparse)
	assert.Equal(t, rowOf(space, "1 hr").Columns, rowOf(space, "nine hours").Columns)
	assert.NotEqual(t, rowOf(space, "1 hr").Columns, rowOf(space, "9 exams").Columns)
	assert.Empty(t, rowOf(space, "6 days").Columns)
}

func TestTFIDF(t *testing.T) {
	space := fit(t, "words", "a b", "b a", "a c")
	require.Equal(t, 2, space.Sparse, "only a and b are in two posts")
	a, b := 1+math.Log(2), 1+math.Log(4.0/3)
	row := rowOf(space, "a a b z")
	assert.Equal(t, []int32{0, 1}, row.Columns)
	assert.InDeltaSlice(t, []float64{a / math.Hypot(a, b), b / math.Hypot(a, b)}, row.Values, 1e-6)
}

func TestCharacterGramsAreOfRunes(t *testing.T) {
	// " பட " has three runs of two, two of three and one of four.
	assert.Equal(t, 6, fit(t, "characters", "பட", "பட @ann").Sparse)
}

func TestEmbeddingIsCentredWithLengthOne(t *testing.T) {
	space := fit(t, "embedding", "rain", "sun", "unknown")
	assert.InDeltaSlice(t, []float64{-math.Sqrt2 / 2, math.Sqrt2 / 2}, rowOf(space, "rain again").Dense, 1e-6)
	assert.InDeltaSlice(t, []float64{0, 0}, rowOf(space, "rain sun").Dense, 1e-6)
	assert.Equal(t, []float32{0, 0}, rowOf(space, "").Dense)
}

func TestPhrasesAreBootstrapped(t *testing.T) {
	sarcastic := []string{"I love being ignored", "I enjoy being ignored", "I enjoy waiting"}
	sincere := []string{"I love pizza", "I love pizza", "I adore kittens"}
	space := fit(t, "phrases", slices.Concat(slices.Repeat(sarcastic, 3), slices.Repeat(sincere, 3))...)
	for text, phrases := range map[string]int{"being ignored": 2, "enjoy": 1, "waiting": 1, "pizza": 0, "adore kittens": 0} {
		assert.Len(t, rowOf(space, text).Columns, phrases, text)
	}
}

func TestParseGroups(t *testing.T) {
	groups, err := ParseGroups(" P, s+TFIDF + words")
	require.NoError(t, err)
	assert.Equal(t, "sentiment+punctuation+words+characters", groups.String())
	_, err = ParseGroups("S+Q")
	require.ErrorContains(t, err, `"q"; there are sentiment, emoticon`)
	_, err = ParseGroups("+")
	require.Error(t, err)
}

func TestFeaturesThatFindNothingAreAnError(t *testing.T) {
	groups, _ := ParseGroups("unit")
	_, err := Fit(t.Context(), []*tokenize.Doc{tokenize.Parse("a")}, []bool{true}, Options{Groups: groups, MaxTerms: 9})
	assert.ErrorContains(t, err, "the features unit find nothing")
}

func FuzzEveryGroupKeepsItsShapeOnceSaved(f *testing.F) {
	texts := []string{"I love rain for 2 hours!! :)", "I love sun for 3 hours...", "", "\xff \"", "#a 🙄 $1e9"}
	for _, text := range texts {
		f.Add(text)
	}
	space, file := fit(f, Groups(allGroups()).String(), texts...), new(modelfile.File)
	require.NoError(f, space.save(file))
	loaded, err := loadSpace(file)
	require.NoError(f, err)
	reused := loaded.NewExtractor()
	f.Fuzz(func(t *testing.T, text string) {
		want, got := rowOf(space, text), reused.Row(tokenize.Parse(text))
		require.Len(t, got.Dense, space.Dense)
		require.True(t, vector.Finite(got.Dense) && vector.Finite(got.Values))
		require.True(t, slices.Equal(want.Dense, got.Dense) && slices.Equal(want.Columns, got.Columns) && slices.Equal(want.Values, got.Values))
	})
}
