package smote

import (
	"context"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/vector"
)

// line puts row i at i, and marks every fourth.
func line(n int, marked bool) (*vector.Matrix, []bool) {
	values, labels := make([]float32, n), make([]bool, n)
	for i := range values {
		values[i], labels[i] = float32(i), (i%4 == 0) == marked
	}
	return vector.FromDense(values, 1), labels
}

func TestBlendsJoinNearRowsOfTheSmallerClass(t *testing.T) {
	for _, smaller := range []bool{true, false} {
		rows, labels := line(200, smaller)
		blends, err := Plan(t.Context(), rows, labels, 1)
		require.NoError(t, err)
		require.Len(t, blends, 100)
		for _, blend := range blends {
			assert.Equal(t, smaller, labels[blend.From])
			assert.Equal(t, smaller, labels[blend.To])
			assert.NotEqual(t, blend.From, blend.To)
			assert.LessOrEqual(t, math.Abs(float64(blend.From-blend.To)), 4.0*neighbours)
		}
		again, err := Plan(t.Context(), rows, labels, 1)
		require.NoError(t, err)
		assert.Equal(t, blends, again)
	}
}

func TestAppendBlendsBothParts(t *testing.T) {
	rows := &vector.Matrix{Shape: vector.Shape{Dense: 1, Sparse: 3}}
	rows.Append(vector.Row{Dense: []float32{-4}, Columns: []int32{2, 0}, Values: []float32{4, 8}})
	rows.Append(vector.Row{Dense: []float32{4}, Columns: []int32{1, 2}, Values: []float32{4, 8}})
	Append(rows, []Blend{{0, 1, 0.25}, {0, 1, 0}})
	assert.Equal(t, vector.Row{Dense: []float32{-2}, Columns: []int32{2, 0, 1}, Values: []float32{5, 6, 1}}, rows.Row(2))
	assert.Equal(t, rows.Row(0), rows.Row(3))
}

func TestBalanceAtTheEdges(t *testing.T) {
	for name, c := range map[string]struct{ labels, want []bool }{
		"a class of one row": {[]bool{true, false, false}, []bool{true, false, false, true}},
		"already balanced":   {[]bool{true, false}, []bool{true, false}},
		"one class":          {[]bool{true, true}, []bool{true, true}},
	} {
		rows, _ := line(len(c.labels), true)
		labels, err := Balance(t.Context(), rows, c.labels, 1)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, labels, name)
		assert.Equal(t, len(c.want), rows.Len(), name)
	}
}

func TestPlanStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	rows, labels := line(40, true)
	_, err := Plan(ctx, rows, labels, 1)
	assert.ErrorIs(t, err, context.Canceled)
}
