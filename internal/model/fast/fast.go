// Package fast scores with the bundled model's integer tables: a convolutional
// network whose products are precomputed for each word, hashed word and
// character n-grams, and for posts with a quantity its magnitude.
package fast

import (
	"errors"
	"math"
	"math/bits"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/magnitude"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/modelfile"
)

// Kind names this model in files.
const Kind = "fast"

func init() {
	model.Register(Kind, func(file *modelfile.File) (model.Model, error) { return Load(file) })
}

// Model is the tables, which both routes share, and a head for each route.
type Model struct {
	Shape
	Vocabulary Vocabulary
	// Table has a row of Width×Filters contributions for each word: see kernel.ConvMax.
	Table []int8
	Bias  []int16
	// Grams holds the weights of hashed n-grams. Its length is a power of two.
	Grams []int16

	magnitudes *magnitude.Table
}

// Shape is the part of a model that is stored as JSON.
type Shape struct {
	Width   int  `json:"width"`
	General Head `json:"general"`
	Numeric Head `json:"numeric"`
	// Knowledge is the source of the magnitude table.
	Knowledge string `json:"knowledge"`
}

// Head turns Features into log-odds.
type Head struct {
	Filters     []int16   `json:"filters"`
	FilterScale float64   `json:"filter_scale"`
	GramScale   float64   `json:"gram_scale"`
	Magnitude   []float64 `json:"magnitude"` // empty for a head that ignores it
	Bias        float64   `json:"bias"`
}

// Kind implements model.Model.
func (*Model) Kind() string { return Kind }

// Save implements model.Model.
func (m *Model) Save(file *modelfile.File) error {
	modelfile.Put(file, "vocabulary", m.Vocabulary)
	modelfile.Put(file, "table", m.Table)
	modelfile.Put(file, "bias", m.Bias)
	modelfile.Put(file, "grams", m.Grams)
	return modelfile.PutJSON(file, "shape", m.Shape)
}

// Load returns a model that shares the file's memory.
func Load(file *modelfile.File) (*Model, error) {
	r := &modelfile.Reader{File: file}
	m := &Model{
		Vocabulary: modelfile.Get[uint64](r, "vocabulary", modelfile.AnyLength),
		Table:      modelfile.Get[int8](r, "table", modelfile.AnyLength),
		Bias:       modelfile.Get[int16](r, "bias", modelfile.AnyLength),
		Grams:      modelfile.Get[int16](r, "grams", modelfile.AnyLength),
	}
	if r.JSON("shape", &m.Shape); r.Err != nil {
		return nil, r.Err
	}
	return m, m.Prepare()
}

// Prepare checks the tables against each other and readies m for scoring.
func (m *Model) Prepare() (err error) {
	filters := len(m.Bias)
	if m.Width < 1 || m.Width > kernel.MaxWidth || filters == 0 || filters%kernel.FilterBlock != 0 ||
		len(m.Table)%(m.Width*filters) != 0 || len(m.Table)/(m.Width*filters) < FirstWordRow ||
		bits.OnesCount(uint(len(m.Grams))) != 1 || !m.General.fits(filters) || !m.Numeric.fits(filters) ||
		!m.Vocabulary.fits(len(m.Table)/(m.Width*filters)) {
		return errors.New("its tables do not fit each other")
	}
	m.magnitudes, err = magnitude.Parse(m.Knowledge)
	return err
}

func (h *Head) fits(filters int) bool {
	total := math.Abs(h.FilterScale) + math.Abs(h.GramScale) + math.Abs(h.Bias)
	for _, weight := range h.Magnitude {
		total += math.Abs(weight)
	}
	return len(h.Filters) == filters && (len(h.Magnitude) == 0 || len(h.Magnitude) == magnitude.NumFeatures) && total < 1e12
}

// Logit weighs features. Each product is rounded by float64(), so that no CPU
// fuses it with the sum and every CPU agrees.
func (h *Head) Logit(f *Features) float64 {
	logit := h.Bias + float64(h.FilterScale*float64(kernel.DotInt16(h.Filters, f.Filters))) + float64(h.GramScale*f.Grams)
	for i, weight := range h.Magnitude {
		logit += float64(weight * f.Magnitude[i])
	}
	return logit
}
