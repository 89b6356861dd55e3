package neural

import (
	"slices"

	"github.com/deadpan/deadpan/internal/kernel"
)

type recurrentLayer struct {
	cell                       kernel.Cell
	units                      int
	inputWeights, stateWeights kernel.Packed
	inputBias, stateBias       []float32
	// starts holds the state after each number of padding tokens, which no text changes.
	starts kernel.Matrix
}

func newRecurrentLayer(cell kernel.Cell, input, state linear) *recurrentLayer {
	l := &recurrentLayer{cell: cell, units: state.weights.Cols}
	l.inputBias, l.stateBias = pack(&l.inputWeights, input), pack(&l.stateWeights, state)
	l.starts = zeros(1, l.units*cell.States())
	return l
}

// pack widens a linear map to whole panels, which multiply fastest, and returns its bias.
func pack(packed *kernel.Packed, l linear) []float32 {
	wide := zeros(l.weights.Cols, roundUp(len(l.bias), kernel.PanelCols))
	kernel.Copy(wide.Columns(0, len(l.bias)), l.weights.T())
	packed.Set(wide)
	return append(slices.Clone(l.bias), make([]float32, wide.Cols-len(l.bias))...)
}

// project sets the first rows of sums to the weighted inputs of each row of x.
func (l *recurrentLayer) project(sums, x kernel.Matrix) {
	l.inputWeights.Affine(sums.Slice(0, x.Rows), x, l.inputBias)
}

// pad fills starts from the layer's inputs during padding, and returns its outputs.
func (l *recurrentLayer) pad(x kernel.Matrix) kernel.Matrix {
	memory := l.newMemory(x.Rows)
	l.project(memory.fromInput, x)
	outputs := l.run(memory, x.Rows, 0)
	l.starts = memory.states
	return outputs
}

type layerMemory struct {
	fromInput kernel.Matrix
	fromState []float32
	states    kernel.Matrix // the first state, and the one after each step
}

func (l *recurrentLayer) newMemory(steps int) *layerMemory {
	gates := len(l.inputBias)
	return &layerMemory{zeros(steps, gates), make([]float32, gates), zeros(1+steps, l.starts.Cols)}
}

// run returns the outputs for the first rows of m.fromInput, which follow so many padding tokens.
func (l *recurrentLayer) run(m *layerMemory, steps, padding int) kernel.Matrix {
	copy(m.states.Row(0), l.starts.Row(padding))
	gates, size, inputs, states := l.units*l.cell.Gates(), m.states.Cols, m.fromInput.Data, m.states.Data
	for t := range steps {
		copy(m.fromState, l.stateBias)
		if padding+t > 0 { // the first state is zero
			l.stateWeights.MulAddRow(m.fromState, states[:l.units])
		}
		l.cell.Forward(inputs[:gates], m.fromState[:gates], states[:size], states[size:2*size])
		inputs, states = inputs[len(l.inputBias):], states[size:]
	}
	return m.states.Slice(1, 1+steps).Columns(0, l.units)
}

func zeros(rows, cols int) kernel.Matrix { return kernel.Dense(make([]float32, rows*cols), rows, cols) }

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
