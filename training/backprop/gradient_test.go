package backprop

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/kernel"
)

// closeOver ends a graph with a dense layer and a loss with soft labels and uneven weights.
func closeOver(t *testing.T, g *Graph, features *Tensor) {
	t.Helper()
	labels, weights, prior := make([]float32, features.Rows), make([]float32, features.Rows), g.Input(features.Rows, 1)
	for i := range labels {
		labels[i], weights[i], prior.Data[i] = g.Random.Float32(), 0.5+g.Random.Float32(), g.Random.Float32()
	}
	output := g.NewLinear(features.Cols, 1)
	g.fill(output.W.Data, 2)
	logits := g.Add(g.Dense(features, output), prior)
	require.NoError(t, g.Compile(g.CrossEntropy(logits, labels, weights)))
}

// checkGradients holds every weight's and embedding's gradient to central differences.
func checkGradients(t *testing.T, g *Graph, fill func()) {
	t.Helper()
	loss := func() float64 {
		g.Random = NewGraph(9).Random // the same dropout masks each time
		fill()
		value, err := g.Backward()
		require.NoError(t, err)
		return value
	}
	loss()
	loss() // a second run must not see the first
	var gradients [][]float32
	for _, weights := range g.Weights {
		gradients = append(gradients, slices.Clone(weights.Gradient()))
	}
	for _, e := range g.Embeddings {
		whole := make([]float32, len(e.Table.Data))
		words, rows := e.gradient()
		for i, word := range words {
			copy(whole[int(word)*rows.Cols:], rows.Row(i))
		}
		gradients = append(gradients, whole)
	}
	for p, values := range g.Parameters() {
		var largest float64
		for i, value := range values {
			const h = 2e-3
			values[i] = value + h
			above := loss()
			values[i] = value - h
			below := loss()
			values[i] = value
			require.InDelta(t, (above-below)/(2*h), gradients[p][i], 3e-4, "parameter %d, element %d", p, i)
			largest = max(largest, math.Abs(float64(gradients[p][i])))
		}
		assert.Greater(t, largest, 3e-3, "parameter %d is too flat to check", p)
	}
}

func TestConvolutionGradients(t *testing.T) {
	g := NewGraph(1)
	// Out of order, overlapping, too short for the wider bank, empty, and one row unused.
	spans := []Span{{5, 11}, {0, 4}, {3, 7}, {9, 11}, {2, 2}}
	e := g.NewEmbedding(10, 3, 14, 1)
	closeOver(t, g, g.Dropout(g.ConvMax(e.Output, &spans, 6, g.NewLinear(2*3, 3), g.NewLinear(3*3, 4)), 0.25))
	checkGradients(t, g, func() {
		e.Lookup([]int32{0, 1, 2, 3, -1, 4, 5, 1, 6, 7, 8})
		e.Mix(2, 7, 0.3)
	})
}

func TestRecurrentGradients(t *testing.T) {
	for name, c := range map[string]struct {
		cell  kernel.Cell
		padTo int
		mean  bool
	}{
		"LSTM, mean":      {kernel.LSTM, 0, true},
		"LSTM, prepadded": {kernel.LSTM, 4, false},
		"GRU":             {kernel.GRU, 0, false},
		"GRU, prepadded":  {kernel.GRU, 4, true},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewGraph(3)
			var schedule Schedule
			e := g.NewEmbedding(5, 2, 14, 2)
			x := e.Output
			for _, units := range []int{3, 4} {
				gates := units * c.cell.Gates()
				x = g.Recurrent(x, &schedule, c.cell, g.NewLinear(x.Cols, gates), g.NewLinear(units, gates))
			}
			for _, weights := range g.Weights {
				g.fill(weights.Data, 1.5)
			}
			closeOver(t, g, g.Summary(x, &schedule, 4, c.mean))
			schedule.Plan([]int{2, 4, 1}, c.padTo)
			checkGradients(t, g, func() { e.Lookup([]int32{0, 0, 0, 1, 2, 3, 4, 1, 2, 3}[10-schedule.Len():]) })
		})
	}
}
