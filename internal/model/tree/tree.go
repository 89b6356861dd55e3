// Package tree scores with an ensemble of decision trees.
package tree

import (
	"errors"
	"fmt"

	"github.com/deadpan/deadpan/internal/feature"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/vector"
)

const kind = "tree"

func init() { feature.Register(kind, load) }

type description struct {
	Sizes   []int   `json:"sizes"` // nodes in each tree
	Bias    float64 `json:"bias"`
	LogOdds bool    `json:"log_odds"`
}

// Kind implements feature.Classifier.
func (e *Ensemble) Kind() string { return kind }

// NewScorer implements feature.Classifier.
func (e *Ensemble) NewScorer(shape vector.Shape) func(vector.Row) float64 {
	predictor := NewPredictor(shape)
	return func(row vector.Row) float64 { return predictor.Probability(e, row) }
}

// Save implements feature.Classifier.
func (e *Ensemble) Save(file *modelfile.File) error {
	about := description{Bias: e.Bias, LogOdds: e.LogOdds}
	var columns, rights []int32
	var values []float32
	for _, nodes := range e.Trees {
		about.Sizes = append(about.Sizes, len(nodes))
		for _, node := range nodes {
			columns, values, rights = append(columns, node.Column), append(values, node.Value), append(rights, node.Right)
		}
	}
	modelfile.Put(file, "nodes.columns", columns)
	modelfile.Put(file, "nodes.values", values)
	modelfile.Put(file, "nodes.rights", rights)
	return modelfile.PutJSON(file, "ensemble", about)
}

func load(file *modelfile.File, shape vector.Shape) (feature.Classifier, error) {
	r := modelfile.Reader{File: file}
	var about description
	r.JSON("ensemble", &about)
	columns := modelfile.Get[int32](&r, "nodes.columns", modelfile.AnyLength)
	values := modelfile.Get[float32](&r, "nodes.values", len(columns))
	rights := modelfile.Get[int32](&r, "nodes.rights", len(columns))
	switch {
	case r.Err != nil:
		return nil, r.Err
	case len(about.Sizes) == 0:
		return nil, errors.New("it holds no trees")
	case !vector.Finite(values):
		return nil, vector.ErrNotFinite
	}
	nodes := make(Tree, len(columns))
	for i := range nodes {
		nodes[i] = Node{columns[i], values[i], rights[i]}
	}
	e := &Ensemble{Bias: about.Bias, LogOdds: about.LogOdds}
	for i, size := range about.Sizes {
		if size < 1 || size > len(nodes) || !nodes[:size].valid(shape) {
			return nil, fmt.Errorf("its tree %d is malformed", i+1)
		}
		e.Trees, nodes = append(e.Trees, nodes[:size]), nodes[size:]
	}
	return e, nil
}

// valid reports whether every walk moves forward and ends at a leaf.
func (t Tree) valid(shape vector.Shape) bool {
	for i, node := range t {
		if node.Column < 0 || int(node.Column) >= shape.Columns() || node.Right != 0 && (int(node.Right) <= i || int(node.Right) >= len(t)) {
			return false
		}
	}
	return true
}
