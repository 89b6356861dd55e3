// Package bundled holds the weights that ship in the binary.
package bundled

import (
	"github.com/deadpan/deadpan/internal/language"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// Languages are the codes of the bundled models, indexed by language.Language.
var Languages = [language.Other]string{language.English: "en", language.Tamil: "ta", language.Malayalam: "ml"}

// Open returns the bundled model for one of Languages.
func Open(lang string) (*modelfile.File, error) {
	return model.Pack(untrained{}, modelfile.Header{Recipe: "untrained", Language: lang, Threshold: 0.9})
}

// untrained stands in for the weights until they are trained.
type untrained struct{}

func init() {
	model.Register("untrained", func(*modelfile.File) (model.Model, error) { return untrained{}, nil })
}

func (untrained) Kind() string                { return "untrained" }
func (untrained) Save(*modelfile.File) error  { return nil }
func (untrained) NewScorer() model.Scorer     { return untrained{} }
func (untrained) Score(*tokenize.Doc) float64 { return 0.5 }
