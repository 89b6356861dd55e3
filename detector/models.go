package detector

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/deadpan/deadpan/internal/bundled"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/modelfile"
)

type loadedModel struct {
	model.Model
	ModelInfo
	origin origin

	// Scores between these two are left to the model at index secondStage.
	doubtFrom, doubtTo float64
	secondStage        int
}

// origin is a model's file or, where there is none, its bundled language.
type origin struct{ path, lang string }

func (d *Detector) fillSlots(options Options) (err error) {
	lang := strings.ToLower(options.Lang)
	if lang != "" && !slices.Contains(bundled.Languages[:], lang) {
		return fmt.Errorf("%w: no bundled model for language %q; there are %s",
			ErrOption, options.Lang, strings.Join(bundled.Languages[:], ", "))
	}
	if d.general, err = d.newSlot(origin{cmp.Or(options.GeneralModel, options.Model), lang}, options.Threshold); err != nil {
		return err
	}
	if d.numeric, err = d.newSlot(origin{cmp.Or(options.NumericModel, options.Model), lang}, options.Threshold); err != nil {
		return err
	}
	return d.addSecondStage(options)
}

func (d *Detector) newSlot(from origin, threshold *float64) (s slot, err error) {
	if s.gated = from == (origin{}); !s.gated {
		s.byLanguage[0], err = d.open(from, threshold)
		return s, err
	}
	for i, lang := range bundled.Languages {
		if s.byLanguage[i], err = d.open(origin{lang: lang}, threshold); err != nil {
			return s, err
		}
	}
	return s, nil
}

// open loads a model once and returns its index in d.models.
func (d *Detector) open(from origin, threshold *float64) (int, error) {
	if i := slices.IndexFunc(d.models, func(m *loadedModel) bool { return m.origin == from }); i >= 0 {
		return i, nil
	}
	file, err := from.read()
	if err != nil {
		return 0, fmt.Errorf("model: %w", err)
	}
	weights, err := model.Load(file)
	if err != nil {
		return 0, fmt.Errorf("model: %s: %w", cmp.Or(from.path, from.lang), err)
	}
	info := ModelInfo{Name: file.Name(), Lang: file.Language, Threshold: file.Threshold, BaseRate: file.BaseRate, FlagRate: file.FlagRate}
	if threshold != nil {
		info.Threshold, info.FlagRate = *threshold, 0
	}
	d.models = append(d.models, &loadedModel{Model: weights, ModelInfo: info, origin: from})
	return len(d.models) - 1, nil
}

func (o origin) read() (*modelfile.File, error) {
	if o.path != "" {
		return modelfile.Read(o.path)
	}
	return bundled.Open(o.lang)
}
