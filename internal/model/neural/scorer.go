package neural

import (
	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// network is a Model with its weights laid out for scoring.
type network struct {
	*Architecture
	vocabulary Vocabulary
	embedding  kernel.Matrix
	banks      []bank
	recurrent  []*recurrentLayer
	output     linear
}

func (m *Model) compile() *network {
	n := &network{Architecture: &m.architecture, vocabulary: NewVocabulary(m.words), embedding: m.embedding, output: m.layers.Output}
	for _, filters := range m.layers.Banks {
		n.banks = append(n.banks, newBank(m.embedding, filters))
	}
	padding := kernel.Matrix{Data: m.embedding.Row(Padding), Rows: n.MaxTokens, Cols: n.Dim, Stride: 0, Step: 1}
	for _, weights := range m.layers.Recurrent {
		layer := newRecurrentLayer(n.Cell, weights[0], weights[1])
		if n.Prepad {
			padding = layer.pad(padding)
		}
		n.recurrent = append(n.recurrent, layer)
	}
	return n
}

type scorer struct {
	*network
	rows     []int32
	sums     []int16
	features kernel.Matrix // the embedded text, or its pools
	memories []*layerMemory
}

// NewScorer implements model.Model.
func (m *Model) NewScorer() model.Scorer {
	s := &scorer{network: m.compiled()}
	if len(s.banks) > 0 {
		s.features, s.sums = zeros(s.PoolCount(), len(s.banks)*s.Filters), make([]int16, paddedFilters(s.Filters))
	} else {
		s.features = zeros(s.MaxTokens, s.Dim)
	}
	for _, layer := range s.recurrent {
		s.memories = append(s.memories, layer.newMemory(s.features.Rows))
	}
	return s
}

func (s *scorer) Score(doc *tokenize.Doc) float64 {
	s.rows = s.vocabulary.Append(s.rows[:0], s.Cut(doc.Tokens))
	x, padding := s.features, 0
	if len(s.banks) > 0 {
		s.convolve()
	} else {
		x = s.embed()
	}
	if s.Prepad {
		padding = s.MaxTokens - x.Rows
	}
	for i, layer := range s.recurrent {
		x = layer.run(s.memories[i], x, padding)
	}
	if !s.Mean {
		x = x.Slice(x.Rows-1, x.Rows)
	}
	var sum float32
	for t := range x.Rows {
		sum += kernel.Dot(x.Data[t*x.Stride:][:x.Cols], s.output.weights.Data)
	}
	return model.Sigmoid(float64(sum/float32(x.Rows) + s.output.bias[0]))
}

func (s *scorer) embed() kernel.Matrix {
	kernel.Prefetch(s.embedding.Data, s.Dim, s.rows)
	dim := s.Dim
	for t, row := range s.rows {
		copy(s.features.Data[t*dim:][:dim], s.embedding.Data[int(row)*dim:])
	}
	return s.features.Slice(0, len(s.rows))
}

func (s *scorer) convolve() {
	for padded := s.PaddedLength(len(s.rows)); len(s.rows) < padded; {
		s.rows = append(s.rows, Padding)
	}
	pool := 0
	for start, end := range s.Pools(len(s.rows)) {
		for i := range s.banks {
			s.banks[i].apply(s.features.Row(pool)[i*s.Filters:], s.rows[start:end], s.sums)
		}
		pool++
	}
}
