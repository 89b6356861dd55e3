package detector

import (
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// counter scores a tenth for each token, so that tests know every score.
type counter struct{}

func init() {
	model.Register("counter", func(*modelfile.File) (model.Model, error) { return counter{}, nil })
}

func (counter) Kind() string                    { return "counter" }
func (counter) Save(*modelfile.File) error      { return nil }
func (counter) NewScorer() model.Scorer         { return counter{} }
func (counter) Score(doc *tokenize.Doc) float64 { return min(1, float64(len(doc.Tokens))/10) }

func counterFile(t *testing.T, name, lang string, threshold float64) string {
	file, err := model.Pack(counter{}, modelfile.Header{Recipe: name, Language: lang, Threshold: threshold})
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), name+".model")
	require.NoError(t, file.Write(path))
	return path
}

func load(tb testing.TB, options Options) *Detector {
	d, err := Load(options)
	require.NoError(tb, err)
	return d
}

func recipeOf(r Result) string { return strings.Split(r.Model, "@")[0] }

func TestATagDecidesAndTheModelScoresWithoutIt(t *testing.T) {
	d := load(t, Options{})
	for tagged, c := range map[string]struct {
		plain string
		label Label
	}{
		"Adore cold showers #SARCASM":        {"Adore cold showers", Sarcastic},
		"Adore cold showers #not #mondays 🙃": {"Adore cold showers #mondays 🙃", Sarcastic},
		"Love a 9 hour delay #notsarcastic":  {"Love a 9 hour delay", NotSarcastic},
	} {
		r := d.Classify(tagged)
		assert.Equal(t, []any{c.label, c.label, ByHashtag}, []any{r.Label, r.HashtagLabel, r.DecidedBy}, tagged)
		assert.Equal(t, d.Classify(c.plain).Score, r.Score, tagged)
	}
	assert.Equal(t, d.Classify("I am not going out").Score, d.Classify("I am #not going out").Score)
}

func TestRoutes(t *testing.T) {
	d := load(t, Options{NumericModel: counterFile(t, "numbers", "en", 0.5), Model: counterFile(t, "rest", "en", 0.5)})
	r := d.Classify("waited three hours")
	assert.Equal(t, []any{Numeric, "numbers", []Number{{"three hours", 3, "hour"}}}, []any{r.Route, recipeOf(r), r.Numbers})
	r = d.Classify("@desk42 see you at #Expo2031 https://example.com/77 <3 Model34d gr8")
	assert.Equal(t, []any{General, "rest", []string{"expo2031"}, []string{"desk42"}}, []any{r.Route, recipeOf(r), r.Hashtags, r.Mentions})
	r = d.Classify("rain &amp; no coat &lt;3 it&#39;s fine")
	assert.Equal(t, []any{General, "rain & no coat <3 it's fine", 0}, []any{r.Route, r.Text, len(r.Hashtags)})
}

func TestLanguages(t *testing.T) {
	const spanish, tamil = "No puedo creer que mañana tenemos que trabajar otra vez", "படம் சூப்பர்"
	d := load(t, Options{})
	assert.Equal(t, "ta", d.Classify(tamil).Lang)
	r := d.Classify(spanish)
	assert.Equal(t, []any{Unscored, Decider(""), true, false}, []any{r.Label, r.DecidedBy, r.UnsupportedLanguage, r.Scored})
	r = d.Classify(spanish + " #sarcasm")
	assert.Equal(t, []any{Sarcastic, ByHashtag, false}, []any{r.Label, r.DecidedBy, r.Scored})

	assert.Equal(t, "ml", load(t, Options{Lang: "ML"}).Classify(spanish).Lang)
	assert.True(t, load(t, Options{Model: counterFile(t, "own", "en", 0.5)}).Classify(spanish).Scored)
	r = d.Classify(" \n")
	assert.Equal(t, []any{Unscored, true}, []any{r.Label, r.NoText})
}

func TestTheThresholdItselfIsSarcastic(t *testing.T) {
	threshold := 0.3
	d := load(t, Options{Model: counterFile(t, "own", "en", 0.9), Threshold: &threshold})
	assert.Equal(t, NotSarcastic, d.Classify("a b").Label)
	assert.Equal(t, Sarcastic, d.Classify("a b c").Label)
}

func TestOnlyDoubtfulPostsReachTheSecondStage(t *testing.T) {
	// Around 0.5, a doubt of 0.5 spans the scores from 0.38 to 0.73.
	d := load(t, Options{Model: counterFile(t, "first", "en", 0.5), SecondStage: counterFile(t, "second", "en", 0.65), Doubt: 0.5})
	var deciders []string
	for _, words := range []int{3, 4, 7, 8} {
		deciders = append(deciders, recipeOf(d.Classify(strings.Repeat("a ", words))))
	}
	assert.Equal(t, []string{"first", "second", "second", "first"}, deciders)
	r := d.Classify(strings.Repeat("a ", 6))
	assert.Equal(t, []any{NotSarcastic, 0.65}, []any{r.Label, r.Threshold})

	everything := load(t, Options{SecondStage: counterFile(t, "second", "en", 0.5), Doubt: 100})
	assert.Equal(t, "second", recipeOf(everything.Classify("good soup")))
	assert.Equal(t, "default", recipeOf(everything.Classify("படம் சூப்பர்")), "an English model must not guess at Tamil")
}

func TestBadOptions(t *testing.T) {
	tooHigh := 1.5
	for _, options := range []Options{
		{Threshold: &tooHigh}, {Lang: "fr"}, {SarcasticTags: []string{"a b"}}, {Doubt: -1}, {SecondStage: counterFile(t, "second", "fr", 0.5)},
	} {
		_, err := Load(options)
		require.ErrorIs(t, err, ErrOption)
	}
	_, err := Load(Options{GeneralModel: "missing.model"})
	require.ErrorContains(t, err, "missing.model")
	require.NotErrorIs(t, err, ErrOption)
}

func TestEvidencePointsIntoTheText(t *testing.T) {
	d := load(t, Options{Explain: true})
	for _, text := range []string{"🙄 café &amp; I just love paying $14 for a coffee #sarcasm", strings.Repeat("I just love Mondays. ", 2000)} {
		r := d.Classify(text)
		require.NotEmpty(t, r.Evidence)
		for _, e := range r.Evidence {
			assert.Equal(t, e.Text, string([]rune(r.Text)[e.Start:e.End]))
			assert.NotContains(t, e.Text, "sarcasm")
		}
		assert.Equal(t, load(t, Options{}).Classify(text).Score, r.Score)
	}
}

func TestConcurrentUseGivesTheSameResults(t *testing.T) {
	d := load(t, Options{Explain: true})
	texts := []string{"Love a 9 hour delay #travel", "good soup @ana", "படம் சூப்பர்"}
	var group sync.WaitGroup
	for _, text := range texts {
		want := d.Classify(text)
		group.Go(func() {
			for range 50 {
				got := d.Classify(text)
				assert.Equal(t, want.Score, got.Score)
				assert.ElementsMatch(t, want.Evidence, got.Evidence)
				assert.ElementsMatch(t, want.Hashtags, got.Hashtags)
			}
		})
	}
	group.Wait()
}
