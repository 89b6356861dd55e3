package backprop

import "github.com/deadpan/deadpan/internal/kernel"

// Layer is the arithmetic of a fused operation that another package defines.
type Layer interface {
	Forward(out kernel.Matrix, in []kernel.Matrix)
	// Backward overwrites the gradients of the inputs, in the rows that are in use.
	Backward(gradients, in []kernel.Matrix, out, outGradient kernel.Matrix)
}

// Apply adds a fused operation whose result has this shape.
func (g *Graph) Apply(kind string, l Layer, rows, cols int, inputs ...*Tensor) *Tensor {
	return g.apply(kind, customLayer{l}, rows, cols, inputs...)
}

type customLayer struct{ Layer }

func (c customLayer) forward(out kernel.Matrix, in []kernel.Matrix) { c.Forward(out, in) }

func (c customLayer) backward(gradients, in []kernel.Matrix, out, outGradient kernel.Matrix) {
	c.Backward(gradients, in, out, outGradient)
}
