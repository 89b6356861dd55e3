package eval

import (
	"bytes"
	"html/template"
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// chart is a curve in the unit square.
type chart struct {
	Title, Caption string
	SVG            template.HTML

	xLabel, yLabel string
	curve          plotter.XYs
	reference      plotter.XYs // a dashed line to judge the curve by
	marks          plotter.XYs
}

var diagonal = plotter.XYs{{X: 0, Y: 0}, {X: 1, Y: 1}}

// charts needs outcomes of both classes.
func (r *Report) charts() ([]chart, error) {
	cuts := rank(r.outcomes).cuts()
	all := cuts[len(cuts)-1]
	roc, precision := plotter.XYs{{}}, plotter.XYs{}
	for _, c := range cuts {
		recall := ratio(c.hits, all.hits)
		roc = extend(roc, ratio(c.falseAlarms, all.falseAlarms), recall)
		precision = extend(precision, recall, ratio(c.hits, c.hits+c.falseAlarms))
	}
	share, calibration := ratio(all.hits, r.Posts), calibrationCurve(r.outcomes)
	charts := []chart{{
		Title: "ROC", Caption: "The dot is the threshold in use. The dashed line is chance.",
		xLabel: "False alarm rate", yLabel: "Recall", curve: roc, reference: diagonal,
		marks: plotter.XYs{{X: 1 - r.NotSarcastic.Recall, Y: r.Sarcastic.Recall}},
	}, {
		Title: "Precision and recall", Caption: "The dashed line is the share of these posts that is sarcastic, " + Percent(share) + ".",
		xLabel: "Recall", yLabel: "Precision", curve: precision, reference: plotter.XYs{{X: 0, Y: share}, {X: 1, Y: share}},
		marks: plotter.XYs{{X: r.Sarcastic.Recall, Y: r.Sarcastic.Precision}},
	}, {
		Title: "Calibration", Caption: "Each dot is a tenth of the scored posts. Dots lie above the line where sarcasm is commoner than the model assumes.",
		xLabel: "Mean score", yLabel: "Share sarcastic", curve: calibration, reference: diagonal, marks: calibration,
	}}
	for i := range charts {
		if err := charts[i].draw(); err != nil {
			return nil, err
		}
	}
	return charts, nil
}

// extend adds a point unless it would land on the last one's pixel, which
// keeps the page small for any number of posts.
func extend(curve plotter.XYs, x, y float64) plotter.XYs {
	const pixel = 1.0 / 400
	if n := len(curve); n > 0 {
		if dx, dy := x-curve[n-1].X, y-curve[n-1].Y; dx*dx+dy*dy < pixel*pixel {
			return curve
		}
	}
	return append(curve, plotter.XY{X: x, Y: y})
}

func calibrationCurve(outcomes []Outcome) (curve plotter.XYs) {
	const bins = 10
	scored := 0
	for _, outcome := range outcomes {
		if outcome.Score != Unscored {
			scored++
		}
	}
	// Posts with one score stay in one bin.
	var sum float64
	var last, binStart cut
	for _, c := range rank(outcomes).cuts() {
		if c.score == Unscored {
			break
		}
		seen := c.hits + c.falseAlarms
		sum += c.score * float64(seen-last.hits-last.falseAlarms)
		if last = c; seen*bins/scored > (binStart.hits+binStart.falseAlarms)*bins/scored {
			size := seen - binStart.hits - binStart.falseAlarms
			curve = append(curve, plotter.XY{X: sum / float64(size), Y: ratio(c.hits-binStart.hits, size)})
			sum, binStart = 0, c
		}
	}
	return curve
}

func (c *chart) draw() error {
	curve, err := plotter.NewLine(c.curve)
	if err != nil {
		return err
	}
	curve.Color, curve.Width = color.RGBA{R: 0x1f, G: 0x5f, B: 0xbf, A: 0xff}, 1.6
	reference := &plotter.Line{XYs: c.reference, LineStyle: draw.LineStyle{Color: color.Gray{Y: 0x80}, Width: 0.8, Dashes: []vg.Length{4, 3}}}
	marks := &plotter.Scatter{XYs: c.marks, GlyphStyle: draw.GlyphStyle{Color: color.RGBA{R: 0xc2, G: 0x41, B: 0x0c, A: 0xff}, Radius: 3, Shape: draw.CircleGlyph{}}}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 0xe4}, color.Gray{Y: 0xe4}

	p := plot.New()
	p.Add(grid, reference, curve, marks)
	p.X.Label.Text, p.Y.Label.Text = c.xLabel, c.yLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Min, axis.Max, axis.Padding = 0, 1, 0
		axis.Tick.Marker = plot.ConstantTicks{{Value: 0, Label: "0"}, {Value: 0.2, Label: "0.2"}, {Value: 0.4, Label: "0.4"}, {Value: 0.6, Label: "0.6"}, {Value: 0.8, Label: "0.8"}, {Value: 1, Label: "1"}}
		axis.Label.TextStyle.Font.Variant, axis.Tick.Label.Font.Variant = "Sans", "Sans"
	}
	canvas := vgsvg.New(260, 250)
	p.Draw(draw.Crop(draw.New(canvas), 2, -6, 2, -6))
	var svg bytes.Buffer
	if _, err := canvas.WriteTo(&svg); err != nil {
		return err
	}
	// Only numbers and the labels above reach the drawing, so it is safe as markup.
	_, element, _ := bytes.Cut(svg.Bytes(), []byte("<svg"))
	c.SVG = template.HTML("<svg" + string(element))
	return nil
}
