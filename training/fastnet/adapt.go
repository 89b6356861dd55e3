package fastnet

import (
	"context"
	"fmt"
	"math/bits"
	"slices"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/model/fast"
	"github.com/deadpan/deadpan/training/recipe"
)

// adapt learns only what the base gets wrong on the new posts: a small move of
// each head, and corrections to those posts' words and word pairs. All other
// weights and the score's scale stay, so the base's threshold still holds.
func adapt(ctx context.Context, job *recipe.Job) (model.Model, error) {
	if job.Base.Kind != fast.Kind {
		return nil, fmt.Errorf("the base model is a %q, which this recipe cannot start from", job.Base.Kind)
	}
	m, err := fast.Load(job.Base)
	if err != nil {
		return nil, fmt.Errorf("base model: %w", err)
	}
	m.Vocabulary, m.Grams = slices.Clone(m.Vocabulary), slices.Clone(m.Grams)

	job.Progress("adapting", 0, 1, "")
	var lessons []lesson
	ridge := job.Settings.Float("adapt-ridge")
	for _, head := range []*fast.Head{&m.General, &m.Numeric} {
		var routed []lesson
		for _, example := range job.Train {
			if m.Head(example.Doc) == head {
				routed = append(routed, newLesson(example.Doc, example.Sarcastic, 1))
			}
		}
		refit(m, head, routed, ridge, ridge)
		lessons = append(lessons, routed...)
	}
	settlePriors(m, lessons)

	corrections := newGramModel(bits.TrailingZeros(uint(len(m.Grams))), false)
	if err := corrections.fit(ctx, lessons, job.Settings.Int("gram-epochs"), job.Settings.Float("adapt-rate"), job.Seed); err != nil {
		return nil, err
	}
	corrections.addTo(m, lessons)
	job.Progress("adapting", 1, 1, "")
	return m, nil
}

// settlePriors sets each lesson's prior to m's log-odds, shifted to the
// lessons' own share of sarcasm, which would otherwise seep into common words.
func settlePriors(m *fast.Model, lessons []lesson) {
	scorer := m.Scorer()
	for i := range lessons {
		lessons[i].prior = float32(m.Head(lessons[i].doc).Logit(scorer.Features(lessons[i].doc)))
	}
	shift := fitLogistic(lessons, slices.Repeat([][]float64{{1}}, len(lessons)), []float64{0.1})
	for i := range lessons {
		lessons[i].prior += float32(shift[0])
	}
}

// addTo adds the weights to m's. A listed word keeps its own sum, so it is
// corrected there too.
func (g *gramModel) addTo(m *fast.Model, lessons []lesson) {
	if m.General.GramScale <= 0 {
		return // the base does not use its n-grams
	}
	corrected := func(old int16, hash uint64) int16 {
		return toInt16(float64(old) + float64(g.weights[hash&uint64(len(g.weights)-1)].value)/m.General.GramScale)
	}
	for i, old := range m.Grams {
		m.Grams[i] = corrected(old, uint64(i))
	}
	done := map[uint64]bool{}
	for _, l := range lessons {
		for _, word := range fast.AppendWords(g.words[:0], l.doc) {
			if row, weight, listed := m.Vocabulary.Get(word.Key); listed && !done[word.Key] {
				m.Vocabulary.Set(word.Key, row, corrected(weight, word.Key))
				done[word.Key] = true
			}
		}
	}
}
