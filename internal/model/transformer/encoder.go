// Package transformer scores posts with BERT and RoBERTa encoders, in float32
// or with weights and activations of one byte.
package transformer

import (
	"errors"
	"math"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model/transformer/subword"
)

// Shape is an encoder's sizes.
type Shape struct {
	Layers    int     `json:"layers"`
	Hidden    int     `json:"hidden"`
	Heads     int     `json:"heads"`
	Inner     int     `json:"inner"` // width of the feed-forward blocks
	Words     int     `json:"words"`
	MaxTokens int     `json:"max_tokens"` // the rest of a longer post is not read
	Epsilon   float32 `json:"epsilon"`
}

// Check refuses sizes that make no encoder.
func (s Shape) Check() error {
	within := func(n, most int) bool { return n > 0 && n <= most }
	if !within(s.Layers, 256) || !within(s.Hidden, 1<<14) || !within(s.Heads, s.Hidden) || s.Hidden%s.Heads != 0 ||
		!within(s.Inner, kernel.MaxInt8Depth) || !within(s.Words, 1<<22) || !within(s.MaxTokens-2, 1<<13) || !(s.Epsilon > 0) {
		return errors.New("its sizes are not those of an encoder")
	}
	return nil
}

// BlockWidths returns the outputs of block i's first dense layer and the inputs of its second.
func (s Shape) BlockWidths(i int) (expanded, mixed int) {
	if Attends(i) {
		return 3 * s.Hidden, s.Hidden
	}
	return s.Inner, s.Inner
}

// Encoder is a model.Model once it has a Head.
type Encoder struct {
	Shape
	Tokenizer *subword.Tokenizer
	Vectors   Table     // a row for each piece
	Places    []float32 // a row for each position, with the first segment's vector added
	Norm      Norm
	Blocks    []Block // two for each layer
	Head      *Head
}

// Block is half a layer: Norm(x + Out(mix(In(x)))). In the first half, In gives
// queries, keys and values, and mix is attention. In the second, mix is GELU.
type Block struct {
	In, Out Linear
	Norm    Norm
}

// Attends reports whether block i is the first half of a layer.
func Attends(i int) bool { return i%2 == 0 }

// Table holds rows of float32, or of bytes with a scale for each row.
type Table struct {
	Floats []float32
	Bytes  []int8
	Scales []float32
}

// Row copies row i into out, whose length is the table's width.
func (t *Table) Row(out []float32, i int) {
	if t.Bytes == nil {
		copy(out, t.Floats[i*len(out):])
		return
	}
	scale := t.Scales[i]
	for j, v := range t.Bytes[i*len(out):][:len(out)] {
		out[j] = float32(v) * scale
	}
}

// Linear is x·W + B.
type Linear struct {
	W, B []float32 // W has a row for each input, and is nil once quantised

	rounded Table     // a row for each output
	balance []float32 // multiplies the inputs of rounded
	packed  *kernel.Int8Weights
}

func (l *Linear) apply(out, x kernel.Matrix, scratch *kernel.Int8Scratch) {
	if l.packed != nil {
		l.packed.Apply(out, x, l.balance, scratch)
		return
	}
	for i := range out.Rows {
		copy(out.Row(i), l.B)
	}
	kernel.MatMulAdd(out, x, kernel.Dense(l.W, x.Cols, out.Cols))
}

// Norm is layer normalisation.
type Norm struct{ Gain, Bias []float32 }

// Apply standardises x in place, sets out, which may be x, to the result, and
// returns the factor that x was scaled by.
func (n Norm) Apply(out, x []float32, epsilon float32) float32 {
	size := float32(len(x))
	kernel.Rescale(x, 1, -kernel.Sum(x)/size)
	factor := float32(1 / math.Sqrt(float64(kernel.Dot(x, x)/size+epsilon)))
	kernel.Rescale(x, factor, 0)
	kernel.Product(out, x, n.Gain)
	kernel.Axpy(1, n.Bias, out)
	return factor
}

// Head turns the first token's state into log-odds: Out·tanh(Pool·x + PoolBias) + OutBias.
type Head struct {
	Pool, PoolBias []float32 // Pool has a row for each output
	Out, OutBias   []float32 // OutBias has one element
}

func (h *Head) logit(x []float32) float32 {
	sum := float64(h.OutBias[0])
	for i, weight := range h.Out {
		sum += float64(weight) * math.Tanh(float64(kernel.Dot(h.Pool[i*len(x):][:len(x)], x)+h.PoolBias[i]))
	}
	return float32(sum)
}

// Batch is texts' ids end to end, without padding.
type Batch struct {
	IDs  []int32
	Ends []int
}

// Reset empties the batch and keeps its memory.
func (b *Batch) Reset() { b.IDs, b.Ends = b.IDs[:0], b.Ends[:0] }

// Span returns the rows of text i.
func (b *Batch) Span(i int) (start, end int) {
	if i > 0 {
		start = b.Ends[i-1]
	}
	return start, b.Ends[i]
}

// Add appends a text to batch.
func (e *Encoder) Add(batch *Batch, text string) {
	batch.IDs = e.Tokenizer.Append(batch.IDs, text, e.MaxTokens)
	batch.Ends = append(batch.Ends, len(batch.IDs))
}

// Embed writes the first block's input, a row for each of batch's ids.
func (e *Encoder) Embed(out kernel.Matrix, batch *Batch) {
	for text := range batch.Ends {
		start, end := batch.Span(text)
		for place, id := range batch.IDs[start:end] {
			row := out.Row(start + place)
			e.Vectors.Row(row, int(id))
			kernel.Axpy(1, e.Places[place*e.Hidden:][:e.Hidden], row)
			e.Norm.Apply(row, row, e.Epsilon)
		}
	}
}
