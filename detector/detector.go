// Package detector finds sarcasm in short posts. It labels by the author's
// hashtag where there is one, sends posts with a quantity to a numeric
// detector and the rest to a general model, and carries its own weights.
package detector

import (
	"errors"
	"fmt"
	"sync"

	"github.com/deadpan/deadpan/internal/labeltag"
	"github.com/deadpan/deadpan/internal/language"
)

// Options choose the models and how posts are labelled. The zero value gives
// the bundled models with their own thresholds.
type Options struct {
	// Model is a file that scores every post, whatever its language.
	Model string
	// NumericModel and GeneralModel are files that score every post of one route.
	NumericModel, GeneralModel string
	// SecondStage is a file, usually of a larger model, that decides the posts
	// of its language on which the first model is in doubt.
	SecondStage string
	// Doubt is how far below the threshold a score is in doubt, in log-odds.
	// Twice as far above it is too. Zero means DefaultDoubt.
	Doubt float64
	// Threshold, if not nil, replaces the models' own.
	Threshold *float64
	// Lang picks one bundled model for all posts: "en", "ta" or "ml".
	Lang string
	// Explain fills Result.Evidence.
	Explain bool
	// SarcasticTags and SincereTags replace the default label tags if not nil.
	SarcasticTags, SincereTags []string
}

// ErrOption marks an error that lies in the Options, not in a model file.
var ErrOption = errors.New("bad option")

// Detector classifies posts. It is safe for concurrent use.
type Detector struct {
	tags             *labeltag.Set
	explain          bool
	models           []*loadedModel
	numeric, general slot
	sessions         sync.Pool
}

// slot holds a route's model for each language, as an index into
// Detector.models.
type slot struct {
	byLanguage [language.Other]int
	gated      bool // false: the English entry serves every post
}

// Load reads the models that options name.
func Load(options Options) (*Detector, error) {
	if t := options.Threshold; t != nil && !(*t >= 0 && *t <= 1) {
		return nil, fmt.Errorf("%w: threshold %v is not between 0 and 1", ErrOption, *t)
	}
	if !(options.Doubt >= 0) {
		return nil, fmt.Errorf("%w: doubt %v is below 0", ErrOption, options.Doubt)
	}
	tags, err := labeltag.NewSet(options.SarcasticTags, options.SincereTags)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrOption, err)
	}
	d := &Detector{tags: tags, explain: options.Explain}
	if err := d.fillSlots(options); err != nil {
		return nil, err
	}
	d.sessions.New = func() any { return d.NewSession() }
	return d, nil
}

// ModelInfo describes a model in use.
type ModelInfo struct {
	Name      string // as in Result.Model
	Lang      string
	Threshold float64
	BaseRate  float64 // share of sarcasm that its scores assume; 0 if unknown
	FlagRate  float64 // share of ordinary posts that it flags; 0 if unknown
}

// Models lists the models in use. Of the bundled ones, English comes first.
func (d *Detector) Models() []ModelInfo {
	infos := make([]ModelInfo, len(d.models))
	for i, m := range d.models {
		infos[i] = m.ModelInfo
	}
	return infos
}

// Explains reports whether results carry evidence.
func (d *Detector) Explains() bool { return d.explain }

// Classify labels one text. For many, a Session is faster.
func (d *Detector) Classify(text string) Result {
	session := d.sessions.Get().(*Session)
	defer d.sessions.Put(session)
	return session.Classify(Post{Text: text}).Clone()
}
