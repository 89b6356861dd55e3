package tree

import (
	"slices"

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
	if len(sparse) == 0 {
		for group := range slices.Chunk(trees, abreast) {
			sum += walkAbreast(group, columns)
		}
		return sum
	}
	for i, column := range row.Columns {
		sparse[column] = row.Values[i]
	}
	for _, nodes := range trees {
		sum += float64(nodes.walk(columns))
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

// walk is the faster way over sparse columns, where nearly every answer is no.
func (t Tree) walk(columns []float32) float32 {
	for i := 0; ; {
		node := &t[i]
		if node.Right == 0 {
			return node.Value
		}
		if i++; columns[node.Column] > node.Value {
			i = int(node.Right)
		}
	}
}

// abreast is how many trees are walked at once.
const abreast = 16

// walkAbreast takes one step in each tree by turns, with no branch on the
// answers: over dense columns the processor could not predict them.
func walkAbreast(trees []Tree, columns []float32) (sum float64) {
	type place struct{ tree, node int32 }
	var open [abreast]place
	var values [abreast]float32
	for i := range trees {
		open[i].tree = int32(i)
	}
	for walking := len(trees); walking > 0; {
		kept := 0
		for _, at := range open[:walking] {
			node := trees[at.tree][at.node]
			if at.node++; columns[node.Column] > node.Value {
				at.node = node.Right
			}
			values[at.tree], open[kept] = node.Value, at
			kept += int(uint32(-node.Right) >> 31) // 0 at a leaf, else 1
		}
		walking = kept
	}
	for _, value := range values {
		sum += float64(value)
	}
	return sum
}
