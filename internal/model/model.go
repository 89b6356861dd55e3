// Package model is the interface that every recipe's result meets. The
// packages beneath it hold each kind's weights and scoring, and no training.
package model

import (
	"fmt"

	"github.com/deadpan/deadpan/internal/magnitude"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// Model is immutable weights, safe for any number of goroutines.
type Model interface {
	// Kind is the name under which the model's loader is registered.
	Kind() string
	// Save puts the weights into file.
	Save(file *modelfile.File) error
	NewScorer() Scorer
}

// Scorer holds one goroutine's scratch memory.
type Scorer interface {
	// Score returns the probability that doc is sarcastic. It depends on doc
	// alone, leaves it unchanged, and accepts one without tokens. Label tags
	// are gone from doc.Tokens but not from doc.Text, so read the text only
	// through tokens.
	Score(doc *tokenize.Doc) float64
}

// NumberReader is a Scorer that holds quantities against usual ranges, and can
// say which.
type NumberReader interface {
	Readings(doc *tokenize.Doc) []magnitude.Reading
}

// Loader rebuilds a model. It checks every size and index, so that no file can
// make scoring panic.
type Loader func(file *modelfile.File) (Model, error)

var loaders = map[string]Loader{}

// Register makes a kind known to Load. Call it from init.
func Register(kind string, load Loader) { loaders[kind] = load }

// Load rebuilds the model that file holds.
func Load(file *modelfile.File) (Model, error) {
	if file.Preprocessing != tokenize.Version {
		return nil, fmt.Errorf("made with preprocessing version %d, and this deadpan has %d: upgrade deadpan", file.Preprocessing, tokenize.Version)
	}
	if !(file.Threshold >= 0 && file.Threshold <= 1) {
		return nil, fmt.Errorf("its threshold %v is not between 0 and 1", file.Threshold)
	}
	load, ok := loaders[file.Kind]
	if !ok {
		return nil, fmt.Errorf("holds a %q, which is not a kind of model that this deadpan knows", file.Kind)
	}
	return load(file)
}

// Pack returns the file of a model.
func Pack(m Model, header modelfile.Header) (*modelfile.File, error) {
	header.Kind, header.Preprocessing = m.Kind(), tokenize.Version
	file := &modelfile.File{Header: header}
	return file, m.Save(file)
}
