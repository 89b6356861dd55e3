// Package backprop builds gorgonia graphs from fused operations, and optimises
// their weights. A graph is built once for the largest batch. Each step fills
// its inputs in place and runs it, and the operations touch only the rows in use.
package backprop

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/deadpan/deadpan/internal/kernel"
)

// Graph is a network with its loss. Building one wrongly is a bug, and panics.
type Graph struct {
	// Weights and Embeddings are what an Optimizer moves, in order of creation.
	Weights    []*Tensor
	Embeddings []*Embedding
	// Random draws initial weights and dropout masks.
	Random *rand.Rand

	expression *gorgonia.ExprGraph
	machine    gorgonia.VM
	loss       *Tensor
	variables  []*Tensor
	masks      []mask
	nodes      int
	training   bool
}

// Tensor is a matrix in a graph.
type Tensor struct {
	Rows, Cols int
	// Data is written by the caller for an input, and by a run for a fused
	// operation's result. Add and Dropout may reuse their operand's.
	Data []float32

	node, gradient *gorgonia.Node
}

// Matrix views the tensor's data.
func (t *Tensor) Matrix() kernel.Matrix { return kernel.Dense(t.Data, t.Rows, t.Cols) }

// Gradient is the loss's gradient for a variable or weights, after Backward.
func (t *Tensor) Gradient() []float32 { return floats(t.gradient.Value()) }

func floats(v gorgonia.Value) []float32 { return v.(*tensor.Dense).Float32s() }

func dense(data []float32, rows, cols int) *tensor.Dense {
	return tensor.New(tensor.WithShape(rows, cols), tensor.WithBacking(data))
}

// NewGraph returns an empty graph whose randomness comes from seed.
func NewGraph(seed uint64) *Graph {
	return &Graph{expression: gorgonia.NewGraph(), Random: rand.New(rand.NewPCG(seed, 0))}
}

// name is unique, because gorgonia merges nodes that look alike.
func (g *Graph) name(kind string) string {
	g.nodes++
	return fmt.Sprint(kind, g.nodes)
}

// Input adds a matrix of zeros that the caller fills.
func (g *Graph) Input(rows, cols int) *Tensor {
	t := &Tensor{Rows: rows, Cols: cols, Data: make([]float32, rows*cols)}
	t.node = gorgonia.NewMatrix(g.expression, tensor.Float32,
		gorgonia.WithName(g.name("input")), gorgonia.WithShape(rows, cols), gorgonia.WithValue(dense(t.Data, rows, cols)))
	return t
}

// Variable adds an input that has a Gradient.
func (g *Graph) Variable(rows, cols int) *Tensor {
	t := g.Input(rows, cols)
	g.variables = append(g.variables, t)
	return t
}

// NewWeights adds trained weights, drawn evenly within ±1/√fanIn as PyTorch draws them.
func (g *Graph) NewWeights(rows, cols, fanIn int) *Tensor {
	t := g.Variable(rows, cols)
	g.fill(t.Data, 1/math.Sqrt(float64(fanIn)))
	g.Weights = append(g.Weights, t)
	return t
}

func (g *Graph) fill(values []float32, bound float64) {
	for i := range values {
		values[i] = (2*g.Random.Float32() - 1) * float32(bound)
	}
}

// Compile differentiates loss, which is a CrossEntropy, and readies the graph to run.
func (g *Graph) Compile(loss *Tensor) error {
	var nodes gorgonia.Nodes
	for _, t := range g.variables {
		nodes = append(nodes, t.node)
	}
	one := g.Input(1, 1)
	one.Data[0] = 1
	gradients, err := gorgonia.Backpropagate(gorgonia.Nodes{loss.node}, gorgonia.Nodes{one.node}, nodes)
	if err != nil {
		return fmt.Errorf("differentiating the network: %w", err)
	}
	for i, t := range g.variables {
		t.gradient = gradients[i]
	}
	g.loss, g.machine = loss, gorgonia.NewTapeMachine(g.expression)
	return nil
}

// Backward runs the graph with fresh dropout masks, leaves the gradients and returns the loss.
func (g *Graph) Backward() (float64, error) { return g.run(true) }

// Forward runs the graph without dropout or gradients, and returns the loss.
func (g *Graph) Forward() (float64, error) { return g.run(false) }

func (g *Graph) run(training bool) (float64, error) {
	g.training = training
	for _, m := range g.masks {
		m.draw(g.Random, training)
	}
	g.machine.Reset()
	err := g.machine.RunAll()
	return float64(g.loss.Data[0]), err
}
