package smo

import (
	"context"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/model/svm"
	"github.com/deadpan/deadpan/internal/parallel"
	"github.com/deadpan/deadpan/internal/vector"
)

// Calibrate fits the machine's Slope and Offset to held-out rows (Platt 1999).
// Where those rows would turn the scores upside down, it changes nothing.
func Calibrate(ctx context.Context, machine *svm.Machine, rows *vector.Matrix, labels []bool) error {
	margins := make([]float64, len(labels))
	err := parallel.For(ctx, len(margins), func() func(int) {
		margin := machine.NewMargin()
		return func(i int) { margins[i] = margin(rows.Row(i)) }
	})
	if err != nil {
		return err
	}
	if slope, offset := fitSigmoid(margins, labels); slope > 0 && vector.Finite([]float64{slope, offset}) {
		machine.Slope, machine.Offset = slope, offset
	}
	return nil
}

// fitSigmoid takes Newton steps on the log loss. The targets stop short of 0 and
// 1, so that rows that are wholly separated still give a finite slope.
func fitSigmoid(margins []float64, labels []bool) (slope, offset float64) {
	const steps, ridge = 30, 1e-6
	var sarcastic, sincere float64
	for _, label := range labels {
		if label {
			sarcastic++
		} else {
			sincere++
		}
	}
	targets := map[bool]float64{true: (sarcastic + 1) / (sarcastic + 2), false: 1 / (sincere + 2)}
	for range steps {
		var bySlope, byOffset, cross float64
		slopeCurve, offsetCurve := ridge, ridge
		for i, margin := range margins {
			p := model.Sigmoid(slope*margin + offset)
			miss, weight := p-targets[labels[i]], p*(1-p)
			bySlope, byOffset = bySlope+miss*margin, byOffset+miss
			slopeCurve, cross, offsetCurve = slopeCurve+weight*margin*margin, cross+weight*margin, offsetCurve+weight
		}
		determinant := slopeCurve*offsetCurve - cross*cross
		slope -= (offsetCurve*bySlope - cross*byOffset) / determinant
		offset -= (slopeCurve*byOffset - cross*bySlope) / determinant
	}
	return slope, offset
}
