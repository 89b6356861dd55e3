package kernel

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// matchEncoderTwins runs a case with each set, and compares all its memory with the Go twin's.
func matchEncoderTwins(t *testing.T, tolerance float64, run func(a *arena)) {
	t.Helper()
	defer func(before encoderKernels) { activeEncoder = before }(activeEncoder)
	memory := func(set encoderKernels) []float32 {
		activeEncoder = set
		a := &arena{Rand: rand.New(rand.NewPCG(1, 2))}
		run(a)
		return slices.Concat(a.memory...)
	}
	want := memory(portableEncoder)
	for _, set := range supportedEncoders() {
		for i, got := range memory(set) {
			if miss := float64(got - want[i]); !(max(miss, -miss) <= tolerance) {
				require.Failf(t, "twins differ", "%s has %v for %v at %d", set.name, got, want[i], i)
			}
		}
	}
}

func TestEncoderVectorTwins(t *testing.T) {
	matchEncoderTwins(t, 1e-5, func(a *arena) {
		spread := func(n int, size float32) []float32 {
			x := a.floats(n)
			rescaleGo(x, size, 0)
			return x
		}
		for _, n := range lengths {
			a.floats(1)[0] = Sum(a.floats(n))
			Rescale(a.floats(n), 3, -0.5)
			Product(a.floats(n), a.floats(n), a.floats(n))
			GELU(spread(n, 30), nil)
			GELU(spread(n, 5), a.floats(n))
			SoftmaxColumns(Dense(spread(5*n, 4), 5, n), 0.5)
			SoftmaxColumns(Dense(spread(2*n, 500), 2, n), 1)
		}
	})
}

func TestInt8IsTheSameOnEveryProcessor(t *testing.T) {
	matchEncoderTwins(t, 0, func(a *arena) {
		var scratch Int8Scratch
		for i, inputs := range lengths[1:] {
			rows, outputs := i+1, lengths[1+i*5%(len(lengths)-1)]
			w := NewInt8Weights(integers[int8](a.Rand, inputs*outputs, -128, 127), a.floats(outputs), a.floats(outputs))
			w.Apply(a.matrix(rows, outputs, false), a.matrix(rows, inputs, false), nil, &scratch)
			w.Apply(a.matrix(rows, outputs, false), a.matrix(rows, inputs, false), a.floats(inputs), &scratch)
		}
		// The largest products, which a sum of 16 bits would clip, and a row without spread.
		extreme := slices.Concat(slices.Repeat([]float32{1, 1, -1, -1}, 16), make([]float32, 64))
		NewInt8Weights(slices.Repeat([]int8{127, 127, -128, -128}, 16), []float32{1}, []float32{0}).
			Apply(a.matrix(2, 1, false), Dense(extreme, 2, 64), nil, &scratch)
	})
}

func TestInt8IsNearTheRealProduct(t *testing.T) {
	const rows, inputs, outputs = 7, 100, 70
	a := &arena{Rand: rand.New(rand.NewPCG(3, 4))}
	weights, scales, bias, x := integers[int8](a.Rand, inputs*outputs, -127, 127), a.floats(outputs), a.floats(outputs), a.matrix(rows, inputs, false)
	Rescale(scales, 1.0/127, 0)
	Rescale(x.Data, 1, 5) // far from zero, which the levels must not be spent on
	got := a.matrix(rows, outputs, false)
	NewInt8Weights(weights, scales, bias).Apply(got, x, nil, new(Int8Scratch))
	for i := range rows {
		for j, v := range got.Row(i) {
			want := bias[j]
			for k, input := range x.Row(i) {
				want += input * scales[j] * float32(weights[j*inputs+k])
			}
			require.InDelta(t, want, v, 0.06)
		}
	}
}

func TestMatMulRounded(t *testing.T) {
	// Eighths are exact in bfloat16, and so are these sums in float32.
	matchEncoderTwins(t, 0, func(a *arena) {
		eighths := func(rows, cols int, transposed bool) Matrix {
			m := a.matrix(rows, cols, transposed)
			for i, v := range m.Data {
				m.Data[i] = float32(int(v*8)) / 8
			}
			return m
		}
		for _, shape := range [][3]int{{1, 1, 64}, {13, 33, 128}, {5, 259, 64}, {77, 6, 832}, {4, 9, 70}} {
			for form := range 8 {
				rows, depth, cols := shape[0], shape[1], shape[2]
				MatMulRounded(eighths(rows, cols, false), eighths(rows, depth, form&1 > 0), eighths(depth, cols, form&2 > 0), form&4 > 0)
			}
		}
	})
}

func TestInt8RefusesWrongShapes(t *testing.T) {
	w := NewInt8Weights(make([]int8, 6), make([]float32, 2), make([]float32, 2))
	assert.Panics(t, func() {
		w.Apply(Dense(make([]float32, 2), 1, 2), Dense(make([]float32, 4), 1, 4), nil, new(Int8Scratch))
	})
	assert.Panics(t, func() { NewInt8Weights(make([]int8, 5), make([]float32, 2), make([]float32, 2)) })
}

func BenchmarkInt8(b *testing.B) {
	const inputs, outputs = 768, 3072
	a := &arena{Rand: rand.New(rand.NewPCG(1, 1))}
	w := NewInt8Weights(integers[int8](a.Rand, inputs*outputs, -127, 127), a.floats(outputs), a.floats(outputs))
	for _, set := range supportedEncoders() {
		for _, rows := range []int{22, 256} {
			b.Run(fmt.Sprint(set.name, "/", rows), func(b *testing.B) {
				out, x, scratch := a.matrix(rows, outputs, false), a.matrix(rows, inputs, false), new(Int8Scratch)
				for b.Loop() {
					set.applyInt8(w, out, x, nil, scratch)
				}
				b.ReportMetric(float64(2*rows*inputs*outputs*b.N)/float64(b.Elapsed()), "GOP/s")
			})
		}
	}
}
