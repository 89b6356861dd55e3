package network

import (
	"slices"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model/neural"
	"github.com/deadpan/deadpan/training/backprop"
)

// graph is an architecture in gorgonia, with the inputs that each batch refills.
type graph struct {
	*backprop.Graph
	*neural.Architecture
	arrays    map[string][]float32 // the weights, by their names in a model
	embedding *backprop.Embedding
	logits    *backprop.Tensor

	labels, weights []float32
	spans           []backprop.Span
	schedule        backprop.Schedule

	lengths []int
	rows    []int32 // the embedding row behind each row of the graph's input
}

func newGraph(p *Problem, batch int, dropout float64, seed uint64) (*graph, error) {
	a := &p.Architecture
	g := &graph{Graph: backprop.NewGraph(seed), Architecture: a, labels: make([]float32, batch), weights: make([]float32, batch)}
	g.embedding = g.NewEmbedding(len(p.Embedding)/a.Dim, a.Dim, p.mostRows(batch), 0)
	copy(g.embedding.Table.Data, p.Embedding)
	g.arrays = map[string][]float32{neural.EmbeddingArray: g.embedding.Table.Data}
	layers := neural.Build(a, func(shape neural.Shape) backprop.Linear {
		linear := g.NewLinear(shape.Inputs, shape.Outputs)
		g.arrays[shape.Name+neural.WeightsSuffix], g.arrays[shape.Name+neural.BiasSuffix] = linear.W.Data, linear.B.Data
		return linear
	})

	x := g.embedding.Output
	if len(layers.Banks) > 0 {
		x = g.ConvMax(x, &g.spans, batch*a.PoolCount(), layers.Banks...)
	}
	for i, layer := range layers.Recurrent {
		if a.Cell == kernel.LSTM {
			// Forget gates start open, as Keras starts them, or early words teach nothing.
			for unit := range a.Units[i] {
				layer[0].B.Data[a.Units[i]+unit]++
			}
		}
		x = g.Recurrent(x, &g.schedule, a.Cell, layer[0], layer[1])
	}
	if len(layers.Recurrent) > 0 {
		x = g.Summary(x, &g.schedule, batch, a.Mean)
	}
	g.logits = g.Dense(g.Dropout(x, dropout), layers.Output)
	return g, g.Compile(g.CrossEntropy(g.logits, g.labels, g.weights))
}

// mostRows bounds the input rows of a batch by its longest possible samples.
func (p *Problem) mostRows(batch int) int {
	a := &p.Architecture
	lengths := make([]int, 0, len(p.Train)+len(p.Dev))
	for _, samples := range [][]Sample{p.Train, p.Dev} {
		for _, sample := range samples {
			lengths = append(lengths, len(sample.Rows))
		}
	}
	slices.Sort(lengths)
	rows := a.MaxTokens // the padding that a batch shares
	for _, length := range lengths[max(0, len(lengths)-batch):] {
		if len(a.Widths) > 0 {
			length = a.PaddedLength(length)
		}
		rows += length
	}
	return rows
}

// load makes samples the batch.
func (g *graph) load(samples []Sample) {
	clear(g.weights)
	g.lengths = g.lengths[:0]
	for i, sample := range samples {
		g.labels[i], g.weights[i], g.lengths = 0, 1/float32(len(samples)), append(g.lengths, len(sample.Rows))
		if sample.Sarcastic {
			g.labels[i] = 1
		}
	}
	var count int
	var place func(sample, token int) int
	if len(g.Widths) > 0 {
		count, place = g.planConvolution()
	} else {
		count, place = g.planRecurrence()
	}
	g.rows = append(g.rows[:0], make([]int32, count)...) // padding
	for i, sample := range samples {
		for t, row := range sample.Rows {
			if sample.Other != nil {
				row = -1
			}
			g.rows[place(i, t)] = row
		}
	}
	g.embedding.Lookup(g.rows)
	for i, sample := range samples {
		for t, other := range sample.Other {
			g.embedding.Mix(place(i, t), sample.Rows[t], 1-sample.Share)
			g.embedding.Mix(place(i, t), other, sample.Share)
		}
	}
}

func (g *graph) planRecurrence() (rows int, place func(sample, token int) int) {
	padTo := 0
	if g.Prepad {
		padTo = g.MaxTokens
	}
	g.schedule.Plan(g.lengths, padTo)
	return g.schedule.Len(), func(sample, token int) int { return g.schedule.Rows[sample][token] }
}

// planConvolution puts padded texts one after another, and orders their pools
// as any recurrent layers will read them.
func (g *graph) planConvolution() (rows int, place func(sample, token int) int) {
	g.schedule.Plan(slices.Repeat([]int{g.PoolCount()}, len(g.lengths)), 0)
	g.spans = append(g.spans[:0], make([]backprop.Span, g.schedule.Len())...)
	starts := make([]int, len(g.lengths))
	for i, length := range g.lengths {
		padded, pools := g.PaddedLength(length), g.schedule.Rows[i]
		for start, end := range g.Pools(padded) {
			g.spans[pools[0]], pools = backprop.Span{Start: rows + start, End: rows + end}, pools[1:]
		}
		starts[i], rows = rows, rows+padded
	}
	return rows, func(sample, token int) int { return starts[sample] + token }
}
