// Package knn scores by the nearest training examples.
package knn

import (
	"fmt"
	"math"

	"github.com/deadpan/deadpan/internal/feature"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/vector"
)

const kind = "knn"

func init() { feature.Register(kind, load) }

// Voters is the training rows with their classes.
type Voters struct {
	rows      *vector.Index
	sarcastic []uint8
	k         int
}

// New returns the classifier in which the k nearest of rows vote.
func New(rows *vector.Matrix, labels []bool, k int) *Voters {
	v := &Voters{vector.NewIndex(rows), make([]uint8, len(labels)), min(k, len(labels))}
	for i, label := range labels {
		if label {
			v.sarcastic[i] = 1
		}
	}
	return v
}

// Kind implements feature.Classifier.
func (v *Voters) Kind() string { return kind }

// NewScorer implements feature.Classifier. Each count of sarcastic votes has
// its own band of scores, so the majority decides at 0.5. Within a band, near
// sarcastic voters raise the score and near sincere ones lower it.
func (v *Voters) NewScorer(vector.Shape) func(vector.Row) float64 {
	distances := make([]float32, v.rows.Len())
	var nearest []int
	return func(row vector.Row) float64 {
		v.rows.Distances(distances, row)
		nearest = vector.Smallest(nearest, distances, v.k)
		norm := row.SquaredNorm()
		var votes, pull float64
		for _, i := range nearest {
			vote := float64(v.sarcastic[i])
			votes += vote
			pull += (vote - 0.5) / (1 + math.Sqrt(float64(max(distances[i]+norm, 0))))
		}
		k := float64(v.k)
		return min(max((votes+0.5+pull/k)/(k+1), 0), 1)
	}
}

// Save implements feature.Classifier.
func (v *Voters) Save(file *modelfile.File) error {
	v.rows.Save(file, "rows")
	modelfile.Put(file, "sarcastic", v.sarcastic)
	return modelfile.PutJSON(file, "k", v.k)
}

func load(file *modelfile.File, shape vector.Shape) (feature.Classifier, error) {
	rows, err := vector.Load(file, "rows", shape)
	if err != nil {
		return nil, err
	}
	r := modelfile.Reader{File: file}
	v := &Voters{rows: vector.NewIndex(rows), sarcastic: modelfile.Get[uint8](&r, "sarcastic", rows.Len())}
	if r.JSON("k", &v.k); r.Err != nil {
		return nil, r.Err
	}
	if v.k < 1 || v.k > rows.Len() {
		return nil, fmt.Errorf("it asks for %d neighbours among %d rows", v.k, rows.Len())
	}
	return v, nil
}
