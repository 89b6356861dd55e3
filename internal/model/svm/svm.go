// Package svm scores with a support vector machine.
package svm

import (
	"github.com/deadpan/deadpan/internal/feature"
	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/vector"
)

const kind = "svm"

func init() { feature.Register(kind, load) }

// Machine has a radial basis function as its kernel.
type Machine struct {
	Support *vector.Index `json:"-"`
	Weights []float32     `json:"-"` // one for each support vector, signed by its class
	Gamma   float32       `json:"gamma"`
	Bias    float64       `json:"bias"`
	// Slope and Offset turn a margin into log-odds.
	Slope  float64 `json:"slope"`
	Offset float64 `json:"offset"`
}

// Kernel sets out[i] to the kernel's value between query and row i.
func Kernel(out []float32, rows *vector.Index, query vector.Row, gamma float32) {
	rows.Distances(out, query)
	norm := query.SquaredNorm()
	for i, distance := range out {
		if out[i] = -gamma * (distance + norm); out[i] > 0 { // by rounding
			out[i] = 0
		}
	}
	// eˣ is σ(x)/(1-σ(x)), and the sigmoid is vectorised.
	kernel.Sigmoid(out)
	for i, s := range out {
		out[i] = s / (1 - s)
	}
}

// NewMargin returns one goroutine's decision function, which is above zero on
// the sarcastic side.
func (m *Machine) NewMargin() func(vector.Row) float64 {
	similarities := make([]float32, len(m.Weights))
	return func(row vector.Row) float64 {
		Kernel(similarities, m.Support, row, m.Gamma)
		return m.Bias + float64(kernel.Dot(similarities, m.Weights))
	}
}

// Kind implements feature.Classifier.
func (m *Machine) Kind() string { return kind }

// NewScorer implements feature.Classifier.
func (m *Machine) NewScorer(vector.Shape) func(vector.Row) float64 {
	margin := m.NewMargin()
	return func(row vector.Row) float64 { return model.Sigmoid(m.Slope*margin(row) + m.Offset) }
}

// Save implements feature.Classifier.
func (m *Machine) Save(file *modelfile.File) error {
	m.Support.Save(file, "support")
	modelfile.Put(file, "weights", m.Weights)
	return modelfile.PutJSON(file, "machine", m)
}

func load(file *modelfile.File, shape vector.Shape) (feature.Classifier, error) {
	support, err := vector.Load(file, "support", shape)
	if err != nil {
		return nil, err
	}
	r := modelfile.Reader{File: file}
	var m Machine
	r.JSON("machine", &m)
	m.Support, m.Weights = vector.NewIndex(support), modelfile.Get[float32](&r, "weights", support.Len())
	if r.Err != nil {
		return nil, r.Err
	}
	if m.Gamma <= 0 || !vector.Finite(m.Weights) {
		return nil, vector.ErrNotFinite
	}
	return &m, nil
}
