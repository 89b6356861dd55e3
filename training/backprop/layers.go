package backprop

import (
	"math"
	"math/rand/v2"

	"gorgonia.org/gorgonia"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model"
)

// Linear is the weights of a dense layer or a bank of filters: a row of W and
// a column of B for each output.
type Linear struct{ W, B *Tensor }

// NewLinear adds the weights of a dense layer. For filters, inputs is their
// width times the embedding's size, and a row of W runs word by word.
func (g *Graph) NewLinear(inputs, outputs int) Linear {
	return Linear{g.NewWeights(outputs, inputs, inputs), g.NewWeights(1, outputs, inputs)}
}

// Dense is x·Wᵀ + B.
func (g *Graph) Dense(x *Tensor, weights Linear) *Tensor {
	return g.apply("dense", denseLayer{}, x.Rows, weights.W.Rows, x, weights.W, weights.B)
}

type denseLayer struct{}

func (denseLayer) forward(out kernel.Matrix, in []kernel.Matrix) {
	for i := range out.Rows {
		copy(out.Row(i), in[2].Data)
	}
	kernel.MatMulAdd(out, in[0], in[1].T())
}

func (denseLayer) backward(gradients, in []kernel.Matrix, _, outGradient kernel.Matrix) {
	kernel.MatMul(gradients[0], outGradient, in[1])
	linearGradients(gradients[1], gradients[2], in[0], outGradient)
}

// linearGradients sets the gradients of W and B in x·Wᵀ + B.
func linearGradients(w, b, x, outGradient kernel.Matrix) {
	kernel.MatMul(w, outGradient.T(), x)
	clear(b.Data)
	for i := range outGradient.Rows {
		kernel.Axpy(1, outGradient.Row(i), b.Data)
	}
}

// Add is the sum of two tensors of one shape.
func (g *Graph) Add(a, b *Tensor) *Tensor {
	return &Tensor{Rows: a.Rows, Cols: a.Cols, node: gorgonia.Must(gorgonia.Add(a.node, b.node))}
}

// Dropout zeroes a share of x in training, and scales up the rest. gorgonia's
// own has a wrong gradient and is seeded from the clock.
func (g *Graph) Dropout(x *Tensor, rate float64) *Tensor {
	m := mask{g.Input(x.Rows, x.Cols), rate}
	g.masks = append(g.masks, m)
	return &Tensor{Rows: x.Rows, Cols: x.Cols, node: gorgonia.Must(gorgonia.HadamardProd(x.node, m.node))}
}

type mask struct {
	*Tensor
	rate float64
}

func (m mask) draw(random *rand.Rand, training bool) {
	dropBelow, factors := uint64(0), [2]float32{1, 0}
	if training {
		dropBelow, factors[0] = uint64(m.rate*(1<<16)), float32(1/(1-m.rate))
	}
	var bits uint64
	for i := range m.Data {
		if i%4 == 0 && dropBelow > 0 {
			bits = random.Uint64()
		}
		m.Data[i] = factors[(bits&0xffff-dropBelow)>>63]
		bits >>= 16
	}
}

// CrossEntropy is Σ weights[i] × the binary cross-entropy of logits[i] against
// labels[i], which may lie between 0 and 1. The caller refills both slices for
// each batch: weights of 1/n give the mean, and 0 switches an unused row off.
func (g *Graph) CrossEntropy(logits *Tensor, labels, weights []float32) *Tensor {
	return g.apply("crossEntropy", crossEntropy{labels, weights}, 1, 1, logits)
}

type crossEntropy struct{ labels, weights []float32 }

func (c crossEntropy) forward(out kernel.Matrix, in []kernel.Matrix) {
	var loss float64
	for i, logit := range in[0].Data {
		z := float64(logit)
		loss += float64(c.weights[i]) * (max(z, 0) - z*float64(c.labels[i]) + math.Log1p(math.Exp(-math.Abs(z))))
	}
	out.Data[0] = float32(loss)
}

func (c crossEntropy) backward(gradients, in []kernel.Matrix, _, outGradient kernel.Matrix) {
	for i, logit := range in[0].Data {
		gradients[0].Data[i] = outGradient.Data[0] * c.weights[i] * (float32(model.Sigmoid(float64(logit))) - c.labels[i])
	}
}
