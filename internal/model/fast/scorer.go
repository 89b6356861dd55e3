package fast

import (
	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/magnitude"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// Features are what the tables make of a post.
type Features struct {
	Filters   []int16
	Grams     float64
	Magnitude magnitude.Features // set only for the numeric route
}

// Scorer holds one goroutine's scratch memory.
type Scorer struct {
	model      *Model
	magnitudes *magnitude.Reader
	words      []Word
	rows       []int32
	grams      []uint64
	places     []int32
	spelling   Spelling
	features   Features
}

// NewScorer implements model.Model.
func (m *Model) NewScorer() model.Scorer { return m.Scorer() }

// Scorer is NewScorer with its concrete type.
func (m *Model) Scorer() *Scorer {
	return &Scorer{model: m, magnitudes: m.magnitudes.NewReader(), features: Features{Filters: make([]int16, len(m.Bias))}}
}

// Head returns the head of doc's route.
func (m *Model) Head(doc *tokenize.Doc) *Head {
	if len(doc.Quantities) > 0 {
		return &m.Numeric
	}
	return &m.General
}

// Score implements model.Scorer.
func (s *Scorer) Score(doc *tokenize.Doc) float64 {
	return model.Sigmoid(s.model.Head(doc).Logit(s.Features(doc)))
}

// Readings implements model.NumberReader.
func (s *Scorer) Readings(doc *tokenize.Doc) []magnitude.Reading {
	return s.magnitudes.Read(doc)
}

// Features returns a value that is valid until the next call.
func (s *Scorer) Features(doc *tokenize.Doc) *Features {
	m := s.model
	s.words = AppendWords(s.words[:0], doc)
	s.grams = AppendContextGrams(s.grams[:0], s.words)

	// Most of the time goes in waiting for memory, so the waits are overlapped.
	s.places = s.places[:0]
	for _, word := range s.words {
		s.places = append(s.places, int32(word.Key&uint64(len(m.Vocabulary)-1)))
	}
	kernel.Prefetch(m.Vocabulary, 1, s.places)
	s.places = s.places[:0]
	for _, hash := range s.grams {
		s.places = append(s.places, int32(hash&uint64(len(m.Grams)-1)))
	}
	kernel.Prefetch(m.Grams, 1, s.places)

	rows, sum := s.rows[:0], 0
	rows = append(rows, StartRow)
	for _, word := range s.words {
		row, weight, known := m.Vocabulary.Get(word.Key)
		if !known {
			s.spelling.Spell(doc, word)
			row, weight = s.spelling.Row, s.spelling.Weight(m.Grams, word.Key)
		}
		rows, sum = append(rows, row), sum+int(weight)
	}
	s.rows = PadRows(rows, m.Width)

	if len(doc.Quantities) > 0 && len(m.Numeric.Magnitude) > 0 {
		s.features.Magnitude = s.magnitudes.Features(doc)
	}
	kernel.ConvMax(s.features.Filters, m.Table, m.Width, s.rows, m.Bias)
	for _, place := range s.places {
		sum += int(m.Grams[place])
	}
	s.features.Grams = float64(sum) / GramNorm(len(s.words))
	return &s.features
}
