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
}

// origin is a model's file or, where there is none, its bundled language.
type origin struct{ path, lang string }

func (d *Detector) fillSlots(options Options) (err error) {
	lang := strings.ToLower(options.Lang)
	if lang != "" && !slices.Contains(bundled.Languages[:], lang) {
		return fmt.Errorf("%w: no bundled model for language %q; there are %s",
			ErrOption, options.Lang, strings.Join(bundled.Languages[:], ", "))
	}
	if d.general, err = d.newSlot(origin{cmp.Or(options.GeneralModel, options.Model), lang}); err != nil {
		return err
	}
	if d.numeric, err = d.newSlot(origin{cmp.Or(options.NumericModel, options.Model), lang}); err != nil {
		return err
	}
	if options.Threshold != nil {
		for _, m := range d.models {
			m.Threshold, m.FlagRate = *options.Threshold, 0
		}
	}
	return nil
}

func (d *Detector) newSlot(from origin) (s slot, err error) {
	if s.gated = from == (origin{}); !s.gated {
		s.byLanguage[0], err = d.open(from)
		return s, err
	}
	for i, lang := range bundled.Languages {
		if s.byLanguage[i], err = d.open(origin{lang: lang}); err != nil {
			return s, err
		}
	}
	return s, nil
}

// open loads a model once and returns its index in d.models.
func (d *Detector) open(from origin) (int, error) {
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
	d.models = append(d.models, &loadedModel{weights, info, from})
	return len(d.models) - 1, nil
}

func (o origin) read() (*modelfile.File, error) {
	if o.path != "" {
		return modelfile.Read(o.path)
	}
	return bundled.Open(o.lang)
}
