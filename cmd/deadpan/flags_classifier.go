package main

import (
	"context"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/internal/model/transformer/hub"
)

// loadDetector is detector.Load for options that may name a ready-made
// classifier, by its folder or as hf:OWNER/NAME.
func loadDetector(options detector.Options) (_ *detector.Detector, err error) {
	for _, name := range []*string{&options.Model, &options.NumericModel, &options.GeneralModel, &options.SecondStage} {
		if *name, err = hub.ModelPath(context.Background(), *name); err != nil {
			return nil, err
		}
	}
	return detector.Load(options)
}
