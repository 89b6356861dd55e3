package fastnet

import (
	"math/rand/v2"

	"github.com/deadpan/deadpan/internal/magnitude"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/recipe"
)

// lesson is a post with the probability to learn for it.
type lesson struct {
	doc            *tokenize.Doc
	target, weight float32
	// prior is log-odds that are settled already, so that only the rest is learned.
	prior float32
}

func newLesson(doc *tokenize.Doc, sarcastic bool, weight float64) lesson {
	l := lesson{doc: doc, weight: float32(weight)}
	if sarcastic {
		l.target = 1
	}
	return l
}

// plan gathers the labelled posts, the unlabelled ones and generated pairs.
func plan(job *recipe.Job, knowledge string, heedTeacher bool) ([]lesson, error) {
	weights, share := originWeights(job), float32(job.Settings.Float("teacher-share"))
	taught := func(e recipe.Example) float32 { return float32(model.Sigmoid(float64(e.Teacher))) }
	lessons := make([]lesson, 0, len(job.Train)+len(job.Unlabelled))
	numeric := 0
	for _, example := range job.Train {
		l := newLesson(example.Doc, example.Sarcastic, weights[example.Origin])
		if example.Taught && heedTeacher {
			l.target += share * (taught(example) - l.target)
		}
		lessons = append(lessons, l)
		numeric += min(len(example.Doc.Quantities), 1)
	}
	for _, example := range job.Unlabelled {
		l := newLesson(example.Doc, false, job.Settings.Float("unlabelled-weight"))
		if example.Taught && heedTeacher {
			l.target, l.weight = float32(job.Settings.Float("taught-share"))*taught(example), float32(job.Settings.Float("taught-weight"))
		}
		if l.weight > 0 {
			lessons = append(lessons, l)
		}
	}
	table, err := magnitude.Parse(knowledge)
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(job.Seed, 1))
	return appendPairs(lessons, table, int(job.Settings.Float("pairs")*float64(numeric)), random), nil
}

// originWeights keeps one corpus's style from standing for the label: a corpus
// of sarcasm alone counts for less, and a small one is not drowned.
func originWeights(job *recipe.Job) map[string]float64 {
	posts, sincere := map[string]int{}, map[string]int{}
	for _, example := range job.Train {
		if posts[example.Origin]++; !example.Sarcastic {
			sincere[example.Origin]++
		}
	}
	const enoughForACorpus = 500 // below it, a "source" is more likely a row's own note
	weights := map[string]float64{}
	for origin, count := range posts {
		switch {
		case count < enoughForACorpus:
			weights[origin] = 1
		case sincere[origin] == 0:
			weights[origin] = job.Settings.Float("one-class-weight")
		case count < len(job.Train)/100:
			weights[origin] = job.Settings.Float("small-corpus-weight")
		default:
			weights[origin] = 1
		}
	}
	return weights
}
