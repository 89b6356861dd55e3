package transformer

import (
	"math"
	"slices"

	"github.com/deadpan/deadpan/internal/kernel"
)

// Quantise returns a copy of e, which has a Head, with weights of one byte.
// A few channels of an encoder's states are far larger than the rest, and would
// take up all 256 levels. The sample texts show which, so that their size can
// move into the weights.
func (e *Encoder) Quantise(sample []string) *Encoder {
	peaks := map[*Linear][]float32{}
	scorer := &Scorer{encoder: e, watch: func(l *Linear, x kernel.Matrix) {
		if peaks[l] == nil {
			peaks[l] = make([]float32, x.Cols)
		}
		peak := peaks[l]
		for i := range x.Rows {
			for k, v := range x.Row(i) {
				peak[k] = max(peak[k], v, -v)
			}
		}
	}}
	scorer.Logits(sample...)

	small := *e
	small.Vectors, small.Blocks = roundRows(e.Vectors.Floats, e.Hidden), slices.Clone(e.Blocks)
	for i := range e.Blocks {
		in, out := &e.Blocks[i].In, &e.Blocks[i].Out
		small.Blocks[i].In, small.Blocks[i].Out = in.quantise(peaks[in]), out.quantise(peaks[out])
	}
	return &small
}

func (l *Linear) quantise(peaks []float32) Linear {
	outputs := len(l.B)
	inputs := len(l.W) / outputs
	small := Linear{B: l.B, balance: slices.Repeat([]float32{1}, inputs)}
	if peaks != nil {
		typical := max(slices.Sorted(slices.Values(peaks))[inputs/2], 1e-3)
		for k, peak := range peaks {
			small.balance[k] = float32(1 / math.Sqrt(float64(max(peak/typical, 1))))
		}
	}
	byOutput := kernel.Dense(make([]float32, len(l.W)), outputs, inputs)
	kernel.Copy(byOutput, kernel.Dense(l.W, inputs, outputs).T())
	for j := range outputs {
		row := byOutput.Row(j)
		for k := range row {
			row[k] /= small.balance[k]
		}
	}
	small.rounded = roundRows(byOutput.Data, inputs)
	small.pack()
	return small
}

func (l *Linear) pack() { l.packed = kernel.NewInt8Weights(l.rounded.Bytes, l.rounded.Scales, l.B) }

func roundRows(values []float32, width int) Table {
	t := Table{Bytes: make([]int8, 0, len(values))}
	for row := range slices.Chunk(values, width) {
		scale := max(slices.Max(row), -slices.Min(row), 1e-20) / 127
		t.Scales = append(t.Scales, scale)
		for _, v := range row {
			t.Bytes = append(t.Bytes, int8(math.RoundToEven(float64(v/scale))))
		}
	}
	return t
}
