package backprop

import (
	"hash"
	"hash/fnv"
	"slices"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/deadpan/deadpan/internal/kernel"
)

// layer is the arithmetic of a fused operation.
type layer interface {
	forward(out kernel.Matrix, in []kernel.Matrix)
	// backward overwrites the gradients of the inputs, in the rows that are in use.
	backward(gradients, in []kernel.Matrix, out, outGradient kernel.Matrix)
}

// op is a gorgonia operation with a fixed shape and a result that it reuses.
type op struct {
	name   string
	arity  int
	result *tensor.Dense
	do     func(in []kernel.Matrix)
}

func (o *op) Arity() int { return o.arity }

func (o *op) Type() hm.Type {
	return hm.NewFnType(slices.Repeat([]hm.Type{gorgonia.TensorType{Dims: 2, Of: tensor.Float32}}, o.arity+1)...)
}

func (o *op) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) {
	return o.result.Shape().Clone(), nil
}

func (o *op) Do(values ...gorgonia.Value) (gorgonia.Value, error) {
	in := make([]kernel.Matrix, len(values))
	for i, v := range values {
		in[i] = view(v)
	}
	o.do(in)
	return o.result, nil
}

func (o *op) ReturnsPtr() bool      { return false }
func (o *op) CallsExtern() bool     { return false }
func (o *op) OverwritesInput() int  { return -1 }
func (o *op) String() string        { return o.name }
func (o *op) WriteHash(h hash.Hash) { _, _ = h.Write([]byte(o.name)) }

func (o *op) Hashcode() uint32 {
	h := fnv.New32a()
	o.WriteHash(h)
	return h.Sum32()
}

func view(v gorgonia.Value) kernel.Matrix { return kernel.Dense(floats(v), v.Shape()[0], v.Shape()[1]) }

// fusedOp makes a layer differentiable by gorgonia.
type fusedOp struct {
	op
	graph *Graph
	layer layer
}

func (f *fusedOp) DiffWRT(inputs int) []bool { return slices.Repeat([]bool{true}, inputs) }

// SymDiff returns a node for each input. The first runs the layer's whole
// backward pass, and the others wait for it and hand out their part.
func (f *fusedOp) SymDiff(inputs gorgonia.Nodes, output, outGradient *gorgonia.Node) (gorgonia.Nodes, error) {
	nodes, gradients := make(gorgonia.Nodes, len(inputs)), make([]kernel.Matrix, len(inputs))
	for i, input := range inputs {
		rows, cols := input.Shape()[0], input.Shape()[1]
		gradients[i] = kernel.Dense(make([]float32, rows*cols), rows, cols)
		children, do := nodes[:1:1], func([]kernel.Matrix) {}
		if i == 0 {
			children = slices.Concat(inputs, gorgonia.Nodes{output, outGradient})
			do = func(in []kernel.Matrix) {
				if n := len(inputs); f.graph.training {
					f.layer.backward(gradients, in[:n], in[n], in[n+1])
				}
			}
		}
		var err error
		nodes[i], err = gorgonia.ApplyOp(&op{f.graph.name("∇" + f.name), len(children), dense(gradients[i].Data, rows, cols), do}, slices.Clone(children)...)
		if err != nil {
			return nil, err
		}
	}
	return nodes, nil
}

func (g *Graph) apply(kind string, l layer, rows, cols int, inputs ...*Tensor) *Tensor {
	out := &Tensor{Rows: rows, Cols: cols, Data: make([]float32, rows*cols)}
	nodes := make(gorgonia.Nodes, len(inputs))
	for i, input := range inputs {
		nodes[i] = input.node
	}
	forward := func(in []kernel.Matrix) { l.forward(out.Matrix(), in) }
	out.node = gorgonia.Must(gorgonia.ApplyOp(&fusedOp{op{g.name(kind), len(inputs), dense(out.Data, rows, cols), forward}, g, l}, nodes...))
	return out
}
