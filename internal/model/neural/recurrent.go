package neural

import "github.com/deadpan/deadpan/internal/kernel"

type recurrentLayer struct {
	cell                       kernel.Cell
	units                      int
	inputWeights, stateWeights kernel.Packed
	inputBias, stateBias       []float32
	// starts holds the state after each number of padding tokens, which no text changes.
	starts kernel.Matrix
}

func newRecurrentLayer(cell kernel.Cell, input, state linear) *recurrentLayer {
	l := &recurrentLayer{cell: cell, units: state.weights.Cols, inputBias: input.bias, stateBias: state.bias}
	l.inputWeights.Set(input.weights.T())
	l.stateWeights.Set(state.weights.T())
	l.starts = zeros(1, l.units*cell.States())
	return l
}

// pad fills starts from the layer's inputs during padding, and returns its outputs.
func (l *recurrentLayer) pad(x kernel.Matrix) kernel.Matrix {
	memory := l.newMemory(x.Rows)
	outputs := l.run(memory, x, 0)
	l.starts = memory.states
	return outputs
}

type layerMemory struct {
	fromInput, fromState kernel.Matrix
	states               kernel.Matrix // the first state, and the one after each step
}

func (l *recurrentLayer) newMemory(steps int) *layerMemory {
	gates := len(l.inputBias)
	return &layerMemory{zeros(steps, gates), zeros(1, gates), zeros(1+steps, l.starts.Cols)}
}

// run returns the outputs for the rows of x, which follow so many padding tokens.
func (l *recurrentLayer) run(m *layerMemory, x kernel.Matrix, padding int) kernel.Matrix {
	l.inputWeights.Affine(m.fromInput.Slice(0, x.Rows), x, l.inputBias)
	copy(m.states.Row(0), l.starts.Row(padding))
	for t := range x.Rows {
		before := m.states.Row(t)
		l.stateWeights.Affine(m.fromState, kernel.Dense(before, 1, l.units), l.stateBias)
		l.cell.Forward(m.fromInput.Row(t), m.fromState.Data, before, m.states.Row(t+1))
	}
	return m.states.Slice(1, 1+x.Rows).Columns(0, l.units)
}

func zeros(rows, cols int) kernel.Matrix { return kernel.Dense(make([]float32, rows*cols), rows, cols) }
