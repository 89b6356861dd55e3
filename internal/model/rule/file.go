package rule

import (
	"errors"
	"math"
	"slices"

	"github.com/deadpan/deadpan/internal/feature"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/vector"
)

const kind = "rule"

func init() { model.Register(kind, load) }

var errMalformed = errors.New("its repositories are malformed")

type description struct {
	Deviations float64 `json:"deviations"`
	Probes     int     `json:"probes"` // 0 where words are matched exactly
}

// Kind implements model.Model.
func (m *Model) Kind() string { return kind }

func (m *Model) repositories() map[string]*Repository {
	return map[string]*Repository{"sarcastic.": &m.Sarcastic, "sincere.": &m.Sincere}
}

// Save implements model.Model.
func (m *Model) Save(file *modelfile.File) error {
	for prefix, r := range m.repositories() {
		modelfile.Put(file, prefix+"units", r.Units)
		modelfile.Put(file, prefix+"means", r.Means)
		modelfile.Put(file, prefix+"deviations", r.Deviations)
		if m.Vectors == nil {
			modelfile.Put(file, prefix+"words", r.Words.words)
			modelfile.Put(file, prefix+"entries", r.Words.entries)
		} else {
			modelfile.Put(file, prefix+"vectors", r.Clusters.Vectors)
			modelfile.Put(file, prefix+"centres", r.Clusters.Centres)
			modelfile.Put(file, prefix+"ends", r.Clusters.Ends)
		}
	}
	if m.Vectors != nil {
		m.Vectors.Save(file)
	}
	return modelfile.PutJSON(file, "rule", description{m.Deviations, m.Probes})
}

func load(file *modelfile.File) (model.Model, error) {
	r := &modelfile.Reader{File: file}
	var about description
	r.JSON("rule", &about)
	m := &Model{Deviations: about.Deviations, Probes: about.Probes}
	if r.Err == nil && m.Probes > 0 {
		m.Vectors, r.Err = feature.LoadWordVectors(file)
	}
	sound := m.Sarcastic.load(r, "sarcastic.", m.Vectors) && m.Sincere.load(r, "sincere.", m.Vectors)
	if r.Err != nil {
		return nil, r.Err
	}
	if !sound {
		return nil, errMalformed
	}
	return m, nil
}

func (p *Repository) load(r *modelfile.Reader, prefix string, vectors *feature.WordVectors) (sound bool) {
	p.Units = modelfile.Get[uint64](r, prefix+"units", modelfile.AnyLength)
	size := len(p.Units)
	p.Means = modelfile.Get[float64](r, prefix+"means", size)
	p.Deviations = modelfile.Get[float64](r, prefix+"deviations", size)
	unusable := func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }
	if slices.ContainsFunc(p.Means, unusable) || slices.ContainsFunc(p.Deviations, unusable) {
		return false
	}
	if vectors == nil {
		x := &WordIndex{size: size, words: modelfile.Get[uint64](r, prefix+"words", modelfile.AnyLength)}
		if x.entries = modelfile.Get[int32](r, prefix+"entries", len(x.words)); r.Err != nil {
			return false
		}
		x.invert()
		p.Words = x
		return !slices.ContainsFunc(x.entries, func(entry int32) bool { return entry < 0 || int(entry) >= size })
	}
	c := &Clusters{Ends: modelfile.Get[int32](r, prefix+"ends", modelfile.AnyLength)}
	c.Vectors = modelfile.Get[float32](r, prefix+"vectors", size*vectors.Dim)
	c.Centres = modelfile.Get[float32](r, prefix+"centres", len(c.Ends)*vectors.Dim)
	p.Clusters = c
	return len(c.Ends) > 0 && slices.IsSorted(c.Ends) && c.Ends[0] >= 0 && int(c.Ends[len(c.Ends)-1]) == size &&
		vector.Finite(c.Vectors) && vector.Finite(c.Centres)
}
