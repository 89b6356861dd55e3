package kernel

// Cell is a kind of recurrent unit. Its equations and the order of its gates are PyTorch's.
type Cell string

// The kinds of cell.
const (
	LSTM Cell = "lstm"
	GRU  Cell = "gru"
)

type cellKernels struct {
	forward  func(units int, input, state, before, after []float32)
	backward func(units int, input, state, before, after, beforeGradient, afterGradient []float32)
}

// Gates is the number of weighted sums that a unit takes.
func (c Cell) Gates() int {
	if c == LSTM {
		return 4
	}
	return 3
}

// States is the number of values that a unit carries on. In a layer's state
// the outputs come first, and an LSTM's memories after them.
func (c Cell) States() int {
	if c == LSTM {
		return 2
	}
	return 1
}

func (c Cell) prepare(input, state, before, after []float32) (*cellKernels, int) {
	forms, units := &active.gru, len(after)
	if c == LSTM {
		forms, units = &active.lstm, len(after)/2
	}
	must(len(input) == units*c.Gates() && len(state) == len(input) && len(before) == len(after), "shapes do not fit")
	return forms, units
}

// Forward takes a layer one step, from the state before to the one after. input
// and state are the gates' weighted sums of the step's input and of the earlier
// outputs. The gates' values replace input.
func (c Cell) Forward(input, state, before, after []float32) {
	forms, units := c.prepare(input, state, before, after)
	forms.forward(units, input, state, before, after)
}

// Backward takes what Forward left, and replaces input and state by their
// gradients. It adds to beforeGradient what does not pass through the weights.
func (c Cell) Backward(input, state, before, after, beforeGradient, afterGradient []float32) {
	forms, units := c.prepare(input, state, before, after)
	must(len(beforeGradient) == len(before) && len(afterGradient) == len(after), "shapes do not fit")
	forms.backward(units, input, state, before, after, beforeGradient, afterGradient)
}

func tanh(x float32) float32 { return 2*sigmoid(2*x) - 1 }

func lstmForwardGo(n int, input, state, before, after []float32) {
	axpyGo(1, state, input)
	for u := range n {
		in, forget, fresh, out := sigmoid(input[u]), sigmoid(input[n+u]), tanh(input[2*n+u]), sigmoid(input[3*n+u])
		input[u], input[n+u], input[2*n+u], input[3*n+u] = in, forget, fresh, out
		after[n+u] = forget*before[n+u] + in*fresh
		after[u] = out * tanh(after[n+u])
	}
}

func lstmBackwardGo(n int, input, state, before, after, beforeGradient, afterGradient []float32) {
	for u := range n {
		in, forget, fresh, out := input[u], input[n+u], input[2*n+u], input[3*n+u]
		squashed := tanh(after[n+u])
		dMemory := afterGradient[n+u] + afterGradient[u]*out*(1-squashed*squashed)
		input[u] = dMemory * fresh * in * (1 - in)
		input[n+u] = dMemory * before[n+u] * forget * (1 - forget)
		input[2*n+u] = dMemory * in * (1 - fresh*fresh)
		input[3*n+u] = afterGradient[u] * squashed * out * (1 - out)
		beforeGradient[n+u] += dMemory * forget
	}
	copy(state, input)
}

func gruForwardGo(n int, input, state, before, after []float32) {
	for u := range n {
		reset, keep := sigmoid(input[u]+state[u]), sigmoid(input[n+u]+state[n+u])
		fresh := tanh(input[2*n+u] + reset*state[2*n+u])
		input[u], input[n+u], input[2*n+u] = reset, keep, fresh
		after[u] = fresh + keep*(before[u]-fresh)
	}
}

func gruBackwardGo(n int, input, state, before, _, beforeGradient, afterGradient []float32) {
	for u := range n {
		reset, keep, fresh := input[u], input[n+u], input[2*n+u]
		dFresh := afterGradient[u] * (1 - keep) * (1 - fresh*fresh)
		input[u] = dFresh * state[2*n+u] * reset * (1 - reset)
		input[n+u] = afterGradient[u] * (before[u] - fresh) * keep * (1 - keep)
		input[2*n+u] = dFresh
		state[u], state[n+u], state[2*n+u] = input[u], input[n+u], dFresh*reset
		beforeGradient[u] += afterGradient[u] * keep
	}
}
