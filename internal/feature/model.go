package feature

import (
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/internal/vector"
)

// Classifier is immutable weights that score vectors.
type Classifier interface {
	Kind() string
	Save(file *modelfile.File) error
	// NewScorer returns one goroutine's function from a row to a probability.
	NewScorer(shape vector.Shape) func(vector.Row) float64
}

// Model is a classifier over a space of features.
type Model struct {
	Space      *Space
	Classifier Classifier
}

// Register makes a kind of classifier known to model.Load. Call it from init.
func Register(kind string, load func(file *modelfile.File, shape vector.Shape) (Classifier, error)) {
	model.Register(kind, func(file *modelfile.File) (model.Model, error) {
		space, err := loadSpace(file)
		if err != nil {
			return nil, err
		}
		classifier, err := load(file, space.Shape)
		if err != nil {
			return nil, err
		}
		return Model{space, classifier}, nil
	})
}

// Kind implements model.Model.
func (m Model) Kind() string { return m.Classifier.Kind() }

// Save implements model.Model.
func (m Model) Save(file *modelfile.File) error {
	if err := m.Space.save(file); err != nil {
		return err
	}
	return m.Classifier.Save(file)
}

// NewScorer implements model.Model.
func (m Model) NewScorer() model.Scorer {
	return scorer{m.Space.NewExtractor(), m.Classifier.NewScorer(m.Space.Shape)}
}

type scorer struct {
	extractor *Extractor
	score     func(vector.Row) float64
}

func (s scorer) Score(doc *tokenize.Doc) float64 { return s.score(s.extractor.Row(doc)) }
