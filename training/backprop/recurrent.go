package backprop

import (
	"slices"

	"github.com/deadpan/deadpan/internal/kernel"
)

// Recurrent is a layer of cells. Row i of x is the input of the schedule's row
// i, and row i of the result its output. input and state weigh the input and
// the earlier output, gate after gate.
func (g *Graph) Recurrent(x *Tensor, schedule *Schedule, cell kernel.Cell, input, state Linear) *Tensor {
	units := state.W.Cols
	rows := func(n, cols int) kernel.Matrix { return kernel.Dense(make([]float32, n*cols), n, cols) }
	r := &recurrent{
		schedule: schedule, cell: cell,
		fromInput: rows(x.Rows, units*cell.Gates()), fromState: rows(x.Rows, units*cell.Gates()),
		earlier: rows(x.Rows, units), earlierGradient: rows(x.Rows, units),
		states: rows(1+x.Rows, units*cell.States()), stateGradients: rows(1+x.Rows, units*cell.States()),
	}
	return g.apply(string(cell), r, x.Rows, units, x, input.W, input.B, state.W, state.B)
}

type recurrent struct {
	schedule *Schedule
	cell     kernel.Cell

	inputWeights, stateWeights, backWeights kernel.Packed

	fromInput, fromState     kernel.Matrix // the two terms of each row's gates, and then their gradients
	earlier, earlierGradient kernel.Matrix // the output that each row continues from
	states, stateGradients   kernel.Matrix // the zero state, and then the state after each row
}

func (r *recurrent) forward(out kernel.Matrix, in []kernel.Matrix) {
	previous, units := r.schedule.previous, out.Cols
	r.inputWeights.Set(in[1].T())
	r.stateWeights.Set(in[3].T())
	for _, step := range r.schedule.steps {
		for i := step.Start; i < step.End; i++ {
			copy(r.earlier.Row(i), r.states.Row(1 + previous[i])[:units])
		}
		r.inputWeights.Affine(step.of(r.fromInput), step.of(in[0]), in[2].Data)
		r.stateWeights.Affine(step.of(r.fromState), step.of(r.earlier), in[4].Data)
		for i := step.Start; i < step.End; i++ {
			r.cell.Forward(r.fromInput.Row(i), r.fromState.Row(i), r.states.Row(1+previous[i]), r.states.Row(1+i))
			copy(out.Row(i), r.states.Row(1+i))
		}
	}
}

func (r *recurrent) backward(gradients, in []kernel.Matrix, out, outGradient kernel.Matrix) {
	previous, units := r.schedule.previous, out.Cols
	all := Span{0, len(previous)}
	clear(r.stateGradients.Data[:(1+all.End)*r.stateGradients.Cols])
	clear(r.earlierGradient.Data[:all.End*units])
	kernel.Copy(r.stateGradients.Slice(1, 1+all.End).Columns(0, units), all.of(outGradient))
	r.backWeights.Set(in[3])
	for _, step := range slices.Backward(r.schedule.steps) {
		for i := step.Start; i < step.End; i++ {
			before, after := 1+previous[i], 1+i
			r.cell.Backward(r.fromInput.Row(i), r.fromState.Row(i), r.states.Row(before), r.states.Row(after), r.stateGradients.Row(before), r.stateGradients.Row(after))
		}
		r.backWeights.MulAdd(step.of(r.earlierGradient), step.of(r.fromState))
		for i := step.Start; i < step.End; i++ {
			kernel.Axpy(1, r.earlierGradient.Row(i), r.stateGradients.Row(1 + previous[i])[:units])
		}
	}
	kernel.MatMul(all.of(gradients[0]), all.of(r.fromInput), in[1])
	linearGradients(gradients[1], gradients[2], all.of(in[0]), all.of(r.fromInput))
	linearGradients(gradients[3], gradients[4], all.of(r.earlier), all.of(r.fromState))
}

// Summary has a row for each of the schedule's sequences: the mean of its rows
// of x, or else the last of them. Further rows are zero.
func (g *Graph) Summary(x *Tensor, schedule *Schedule, maxSequences int, mean bool) *Tensor {
	return g.apply("summary", summary{schedule, mean}, maxSequences, x.Cols, x)
}

type summary struct {
	schedule *Schedule
	mean     bool
}

func (s summary) each(visit func(sequence, row int, share float32)) {
	for i, rows := range s.schedule.Rows {
		if !s.mean {
			rows = rows[len(rows)-1:]
		}
		for _, row := range rows {
			visit(i, row, 1/float32(len(rows)))
		}
	}
}

func (s summary) forward(out kernel.Matrix, in []kernel.Matrix) {
	clear(out.Data)
	s.each(func(i, row int, share float32) { kernel.Axpy(share, in[0].Row(row), out.Row(i)) })
}

func (s summary) backward(gradients, _ []kernel.Matrix, out, outGradient kernel.Matrix) {
	clear(gradients[0].Data[:s.schedule.Len()*out.Cols])
	s.each(func(i, row int, share float32) { kernel.Axpy(share, outGradient.Row(i), gradients[0].Row(row)) })
}
