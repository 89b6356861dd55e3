// Package neural scores with the papers' networks.
package neural

import (
	"fmt"
	"math"
	"sync"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/modelfile"
)

const kind = "neural"

func init() { model.Register(kind, load) }

// Model is a trained network.
type Model struct {
	architecture Architecture
	words        []uint64
	embedding    kernel.Matrix
	layers       Layers[linear]
	arrays       map[string][]float32

	compiled func() *network // built for the first scorer, as describing a file needs none
}

// linear has a row of weights and a bias for each output.
type linear struct {
	weights kernel.Matrix
	bias    []float32
}

// The names of a network's arrays.
const (
	EmbeddingArray = "embedding"
	WeightsSuffix  = ".weights"
	BiasSuffix     = ".bias"
)

// Arrays lists the names of a network's weights.
func (a *Architecture) Arrays() []string {
	names := []string{EmbeddingArray}
	Build(a, func(s Shape) Shape {
		names = append(names, s.Name+WeightsSuffix, s.Name+BiasSuffix)
		return s
	})
	return names
}

// New builds a model of the hashes of its words and its named arrays, which it keeps.
func New(a Architecture, words []uint64, arrays map[string][]float32) (*Model, error) {
	if err := a.Check(); err != nil {
		return nil, err
	}
	if err := a.CheckWords(len(words)); err != nil {
		return nil, err
	}
	var problem error
	matrix := func(name string, rows, cols int) kernel.Matrix {
		if len(arrays[name]) != rows*cols {
			problem = fmt.Errorf("array %q does not fit the network's shape", name)
		} else if !Bounded(arrays[name]) {
			problem = fmt.Errorf("array %q holds a weight that is huge or not a number", name)
		}
		return kernel.Dense(arrays[name], rows, cols)
	}
	m := &Model{architecture: a, words: words, arrays: arrays, embedding: matrix(EmbeddingArray, FirstWord+len(words), a.Dim)}
	m.layers = Build(&a, func(s Shape) linear {
		return linear{matrix(s.Name+WeightsSuffix, s.Outputs, s.Inputs), matrix(s.Name+BiasSuffix, 1, s.Outputs).Data}
	})
	if problem != nil {
		return nil, problem
	}
	m.compiled = sync.OnceValue(m.compile)
	return m, nil
}

// CheckWords refuses a vocabulary whose tables would be too large. The architecture has passed Check.
func (a *Architecture) CheckWords(words int) error {
	perWord := 4 * a.Dim
	for _, width := range a.Widths {
		perWord += width * paddedFilters(a.Filters)
	}
	if len(a.Widths) == 0 {
		perWord += 4 * roundUp(a.Units[0]*a.Cell.Gates(), kernel.PanelCols)
	}
	if int64(words)*int64(perWord) > modelfile.MaxSize {
		return fmt.Errorf("%d words of %d bytes are more than the %d GiB that a network may take", words, perWord, modelfile.MaxSize>>30)
	}
	return nil
}

// Bounded reports whether weights are small enough that no score can overflow.
func Bounded(weights []float32) bool {
	for _, w := range weights {
		if !(math.Abs(float64(w)) <= 1e6) {
			return false
		}
	}
	return true
}

// Kind implements model.Model.
func (*Model) Kind() string { return kind }

// Save implements model.Model.
func (m *Model) Save(file *modelfile.File) error {
	modelfile.Put(file, "words", m.words)
	for name, values := range m.arrays {
		modelfile.Put(file, name, values)
	}
	return modelfile.PutJSON(file, "architecture", m.architecture)
}

func load(file *modelfile.File) (model.Model, error) {
	var a Architecture
	reader := &modelfile.Reader{File: file}
	if reader.JSON("architecture", &a); reader.Err == nil {
		reader.Err = a.Check()
	}
	words, arrays := modelfile.Get[uint64](reader, "words", modelfile.AnyLength), map[string][]float32{}
	if reader.Err != nil {
		return nil, reader.Err
	}
	for _, name := range a.Arrays() {
		arrays[name] = modelfile.Get[float32](reader, name, modelfile.AnyLength)
	}
	if reader.Err != nil {
		return nil, reader.Err
	}
	m, err := New(a, words, arrays)
	if err != nil {
		return nil, err
	}
	return m, nil
}
