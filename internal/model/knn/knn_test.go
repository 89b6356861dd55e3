package knn

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deadpan/deadpan/internal/vector"
)

func TestVotesPickTheBandAndDistancesThePlaceInIt(t *testing.T) {
	rows := vector.FromDense([]float32{0, 1, 2, 10, 11, 12}, 1)
	scoreRow := New(rows, []bool{false, false, false, true, true, true}, 3).NewScorer(rows.Shape)
	score := func(x float32) float64 { return scoreRow(vector.Row{Dense: []float32{x}}) }
	for x, votes := range map[float32]int{1: 0, 5.7: 1, 6.3: 2, 11: 3} {
		assert.Equal(t, votes, int(score(x)*4), x)
	}
	assert.Greater(t, score(11), score(40))
	assert.Less(t, score(1), score(-40))
}
