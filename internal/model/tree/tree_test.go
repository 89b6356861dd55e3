package tree

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/vector"
)

var shape = vector.Shape{Dense: 1, Sparse: 2}

func TestARowLeavesNoTraceInThePredictor(t *testing.T) {
	forest := Ensemble{Trees: []Tree{
		{{Column: 2, Value: 0, Right: 2}, {Value: 0}, {Value: 1}},
		{{Column: 0, Value: -1, Right: 2}, {Value: 0}, {Value: 0.5}},
	}}
	score := forest.NewScorer(shape)
	assert.InDelta(t, 0.75, score(vector.Row{Dense: []float32{0}, Columns: []int32{1}, Values: []float32{3}}), 0)
	assert.InDelta(t, 0, score(vector.Row{Dense: []float32{-1}}), 0)
}

func TestBothWalksReachTheSameLeaves(t *testing.T) {
	var trees []Tree
	for i := float32(0); i < abreast+3; i++ {
		trees = append(trees, Tree{{Value: i}}, Tree{{Value: i, Right: 2}, {Value: 1}, {Value: 2 * i, Right: 4}, {Value: 100}, {Value: 1000}})
	}
	for _, x := range []float32{-1, 5, 20.5, 99} {
		row := vector.Row{Dense: []float32{x}}
		assert.InDelta(t, NewPredictor(shape).Sum(trees, row), NewPredictor(vector.Shape{Dense: 1}).Sum(trees, row), 0)
	}
}

func TestLoadRefusesTreesThatCannotBeWalked(t *testing.T) {
	for name, nodes := range map[string]Tree{
		"a loop":           {{Right: 2}, {Right: 1}, {}},
		"past the end":     {{Right: 3}, {}, {}},
		"no such column":   {{Column: 3, Right: 2}, {}, {}},
		"no nodes at all":  {},
		"a negative child": {{Right: -1}, {}, {}},
	} {
		file := new(modelfile.File)
		require.NoError(t, (&Ensemble{Trees: []Tree{nodes}}).Save(file))
		_, err := load(file, shape)
		assert.ErrorContains(t, err, "tree 1 is malformed", name)
	}
}
