package main

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/detector"
)

// modelFlags are shared by every command that scores.
type modelFlags struct{ detector.Options }

func addModelFlags(command *cobra.Command) *modelFlags {
	m, flags := new(modelFlags), command.Flags()
	flags.StringVar(&m.Model, "model", "", "model `file` that scores every post (default: the bundled models, picked by language)")
	flags.StringVar(&m.NumericModel, "numeric-model", "", "model `file` for posts with a quantity")
	flags.StringVar(&m.GeneralModel, "general-model", "", "model `file` for posts without a quantity")
	flags.StringVar(&m.SecondStage, "second-stage", "", "larger model `file` that decides the posts on which the first is in doubt")
	flags.Float64Var(&m.Doubt, "doubt", detector.DefaultDoubt, "`log-odds` below the threshold, and twice that above, within which a post goes to --second-stage")
	flags.Func("threshold", "`score` from which a post is sarcastic (default: the model's own)", func(text string) error {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return fmt.Errorf("%q is not a number between 0 and 1", text)
		}
		m.Threshold = &value
		return nil
	})
	flags.StringVar(&m.Lang, "lang", "", "read every post as this `language`: en, ta or ml (default: told from the text)")
	flags.BoolVar(&m.Explain, "explain", false, "add the words and numbers that moved the score")
	flags.StringSliceVar(&m.SarcasticTags, "sarcastic-tags", nil, "`hashtags` that mark sarcasm (default sarcasm,sarcastic,beingsarcastic,not)")
	flags.StringSliceVar(&m.SincereTags, "sincere-tags", nil, "`hashtags` that mark its absence (default nonsarcasm,notsarcastic)")
	return m
}

func (m *modelFlags) load() (*detector.Detector, error) {
	d, err := loadDetector(m.Options)
	if errors.Is(err, detector.ErrOption) {
		err = statusError{err, exitUsage}
	}
	return d, err
}
