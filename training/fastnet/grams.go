package fastnet

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/model/fast"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// gramModel is logistic regression over hashed n-grams, fitted by Adagrad.
type gramModel struct {
	weights  []gramWeight
	bias     gramWeight
	spellsIt bool // whether character n-grams count

	words    []fast.Word
	hashes   []uint64
	spelling fast.Spelling
	features []gramFeature
}

type gramWeight struct{ value, squares float32 }

type gramFeature struct {
	index uint32
	value float32
}

// damping is added to Adagrad's sum of squares. Without it a feature's first
// sighting would move it a whole step, and rare n-grams would be memorised.
const damping = 0.25

func (w *gramWeight) step(rate, gradient float32) {
	w.squares += gradient * gradient
	w.value -= rate * gradient / float32(math.Sqrt(float64(w.squares+damping)))
}

func newGramModel(bits int, withSpelling bool) *gramModel {
	return &gramModel{weights: make([]gramWeight, 1<<bits), spellsIt: withSpelling}
}

func (g *gramModel) featuresOf(doc *tokenize.Doc) []gramFeature {
	g.words = fast.AppendWords(g.words[:0], doc)
	g.hashes = fast.AppendContextGrams(g.hashes[:0], g.words)
	mask, scale := uint64(len(g.weights)-1), float32(1/fast.GramNorm(len(g.words)))
	features := g.features[:0]
	for _, hash := range g.hashes {
		features = append(features, gramFeature{uint32(hash & mask), scale})
	}
	for _, word := range g.words {
		if features = append(features, gramFeature{uint32(word.Key & mask), scale}); !g.spellsIt {
			continue
		}
		g.spelling.Spell(doc, word)
		for _, hash := range g.spelling.Grams {
			features = append(features, gramFeature{uint32(hash & mask), scale * float32(g.spelling.Share)})
		}
	}
	g.features = features
	return features
}

func (g *gramModel) fit(ctx context.Context, lessons []lesson, epochs int, rate float64, seed uint64) error {
	random := rand.New(rand.NewPCG(seed, 2))
	for epoch := range epochs {
		for done, i := range random.Perm(len(lessons)) {
			if done%4096 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			l := &lessons[i]
			features, logit := g.featuresOf(l.doc), l.prior+g.bias.value
			for _, f := range features {
				logit += g.weights[f.index].value * f.value
			}
			left := 1 - (float64(epoch)+float64(done)/float64(len(lessons)))/float64(epochs)
			step, gradient := float32(2*rate*left), l.weight*(float32(model.Sigmoid(float64(logit)))-l.target)
			for _, f := range features {
				g.weights[f.index].step(step, gradient*f.value)
			}
			g.bias.step(step, gradient)
		}
	}
	return nil
}

// gramSteps is the integer steps in one unit of weight. It leaves an int16
// room for a word's sum of ±32.
const gramSteps = 1024

func toInt16(value float64) int16 {
	return int16(min(max(math.Round(value), math.MinInt16), math.MaxInt16))
}

// export gives m the n-grams and the vocabulary. No head weighs them yet.
func (g *gramModel) export(m *fast.Model, words *lexicon) {
	m.Grams = make([]int16, len(g.weights))
	for i, weight := range g.weights {
		m.Grams[i] = toInt16(float64(weight.value) * gramSteps)
	}
	m.Vocabulary = fast.NewVocabulary(words.listed)
	for i, entry := range words.entries[:words.listed] {
		g.spelling.Spell(entry.doc, entry.word)
		m.Vocabulary.Set(entry.word.Key, words.row(int32(i)), g.spelling.Weight(m.Grams, entry.word.Key))
	}
}
