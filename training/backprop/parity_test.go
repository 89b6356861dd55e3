package backprop

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/deadpan/deadpan/internal/kernel"
)

var must = gorgonia.Must

// stock rebuilds a fused graph from gorgonia's own operations, on copies of its
// tensors. Vectors are columns, and each row of an input is a node of its own.
type stock struct {
	*gorgonia.ExprGraph
	nodes gorgonia.Nodes
	fused []func() []float32 // the gradient that each node should get
}

// leaf copies rows of t.
func (s *stock) leaf(t *Tensor, start, end int, shape ...int) *gorgonia.Node {
	value := tensor.New(tensor.WithShape(shape...), tensor.WithBacking(slices.Clone(t.Data[start:end])))
	node := gorgonia.NodeFromAny(s.ExprGraph, value, gorgonia.WithName(fmt.Sprint("leaf", len(s.nodes))))
	s.nodes, s.fused = append(s.nodes, node), append(s.fused, func() []float32 { return t.Gradient()[start:end] })
	return node
}

func (s *stock) row(t *Tensor, i int) *gorgonia.Node {
	return s.leaf(t, i*t.Cols, (i+1)*t.Cols, t.Cols)
}

type stockLinear func(x *gorgonia.Node) *gorgonia.Node

// linears splits l into parts of equally many outputs.
func (s *stock) linears(l Linear, parts int) (linears []stockLinear) {
	rows, cols := l.W.Rows/parts, l.W.Cols
	for i := range parts {
		w, b := s.leaf(l.W, i*rows*cols, (i+1)*rows*cols, rows, cols), s.leaf(l.B, i*rows, (i+1)*rows, rows)
		linears = append(linears, func(x *gorgonia.Node) *gorgonia.Node { return add(must(gorgonia.Mul(w, x)), b) })
	}
	return linears
}

func add(a, b *gorgonia.Node) *gorgonia.Node  { return must(gorgonia.Add(a, b)) }
func mul(a, b *gorgonia.Node) *gorgonia.Node  { return must(gorgonia.HadamardProd(a, b)) }
func sigmoid(x *gorgonia.Node) *gorgonia.Node { return must(gorgonia.Sigmoid(x)) }
func tanh(x *gorgonia.Node) *gorgonia.Node    { return must(gorgonia.Tanh(x)) }

// compare ends both graphs with a dense layer and a loss for a positive label.
func (s *stock) compare(t *testing.T, g *Graph, fused *Tensor, features *gorgonia.Node) {
	t.Helper()
	output := g.NewLinear(fused.Cols, 2)
	require.NoError(t, g.Compile(g.CrossEntropy(g.Dense(fused, output), []float32{1, 1, 0, 0}, []float32{1, 1, 0, 0})))
	loss, err := g.Backward()
	require.NoError(t, err)

	cost := must(gorgonia.Neg(must(gorgonia.Sum(must(gorgonia.Log(sigmoid(s.linears(output, 1)[0](features))))))))
	var want gorgonia.Value
	gorgonia.Read(cost, &want)
	gradients, err := gorgonia.Grad(cost, s.nodes...)
	require.NoError(t, err)
	values := make([]gorgonia.Value, len(gradients))
	for i, node := range gradients {
		gorgonia.Read(node, &values[i])
	}
	require.NoError(t, gorgonia.NewTapeMachine(s.ExprGraph).RunAll())
	assert.InDelta(t, want.Data(), loss, 1e-5)
	for i, value := range values {
		assert.InDeltaSlice(t, floats(value), s.fused[i](), 1e-5, "leaf %d", i)
	}
}

func TestConvMaxMatchesStockOperations(t *testing.T) {
	const tokens, dim, width = 5, 3, 2
	g, s := NewGraph(1), &stock{ExprGraph: gorgonia.NewGraph()}
	x, bank := g.Variable(tokens, dim), g.NewLinear(width*dim, 6)
	g.fill(x.Data, 1)

	filters, before := s.linears(bank, 1)[0], s.row(x, 0)
	var best *gorgonia.Node
	for i := 1; i < tokens; i++ {
		row := s.row(x, i)
		window := must(gorgonia.Rectify(filters(must(gorgonia.Concat(0, before, row)))))
		if best != nil {
			window = add(best, must(gorgonia.Rectify(must(gorgonia.Sub(window, best)))))
		}
		best, before = window, row
	}
	s.compare(t, g, g.ConvMax(x, &[]Span{{0, tokens}}, 2, bank), best)
}

func TestRecurrentMatchesStockOperations(t *testing.T) {
	const tokens, dim, units = 3, 2, 3
	for _, cell := range []kernel.Cell{kernel.LSTM, kernel.GRU} {
		g, s := NewGraph(1), &stock{ExprGraph: gorgonia.NewGraph()}
		x, input, state := g.Variable(tokens, dim), g.NewLinear(dim, units*cell.Gates()), g.NewLinear(units, units*cell.Gates())
		g.fill(x.Data, 1)

		inputs, states := s.linears(input, cell.Gates()), s.linears(state, cell.Gates())
		zeros := func(name string) *gorgonia.Node {
			return gorgonia.NewVector(s.ExprGraph, tensor.Float32, gorgonia.WithShape(units), gorgonia.WithName(name), gorgonia.WithInit(gorgonia.Zeroes()))
		}
		h, memory := zeros("h"), zeros("memory")
		for i := range tokens {
			row := s.row(x, i)
			gate := func(k int) *gorgonia.Node { return add(inputs[k](row), states[k](h)) }
			if cell == kernel.LSTM {
				memory = add(mul(sigmoid(gate(1)), memory), mul(sigmoid(gate(0)), tanh(gate(2))))
				h = mul(sigmoid(gate(3)), tanh(memory))
			} else {
				fresh := tanh(add(inputs[2](row), mul(sigmoid(gate(0)), states[2](h))))
				h = add(fresh, mul(sigmoid(gate(1)), must(gorgonia.Sub(h, fresh))))
			}
		}
		var schedule Schedule
		schedule.Plan([]int{tokens}, 0)
		s.compare(t, g, g.Summary(g.Recurrent(x, &schedule, cell, input, state), &schedule, 2, false), h)
	}
}
