package backprop

import (
	"math"
	"slices"

	"github.com/deadpan/deadpan/internal/kernel"
)

// Span is the rows of one sequence, from Start up to End.
type Span struct{ Start, End int }

func (s Span) of(m kernel.Matrix) kernel.Matrix { return m.Slice(s.Start, s.End) }

// ConvMax is a convolution, ReLU and maximum over time. x holds sequences row
// after row, and *spans, which the caller refills for each batch, says where up
// to maxSpans of them lie. Row i of the result has the banks' filters side by
// side for span i. It is zero if no window fits the span, or there is no span i.
func (g *Graph) ConvMax(x *Tensor, spans *[]Span, maxSpans int, banks ...Linear) *Tensor {
	inputs, filters := []*Tensor{x}, 0
	for _, bank := range banks {
		inputs, filters = append(inputs, bank.W, bank.B), filters+bank.W.Rows
	}
	return g.apply("convMax", &convMax{spans: spans, winners: make([]int32, maxSpans*filters)}, maxSpans, filters, inputs...)
}

type convMax struct {
	spans   *[]Span
	winners []int32 // for each output, the best window's place in its span
	sums    []float32
	rows    []int32
	gains   []float32
}

func rowsInUse(spans []Span) (rows int) {
	for _, span := range spans {
		rows = max(rows, span.End)
	}
	return rows
}

func (c *convMax) forward(out kernel.Matrix, in []kernel.Matrix) {
	clear(out.Data)
	x, rows, first := in[0], rowsInUse(*c.spans), 0
	for bank := range slices.Chunk(in[1:], 2) {
		filters, bias, width := bank[0], bank[1].Data, bank[0].Cols/x.Cols
		// One product covers the batch. The few windows that straddle two sequences are never read.
		windows := kernel.Matrix{Data: x.Data, Rows: max(rows-width+1, 0), Cols: filters.Cols, Stride: x.Cols, Step: 1}
		c.sums = slices.Grow(c.sums[:0], windows.Rows*filters.Rows)[:windows.Rows*filters.Rows]
		sums := kernel.Dense(c.sums, windows.Rows, filters.Rows)
		kernel.MatMul(sums, windows, filters.T())
		for i, span := range *c.spans {
			if span.End-span.Start < width {
				continue
			}
			best := out.Row(i)[first:][:filters.Rows]
			kernel.ArgMax(best, c.winners[i*out.Cols+first:][:filters.Rows], sums.Slice(span.Start, span.End-width+1))
			for f, v := range best {
				best[f] = max(v+bias[f], 0)
			}
		}
		first += filters.Rows
	}
}

// backward visits only the windows that won.
func (c *convMax) backward(gradients, in []kernel.Matrix, out, outGradient kernel.Matrix) {
	x, spans, column := in[0], *c.spans, 0
	clear(gradients[0].Data[:rowsInUse(spans)*x.Cols])
	c.rows, c.gains = slices.Grow(c.rows[:0], len(spans))[:len(spans)], slices.Grow(c.gains[:0], len(spans))[:len(spans)]
	for bank := 1; bank < len(in); bank += 2 {
		for f := range in[bank].Rows {
			n, total := 0, float32(0)
			for i, span := range spans {
				at := i*out.Cols + column
				c.rows[n], c.gains[n] = int32(span.Start)+c.winners[at], outGradient.Data[at]
				n += nonZero(out.Data[at]) & nonZero(outGradient.Data[at])
			}
			for _, gain := range c.gains[:n] {
				total += gain
			}
			gradients[bank+1].Data[f] = total
			clear(gradients[bank].Row(f))
			kernel.GatherRows(gradients[bank].Row(f), x.Data, x.Cols, c.rows[:n], c.gains[:n])
			kernel.ScatterRows(in[bank].Row(f), gradients[0].Data, x.Cols, c.rows[:n], c.gains[:n])
			column++
		}
	}
}

// nonZero is 1 or 0, without a branch that dropout would make unpredictable.
func nonZero(v float32) int { return int(min(math.Float32bits(v)<<1, 1)) }
