package backprop

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFirstStepsMoveOnlyTheWordsInUse(t *testing.T) {
	for name, c := range map[string]struct {
		optimizer func(*Graph, float64) *Optimizer
		step      func(gradient float64) float64
	}{
		"Adam":    {NewAdam, func(g float64) float64 { return g / math.Abs(g) }},
		"Adagrad": {NewAdagrad, func(g float64) float64 { return g / math.Sqrt(adagradStart+g*g) }},
	} {
		g := NewGraph(1)
		e := g.NewEmbedding(3, 2, 2, 1)
		closeOver(t, g, e.Output)
		e.Lookup([]int32{1, 1})
		_, err := g.Backward()
		require.NoError(t, err)
		want, gradient := slices.Clone(e.Table.Data), e.Output.Gradient()
		for j := range 2 {
			want[2+j] -= float32(0.1 * c.step(float64(gradient[j]+gradient[2+j])))
		}
		c.optimizer(g, 0.1).Step()
		assert.InDeltaSlice(t, want, e.Table.Data, 1e-5, name)
	}
}

func TestDropoutKeepsTheMeanAndRestsOutsideTraining(t *testing.T) {
	g := NewGraph(1)
	m := mask{g.Input(100, 100), 0.25}
	m.draw(g.Random, true)
	counts := map[float32]int{}
	for _, factor := range m.Data {
		counts[factor]++
	}
	assert.InDelta(t, 2500, counts[0], 150)
	assert.Equal(t, len(m.Data), counts[0]+counts[4.0/3])

	m.draw(g.Random, false)
	assert.Equal(t, []float32{1}, slices.Compact(m.Data))
}
