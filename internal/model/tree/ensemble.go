package tree

import (
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/vector"
)

// Node is a question or a leaf. A row goes to the node at Right when its Column
// is above Value, and otherwise to the next node. A leaf has Right 0 and gives
// its Value. Sparse columns are numbered after the dense ones.
type Node struct {
	Column int32
	Value  float32
	Right  int32
}

// Tree lists its nodes in preorder.
type Tree []Node

// Ensemble adds its trees' leaves to Bias.
type Ensemble struct {
	Trees []Tree
	Bias  float64
	// LogOdds says that the sum is log-odds, as a booster's is. Otherwise the
	// mean of the leaves is the probability, as in a forest.
	LogOdds bool
}

// Predictor holds one goroutine's scratch memory.
type Predictor struct {
	columns []float32 // the sparse ones are zero between calls
}

// NewPredictor returns a Predictor for rows of this shape.
func NewPredictor(shape vector.Shape) Predictor {
	return Predictor{make([]float32, shape.Columns())}
}

// Sum adds up the leaves that row reaches.
func (p Predictor) Sum(trees []Tree, row vector.Row) (sum float64) {
	columns := p.columns
	sparse := columns[copy(columns, row.Dense):]
	for i, column := range row.Columns {
		sparse[column] = row.Values[i]
	}
	for _, nodes := range trees {
		for i := 0; ; {
			node := &nodes[i]
			if node.Right == 0 {
				sum += float64(node.Value)
				break
			}
			if i++; columns[node.Column] > node.Value {
				i = int(node.Right)
			}
		}
	}
	for _, column := range row.Columns {
		sparse[column] = 0
	}
	return sum
}

// Probability is the ensemble's score for row.
func (p Predictor) Probability(e *Ensemble, row vector.Row) float64 {
	sum := e.Bias + p.Sum(e.Trees, row)
	if e.LogOdds {
		return model.Sigmoid(sum)
	}
	return min(max(sum/float64(len(e.Trees)), 0), 1)
}
