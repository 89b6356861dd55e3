package finetune

import (
	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model/transformer"
)

// The inputs of a block's operation.
const (
	inState = iota
	inW1
	inB1
	inW2
	inB2
	inGain
	inBias
)

// block is a transformer.Block as one fused operation. Its residual path lies
// inside it, so gorgonia never has to add gradients over rows that are not in use.
type block struct {
	*network
	weights *transformer.Block
	index   int
	frozen  bool
	*tape
}

// tape is what a forward pass leaves for the backward one.
type tape struct {
	expanded, mixed, standard, slopes, factors []float32
	shares                                     [][]float32 // for each text
	masks                                      [][]float32 // for each row; empty without dropout
}

// narrows reports whether the block keeps only each text's first token.
func (b *block) narrows() bool { return b.index == 2*b.encoder.Layers-2 }

// rows returns how many rows of the block's input and output are in use.
func (b *block) rows() (in, out int) {
	switch tokens, texts := len(b.batch.IDs), len(b.batch.Ends); {
	case b.narrows():
		return tokens, texts
	case b.index == 2*b.encoder.Layers-1:
		return texts, texts
	default:
		return tokens, tokens
	}
}

// residual returns the row of the input that is added to this row of the output.
func (b *block) residual(row int) int {
	if b.narrows() {
		row, _ = b.batch.Span(row)
	}
	return row
}

// views shapes the tape for the present batch.
func (b *block) views() (expanded, mixed, standard kernel.Matrix) {
	in, out := b.rows()
	expanded = transformer.Reshape(&b.expanded, in, len(b.weights.In.B))
	if mixed = expanded; transformer.Attends(b.index) {
		mixed = transformer.Reshape(&b.mixed, out, b.encoder.Hidden)
	}
	return expanded, mixed, transformer.Reshape(&b.standard, out, b.encoder.Hidden)
}

// Forward may write out over its input.
func (b *block) Forward(out kernel.Matrix, in []kernel.Matrix) {
	expanded, mixed, standard := b.views()
	x := in[inState].Slice(0, expanded.Rows)
	b.affine(expanded, x, &b.weights.In)
	switch {
	case transformer.Attends(b.index):
		b.attend(mixed, expanded)
	case b.frozen:
		spread(mixed.Rows, func(row int) { kernel.GELU(mixed.Row(row), nil) })
	default:
		slopes := transformer.Reshape(&b.slopes, mixed.Rows, mixed.Cols)
		spread(mixed.Rows, func(row int) { kernel.GELU(mixed.Row(row), slopes.Row(row)) })
	}
	b.affine(standard, mixed, &b.weights.Out)

	factors := transformer.Reshape(&b.factors, standard.Rows, 1).Data
	b.masks = b.masks[:0]
	for range standard.Rows {
		if !b.frozen && b.noise != nil {
			b.masks = append(b.masks, b.drawMask())
		}
	}
	spread(standard.Rows, func(row int) {
		sum := standard.Row(row)
		if len(b.masks) > 0 {
			kernel.Product(sum, sum, b.masks[row])
		}
		kernel.Axpy(1, x.Row(b.residual(row)), sum)
		factors[row] = b.weights.Norm.Apply(out.Row(row), sum, b.encoder.Epsilon)
	})
}

func (b *block) affine(out, x kernel.Matrix, l *transformer.Linear) {
	spread(out.Rows, func(row int) { copy(out.Row(row), l.B) })
	b.multiply(out, x, kernel.Dense(l.W, x.Cols, out.Cols), true)
}

func (b *block) Backward(gradients, in []kernel.Matrix, _, outGradient kernel.Matrix) {
	expanded, mixed, standard := b.views()
	x, dx := in[inState].Slice(0, expanded.Rows), gradients[inState].Slice(0, expanded.Rows)
	dSum := transformer.Reshape(&b.dSum, standard.Rows, standard.Cols)
	b.normBackward(dSum, standard, outGradient, gradients[inGain].Data, gradients[inBias].Data)
	clear(dx.Data[:dx.Rows*dx.Cols])
	spread(dSum.Rows, func(row int) {
		if copy(dx.Row(b.residual(row)), dSum.Row(row)); len(b.masks) > 0 {
			kernel.Product(dSum.Row(row), dSum.Row(row), b.masks[row])
		}
	})

	dMixed := transformer.Reshape(&b.dMixed, mixed.Rows, mixed.Cols)
	b.multiply(dMixed, dSum, in[inW2].T(), false)
	b.weightGradients(gradients[inW2], gradients[inB2].Data, mixed, dSum)

	dExpanded := dMixed
	if transformer.Attends(b.index) {
		dExpanded = transformer.Reshape(&b.dExpanded, expanded.Rows, expanded.Cols)
		b.attendBackward(dExpanded, expanded, dMixed)
	} else {
		slopes := transformer.Reshape(&b.slopes, mixed.Rows, mixed.Cols)
		spread(mixed.Rows, func(row int) { kernel.Product(dMixed.Row(row), dMixed.Row(row), slopes.Row(row)) })
	}
	if b.index > 2*b.frozenLayers {
		b.multiply(dx, dExpanded, in[inW1].T(), true)
	}
	b.weightGradients(gradients[inW1], gradients[inB1].Data, x, dExpanded)
}

func (b *block) weightGradients(dW kernel.Matrix, dB []float32, x, dOut kernel.Matrix) {
	b.multiply(dW, x.T(), dOut, false)
	clear(dB)
	for row := range dOut.Rows {
		kernel.Axpy(1, dOut.Row(row), dB)
	}
}

func (b *block) normBackward(dSum, standard, dOut kernel.Matrix, dGain, dBias []float32) {
	clear(dGain)
	clear(dBias)
	for row := range dSum.Rows {
		d, unit, factor, size := dSum.Row(row), standard.Row(row), b.factors[:dSum.Rows][row], float32(dSum.Cols)
		kernel.Axpy(1, dOut.Row(row), dBias)
		kernel.Product(d, dOut.Row(row), unit)
		kernel.Axpy(1, d, dGain)
		kernel.Product(d, dOut.Row(row), b.weights.Norm.Gain)
		mean := kernel.Sum(d) / size
		kernel.Axpy(-kernel.Dot(d, unit)/size, unit, d)
		kernel.Rescale(d, factor, -mean*factor)
	}
}
