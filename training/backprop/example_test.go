package backprop_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/training/backprop"
)

// classifier is embeddings, filters of width 3, dropout and a dense layer, plus a given logit.
type classifier struct {
	graph           *backprop.Graph
	embedding       *backprop.Embedding
	optimizer       *backprop.Optimizer
	prior           *backprop.Tensor
	words           []int32
	spans           []backprop.Span
	labels, weights []float32
}

func newClassifier(words, dim, filters, batch, maxTokens int) (*classifier, error) {
	g := backprop.NewGraph(1)
	c := &classifier{graph: g, labels: make([]float32, batch), weights: make([]float32, batch)}
	c.embedding, c.prior = g.NewEmbedding(words, dim, batch*maxTokens, 0.1), g.Input(batch, 1)
	pooled := g.ConvMax(c.embedding.Output, &c.spans, batch, g.NewLinear(3*dim, filters))
	logits := g.Add(g.Dense(g.Dropout(pooled, 0.25), g.NewLinear(filters, 1)), c.prior)
	c.optimizer = backprop.NewAdam(g, 0.01)
	return c, g.Compile(g.CrossEntropy(logits, c.labels, c.weights))
}

// step learns from random texts, of which those that hold word 0 are positive.
func (c *classifier) step(random *rand.Rand, minTokens int) (float64, error) {
	c.words, c.spans = c.words[:0], c.spans[:0]
	for i := range c.labels {
		start := len(c.words)
		for range minTokens + random.IntN(minTokens) {
			c.words = append(c.words, 1+random.Int32N(int32(c.embedding.Table.Rows-1)))
		}
		c.labels[i], c.weights[i] = float32(i%2), 1/float32(len(c.labels))
		if i%2 == 1 {
			c.words[start+1] = 0
		}
		c.spans = append(c.spans, backprop.Span{Start: start, End: len(c.words)})
	}
	c.embedding.Lookup(c.words)
	loss, err := c.graph.Backward()
	c.optimizer.Step()
	return loss, err
}

func Example() {
	c, err := newClassifier(50, 8, 16, 16, 10)
	random, loss := rand.New(rand.NewPCG(1, 2)), 0.0
	for i := 0; i < 100 && err == nil; i++ {
		loss, err = c.step(random, 5)
	}
	fmt.Println(loss < 0.05, err)
	// Output: true <nil>
}

func BenchmarkConvolutionStep(b *testing.B) {
	const batch = 128
	c, err := newClassifier(40_000, 64, 128, batch, 64)
	require.NoError(b, err)
	c.optimizer.Rate = 1e-5 // stay unconverged, with gradients of a real size
	random := rand.New(rand.NewPCG(1, 2))
	for b.Loop() {
		_, err := c.step(random, 14)
		require.NoError(b, err)
	}
	b.ReportMetric(batch*float64(b.N)/b.Elapsed().Seconds(), "posts/s")
}
