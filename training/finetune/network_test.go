package finetune

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/model/transformer"
	"github.com/deadpan/deadpan/internal/model/transformer/hub"
	"github.com/deadpan/deadpan/internal/model/transformer/tiny"
)

var someLessons = []lesson{{"oh great, late again", 1}, {"", 0}, {"a good day", 0.2}}

func tinyNetwork(t *testing.T, o options) *network {
	t.Helper()
	folder := t.TempDir()
	require.NoError(t, tiny.Write(folder, "roberta", 2))
	e, err := hub.Open(t.Context(), folder)
	require.NoError(t, err)
	o.batchSize = len(someLessons) + 1
	n, err := newNetwork(e, o)
	require.NoError(t, err)
	// A full batch leaves its marks in the rows that the next does not use.
	_, err = n.backward(slices.Repeat([]lesson{{"thanks so much for the hours of waiting", 1}}, o.batchSize), 0)
	require.NoError(t, err)
	return n
}

func lossOf(t *testing.T, n *network) float64 {
	t.Helper()
	loss, err := n.backward(someLessons, 1)
	require.NoError(t, err)
	return loss
}

func TestTrainingComputesWhatScoringDoes(t *testing.T) {
	for frozen := range 2 {
		n := tinyNetwork(t, options{frozenLayers: frozen})
		var want float64
		for _, l := range someLessons {
			p := model.Sigmoid(float64(n.encoder.NewScorer().(*transformer.Scorer).Logits(l.text)[0]))
			want -= float64(l.label)*math.Log(p) + float64(1-l.label)*math.Log(1-p)
		}
		assert.InDelta(t, want/float64(len(someLessons)), lossOf(t, n), 1e-5)
	}
}

func TestGradientsMatchDifferences(t *testing.T) {
	for frozen := range 2 {
		n := tinyNetwork(t, options{frozenLayers: frozen, dropout: 0.2})
		for i, weights := range n.graph.Weights {
			lossOf(t, n)
			gradient, before := slices.Clone(weights.Gradient()), slices.Clone(weights.Data)
			// Scaling each element at random tests them all, and keeps the slope steep.
			direction := slices.Clone(gradient)
			for j := range direction {
				direction[j] *= 2 * n.graph.Random.Float32()
			}
			kernel.Rescale(direction, float32(1/math.Sqrt(float64(kernel.Dot(direction, direction)))), 0)
			moved := func(by float32) float64 {
				defer copy(weights.Data, before)
				kernel.Axpy(by, direction, weights.Data)
				return lossOf(t, n)
			}
			const h = 0.01
			assert.InEpsilon(t, (moved(h)-moved(-h))/(2*h), kernel.Dot(gradient, direction), 0.005, "frozen %d, weights %d", frozen, i)
		}
	}
}

func TestRoundedProductsGiveNearlyTheSameGradients(t *testing.T) {
	exact, rounded := tinyNetwork(t, options{}), tinyNetwork(t, options{rounded: true})
	assert.InDelta(t, lossOf(t, exact), lossOf(t, rounded), 0.01)
	for i, weights := range exact.graph.Weights {
		want, miss := weights.Gradient(), rounded.graph.Weights[i].Gradient()
		kernel.Axpy(-1, want, miss)
		assert.Less(t, kernel.Dot(miss, miss), 1e-3*kernel.Dot(want, want), "weights %d", i)
	}
}
