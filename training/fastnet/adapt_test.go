package fastnet

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/bundled"
	"github.com/deadpan/deadpan/internal/labeltag"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/sharedtest"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/eval"
	"github.com/deadpan/deadpan/training/recipe"
)

func adaptBundled(t *testing.T, examples []recipe.Example) (base, adapted model.Model) {
	file, err := bundled.Open("en")
	require.NoError(t, err)
	base, err = model.Load(file)
	require.NoError(t, err)
	job := &recipe.Job{Train: examples, Base: file, Settings: Recipes[0].Defaults(), Progress: func(string, int, int, string) {}}
	adapted, err = adapt(t.Context(), job)
	require.NoError(t, err)
	return base, adapted
}

func TestAdaptingLearnsAFeedsOwnWordsAndKeepsTheRest(t *testing.T) {
	var examples []recipe.Example
	for _, place := range []string{"north", "south", "east", "west", "city", "harbour", "airport", "market"} {
		for _, day := range []string{"monday", "tuesday", "today", "tonight", "again"} {
			examples = append(examples,
				recipe.Example{Doc: tokenize.Parse("classic zorvex at the " + place + " " + day), Sarcastic: true},
				recipe.Example{Doc: tokenize.Parse("new timetable at the " + place + " " + day)})
		}
	}
	base, adapted := adaptBundled(t, examples)
	gain := func(text string) float64 {
		doc := tokenize.Parse(text)
		return model.Logit(adapted.NewScorer().Score(doc)) - model.Logit(base.NewScorer().Score(doc))
	}
	learned := gain("classic zorvex")
	assert.Greater(t, learned, 0.2)
	assert.InDelta(t, 0, gain("we watched a film about whales"), learned/2)
}

func TestAdaptingToOneSourceOfDev(t *testing.T) {
	rows := sharedtest.Corpus(t, "en/dev")
	auc := func(m model.Model, examples []recipe.Example) float64 {
		outcomes, err := eval.ScoreExamples(t.Context(), m, examples)
		require.NoError(t, err)
		return *eval.Measure(outcomes).AUC
	}
	var gains float64
	for _, source := range []string{"isarcasmeval", "ghosh2017", "ghosh2016", "bamman2015", "cliche2014", "kaggle-clean", "atran2014", "swadhin2015"} {
		var own, elsewhere []recipe.Example
		for _, row := range rows {
			example := recipe.Example{Doc: tokenize.Parse(tokenize.DecodeEntities(row.Text)), Sarcastic: row.Label == 1}
			if labeltag.Default.Strip(example.Doc); row.Source == source {
				own = append(own, example)
			} else {
				elsewhere = append(elsewhere, example)
			}
		}
		rand.New(rand.NewPCG(1, 2)).Shuffle(len(own), func(i, j int) { own[i], own[j] = own[j], own[i] })
		base, adapted := adaptBundled(t, own[:500])
		gain, cost := auc(adapted, own[500:])-auc(base, own[500:]), auc(base, elsewhere)-auc(adapted, elsewhere)
		t.Logf("%s: AUC %+.4f on its other posts, %+.4f elsewhere", source, gain, -cost)
		assert.Less(t, cost, 0.01, source)
		gains += gain
	}
	assert.Positive(t, gains)
}
