package fastnet

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/magnitude"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/model/fast"
	"github.com/deadpan/deadpan/training/corpus"
	"github.com/deadpan/deadpan/training/recipe"
)

// blend weighs the network against the n-grams on held-out posts, starting from
// half each. On their own training posts both look better than they are.
func blend(m *fast.Model, dev []recipe.Example) {
	scorer := m.Scorer()
	lessons, rows := make([]lesson, len(dev)), make([][]float64, len(dev))
	for i, example := range dev {
		features, head := scorer.Features(example.Doc), &m.General
		network, grams := head.Bias+head.FilterScale*float64(kernel.DotInt16(head.Filters, features.Filters)), features.Grams/gramSteps
		lessons[i], rows[i] = newLesson(example.Doc, example.Sarcastic, 1), []float64{network, grams, 1}
		lessons[i].prior = float32(network+grams) / 2
	}
	change := fitLogistic(lessons, rows, []float64{20, 20, 1})
	for _, head := range []*fast.Head{&m.General, &m.Numeric} {
		share := 0.5 + change[0]
		head.FilterScale, head.GramScale, head.Bias = head.FilterScale*share, (0.5+change[1])/gramSteps, head.Bias*share+change[2]
	}
}

// specialise fits the numeric head, which starts as the general one, to the
// posts with a quantity, and adds their magnitudes. It comes before the n-grams
// are blended in: they know their training posts by heart, and would leave
// nothing true to learn.
func specialise(m *fast.Model, lessons []lesson) {
	numeric := slices.DeleteFunc(slices.Clone(lessons), func(l lesson) bool { return len(l.doc.Quantities) == 0 })
	if m.Knowledge != "" {
		m.Numeric.Magnitude = make([]float64, magnitude.NumFeatures)
	}
	refit(m, &m.Numeric, numeric, float64(len(numeric))/5+50, 20)
}

// refit moves a head's weights towards the lessons. Their overall level and
// confidence are fitted too but not kept, so the score's scale stays as it was.
func refit(m *fast.Model, head *fast.Head, lessons []lesson, filterRidge, magnitudeRidge float64) {
	if len(lessons) == 0 {
		return
	}
	filters, scorer := len(head.Filters), m.Scorer()
	rows, means, spreads := make([][]float64, len(lessons)), make([]float64, filters), make([]float64, filters)
	for i := range lessons {
		features := scorer.Features(lessons[i].doc)
		logit := head.Logit(features)
		row := make([]float64, filters, filters+len(head.Magnitude)+2)
		for f, value := range features.Filters {
			row[f] = float64(value)
			means[f] += row[f] / float64(len(lessons))
			spreads[f] += row[f] * row[f] / float64(len(lessons))
		}
		lessons[i].prior, rows[i] = float32(logit), append(append(row, features.Magnitude[:len(head.Magnitude)]...), 1, logit/4)
	}
	for f := range spreads {
		spreads[f] = math.Sqrt(max(spreads[f]-means[f]*means[f], 1))
	}
	for _, row := range rows {
		for f := range filters {
			row[f] = (row[f] - means[f]) / spreads[f]
		}
	}
	ridge := slices.Concat(slices.Repeat([]float64{filterRidge}, filters), slices.Repeat([]float64{magnitudeRidge}, len(head.Magnitude)), []float64{0.1, 0.1})
	change := fitLogistic(lessons, rows, ridge)
	floats.Scale(1/max(1, 1+change[len(change)-1]/4), change)

	weights := make([]float64, filters)
	for f := range weights {
		weights[f] = head.FilterScale*float64(head.Filters[f]) + change[f]/spreads[f]
		head.Bias -= change[f] * means[f] / spreads[f]
	}
	setFilterWeights(head, weights)
	head.Magnitude = slices.Clone(head.Magnitude)
	for i := range head.Magnitude {
		head.Magnitude[i] += change[filters+i]
	}
}

// calibrate makes each route's score a probability on the held-out posts, for
// a feed of which baseRate is sarcastic.
func calibrate(m *fast.Model, dev []recipe.Example, baseRate float64) {
	shift := model.Logit(baseRate) - model.Logit(float64(corpus.CountSarcastic(dev))/float64(len(dev)))
	scorer := m.Scorer()
	for _, head := range []*fast.Head{&m.General, &m.Numeric} {
		var lessons []lesson
		var rows [][]float64
		for _, example := range dev {
			if m.Head(example.Doc) == head {
				l := newLesson(example.Doc, example.Sarcastic, 1)
				l.prior = float32(head.Logit(scorer.Features(example.Doc)))
				lessons, rows = append(lessons, l), append(rows, []float64{float64(l.prior), 1})
			}
		}
		change := fitLogistic(lessons, rows, []float64{5, 1})
		slope := 1 + change[0]
		head.FilterScale, head.GramScale, head.Bias = head.FilterScale*slope, head.GramScale*slope, head.Bias*slope+change[1]+shift
		for i := range head.Magnitude {
			head.Magnitude[i] *= slope
		}
	}
}
