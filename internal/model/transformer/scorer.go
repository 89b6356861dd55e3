package transformer

import (
	"math"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// batchTokens is enough rows to repay reading the weights, and few enough to stay in the cache.
const batchTokens = 256

// Scorer holds one goroutine's scratch memory.
type Scorer struct {
	encoder *Encoder
	batch   Batch
	logits  []float32

	state, next, expanded, mixed, shares []float32
	int8                                 kernel.Int8Scratch
	// watch, if set, sees the input of every dense layer.
	watch func(l *Linear, x kernel.Matrix)
}

// NewScorer returns a *Scorer.
func (e *Encoder) NewScorer() model.Scorer { return &Scorer{encoder: e} }

// Score returns the probability that doc is sarcastic.
func (s *Scorer) Score(doc *tokenize.Doc) float64 {
	return model.Sigmoid(float64(s.Logits(Text(doc))[0]))
}

// Logits returns each text's log-odds, which do not depend on the other texts.
// Many at once are faster. The next call reuses the result.
func (s *Scorer) Logits(texts ...string) []float32 {
	s.logits = s.logits[:0]
	for i, text := range texts {
		if s.encoder.Add(&s.batch, text); len(s.batch.IDs) < batchTokens && i+1 < len(texts) {
			continue
		}
		firsts := s.encode()
		for row := range firsts.Rows {
			logit := s.encoder.Head.logit(firsts.Row(row))
			if math.IsNaN(float64(logit)) { // finite weights can still overflow
				logit = 0
			}
			s.logits = append(s.logits, logit)
		}
		s.batch.Reset()
	}
	return s.logits
}

// encode returns the last state of each text's first token.
func (s *Scorer) encode() kernel.Matrix {
	e := s.encoder
	x := Reshape(&s.state, len(s.batch.IDs), e.Hidden)
	e.Embed(x, &s.batch)
	for i := range e.Blocks {
		block := &e.Blocks[i]
		mixed := Reshape(&s.expanded, x.Rows, len(block.In.B))
		s.apply(&block.In, mixed, x)
		if Attends(i) {
			mixed, x = s.attend(mixed, x, i+2 == len(e.Blocks))
		} else {
			kernel.GELU(mixed.Data, nil)
		}
		next := Reshape(&s.next, x.Rows, e.Hidden)
		s.apply(&block.Out, next, mixed)
		for row := range x.Rows {
			kernel.Axpy(1, x.Row(row), next.Row(row))
			block.Norm.Apply(x.Row(row), next.Row(row), e.Epsilon)
		}
	}
	return x
}

func (s *Scorer) apply(l *Linear, out, x kernel.Matrix) {
	if s.watch != nil {
		s.watch(l, x)
	}
	l.apply(out, x, &s.int8)
}

// attend returns the attention's output and the rows of x that go with it.
func (s *Scorer) attend(all, x kernel.Matrix, firstOnly bool) (mixed, kept kernel.Matrix) {
	mixed, rows := Reshape(&s.mixed, x.Rows, x.Cols), 0
	for text := range s.batch.Ends {
		start, end := s.batch.Span(text)
		a := Attention{Heads: s.encoder.Heads, Queries: end - start}
		if firstOnly {
			a.Queries = 1
			copy(x.Row(text), x.Row(start))
		}
		a.Apply(mixed.Slice(rows, rows+a.Queries), all.Slice(start, end), Reshape(&s.shares, end-start, a.Heads*a.Queries))
		rows += a.Queries
	}
	return mixed.Slice(0, rows), x.Slice(0, rows)
}
