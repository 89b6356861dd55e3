package detector

import (
	"cmp"
	"fmt"

	"github.com/deadpan/deadpan/internal/model"
)

// DefaultDoubt is the default of Options.Doubt. With the bundled model it hands
// on one ordinary tweet in seven.
const DefaultDoubt = 0.8

// addSecondStage gives each model of the second stage's language the band of
// scores that it hands on. The band is fixed here, so which posts go depends on
// the post alone.
func (d *Detector) addSecondStage(options Options) error {
	if options.SecondStage == "" {
		return nil
	}
	firstStages := d.models
	index, err := d.open(origin{path: options.SecondStage}, options.Threshold)
	if err != nil {
		return err
	}
	second, doubt, used := d.models[index], cmp.Or(options.Doubt, DefaultDoubt), false
	for _, first := range firstStages {
		if first.Lang == second.Lang {
			cut := model.Logit(first.Threshold)
			first.doubtFrom, first.doubtTo = model.Round(model.Sigmoid(cut-doubt)), model.Round(model.Sigmoid(cut+2*doubt))
			first.secondStage, used = index, true
		}
	}
	if !used {
		return fmt.Errorf("%w: the second stage reads %q, and no other model in use does", ErrOption, second.Lang)
	}
	return nil
}

func (m *loadedModel) doubts(score float64) bool { return score > m.doubtFrom && score < m.doubtTo }
