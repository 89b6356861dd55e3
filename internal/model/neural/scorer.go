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
	// Without a convolution, wordSums holds what each word adds to the first layer's gates.
	wordSums  kernel.Matrix
	banks     []bank
	recurrent []*recurrentLayer
	output    linear
}

func (m *Model) compile() *network {
	n := &network{Architecture: &m.architecture, vocabulary: NewVocabulary(m.words), output: m.layers.Output}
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
	if len(n.banks) == 0 {
		n.wordSums = zeros(m.embedding.Rows, len(n.recurrent[0].inputBias))
		n.recurrent[0].project(n.wordSums, m.embedding)
	}
	return n
}

type scorer struct {
	*network
	rows     []int32
	sums     []int16
	pools    kernel.Matrix
	memories []*layerMemory
}

// NewScorer implements model.Model.
func (m *Model) NewScorer() model.Scorer {
	s := &scorer{network: m.compiled()}
	steps := s.MaxTokens
	if len(s.banks) > 0 {
		steps = s.PoolCount()
		s.pools, s.sums = zeros(steps, len(s.banks)*s.Filters), make([]int16, paddedFilters(s.Filters))
	}
	for _, layer := range s.recurrent {
		s.memories = append(s.memories, layer.newMemory(steps))
	}
	return s
}

func (s *scorer) Score(doc *tokenize.Doc) float64 {
	s.rows = s.vocabulary.Append(s.rows[:0], s.Cut(doc.Tokens))
	x, padding, next := s.pools, 0, 0
	if s.Prepad {
		padding = s.MaxTokens - len(s.rows)
	}
	if len(s.banks) > 0 {
		s.convolve()
	} else {
		s.lookUpSums()
		x, next = s.recurrent[0].run(s.memories[0], len(s.rows), padding), 1
	}
	for i := next; i < len(s.recurrent); i++ {
		s.recurrent[i].project(s.memories[i].fromInput, x)
		x = s.recurrent[i].run(s.memories[i], x.Rows, padding)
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

func (s *scorer) lookUpSums() {
	table, stride, first := s.wordSums.Data, s.wordSums.Stride, s.recurrent[0]
	sums, gates := s.memories[0].fromInput.Data, first.units*first.cell.Gates()
	for t, row := range s.rows {
		copy(sums[t*stride:][:gates], table[int(row)*stride:])
	}
}

func (s *scorer) convolve() {
	for padded := s.PaddedLength(len(s.rows)); len(s.rows) < padded; {
		s.rows = append(s.rows, Padding)
	}
	pool := 0
	for start, end := range s.Pools(len(s.rows)) {
		for i := range s.banks {
			s.banks[i].apply(s.pools.Row(pool)[i*s.Filters:], s.rows[start:end], s.sums)
		}
		pool++
	}
}
