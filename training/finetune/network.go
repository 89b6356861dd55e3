package finetune

import (
	"math"
	"math/rand/v2"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model/transformer"
	"github.com/deadpan/deadpan/training/backprop"
)

type options struct {
	batchSize, frozenLayers int
	dropout                 float64
	rounded                 bool // products may be in bfloat16
	seed                    uint64
}

// network is the graph of an encoder's upper layers and head. The encoder
// shares its weights, so it is the trained model at every step.
type network struct {
	options
	encoder *transformer.Encoder
	graph   *backprop.Graph
	frozen  []*block // run before the graph
	input   *backprop.Tensor

	batch           transformer.Batch
	labels, weights []float32
	noise           []float32 // dropout masks are windows on it
	random          *rand.Rand

	dSum, dMixed, dExpanded []float32
}

func newNetwork(e *transformer.Encoder, o options) (*network, error) {
	g := backprop.NewGraph(o.seed)
	n := &network{
		options: o, encoder: e, graph: g, input: g.Input(o.batchSize*e.MaxTokens, e.Hidden),
		labels: make([]float32, o.batchSize), weights: make([]float32, o.batchSize),
	}
	x, sharedTape := n.input, n.newTape()
	for i := range e.Blocks {
		b := &block{network: n, weights: &e.Blocks[i], index: i, frozen: i < 2*o.frozenLayers, tape: sharedTape}
		if b.frozen {
			n.frozen = append(n.frozen, b)
			continue
		}
		w, rows := b.weights, x.Rows
		if b.tape = n.newTape(); b.narrows() {
			rows = o.batchSize
		}
		x = g.Apply("block", b, rows, e.Hidden, x,
			n.adopt(&w.In.W, len(w.In.B)), n.adopt(&w.In.B, len(w.In.B)), n.adopt(&w.Out.W, e.Hidden), n.adopt(&w.Out.B, e.Hidden),
			n.adopt(&w.Norm.Gain, e.Hidden), n.adopt(&w.Norm.Bias, e.Hidden))
	}
	if e.Head == nil {
		e.Head = newHead(e.Hidden, g.Random)
	}
	x = g.Dense(x, backprop.Linear{W: n.adopt(&e.Head.Pool, e.Hidden), B: n.adopt(&e.Head.PoolBias, e.Hidden)})
	x = g.Apply("tanh", tanh{}, x.Rows, x.Cols, x)
	x = g.Dense(x, backprop.Linear{W: n.adopt(&e.Head.Out, e.Hidden), B: n.adopt(&e.Head.OutBias, 1)})
	n.drawNoise()
	return n, g.Compile(g.CrossEntropy(x, n.labels, n.weights))
}

func (n *network) newTape() *tape { return &tape{shares: make([][]float32, n.batchSize)} }

// adopt moves values into the graph's weights.
func (n *network) adopt(values *[]float32, cols int) *backprop.Tensor {
	t := n.graph.Variable(len(*values)/cols, cols)
	copy(t.Data, *values)
	*values, n.graph.Weights = t.Data, append(n.graph.Weights, t)
	return t
}

func newHead(hidden int, random *rand.Rand) *transformer.Head {
	normal := func(size int) []float32 {
		values := make([]float32, size)
		for i := range values {
			values[i] = float32(random.NormFloat64() / math.Sqrt(2*float64(hidden)))
		}
		return values
	}
	return &transformer.Head{Pool: normal(hidden * hidden), PoolBias: make([]float32, hidden), Out: normal(hidden), OutBias: []float32{0}}
}

func (n *network) drawNoise() {
	if n.dropout == 0 {
		return
	}
	n.noise = make([]float32, 1<<16+n.encoder.Hidden)
	for i := range n.noise {
		if n.graph.Random.Float64() >= n.dropout {
			n.noise[i] = float32(1 / (1 - n.dropout))
		}
	}
}

func (n *network) drawMask() []float32 { return n.noise[n.random.IntN(1<<16):][:n.encoder.Hidden] }

// lesson is a text with the probability to learn for it.
type lesson struct {
	text  string
	label float32
}

// backward leaves the gradients of the mean loss over lessons, which it returns.
// Dropout depends on the seed and step alone, so a resumed run repeats it.
func (n *network) backward(lessons []lesson, step int) (float64, error) {
	n.random = rand.New(rand.NewPCG(n.seed, uint64(step)))
	n.batch.Reset()
	clear(n.weights)
	for i, l := range lessons {
		n.encoder.Add(&n.batch, l.text)
		n.labels[i], n.weights[i] = l.label, 1/float32(len(lessons))
	}
	x := n.input.Matrix()
	n.encoder.Embed(x, &n.batch)
	for _, b := range n.frozen {
		b.Forward(x, []kernel.Matrix{x})
	}
	return n.graph.Backward()
}

// clip scales the gradients down to a norm of 1, and returns the norm that they had.
func (n *network) clip() float64 {
	weights := n.graph.Weights
	squares := make([]float32, len(weights))
	spread(len(weights), func(i int) { squares[i] = kernel.Dot(weights[i].Gradient(), weights[i].Gradient()) })
	norm := math.Sqrt(float64(kernel.Sum(squares)))
	if norm > 1 {
		spread(len(weights), func(i int) { kernel.Rescale(weights[i].Gradient(), float32(1/norm), 0) })
	}
	return norm
}

type tanh struct{}

func (tanh) Forward(out kernel.Matrix, in []kernel.Matrix) {
	for i, v := range in[0].Data {
		out.Data[i] = float32(math.Tanh(float64(v)))
	}
}

func (tanh) Backward(gradients, _ []kernel.Matrix, out, outGradient kernel.Matrix) {
	for i, v := range out.Data {
		gradients[0].Data[i] = outGradient.Data[i] * (1 - v*v)
	}
}
