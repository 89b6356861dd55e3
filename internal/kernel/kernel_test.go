package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var lengths = []int{0, 1, 3, 7, 8, 9, 15, 16, 17, 31, 33, 63, 64, 65, 100, 131, 250}

// arena hands out arrays at odd alignments and keeps what lies between them,
// so that a write outside an array shows up as a difference between twins.
type arena struct {
	*rand.Rand
	memory [][]float32
}

func (a *arena) floats(n int) []float32 {
	offset := a.IntN(16)
	all := make([]float32, offset+n+16)
	for i := range all {
		all[i] = 2*a.Float32() - 1
	}
	a.memory = append(a.memory, all)
	return all[offset : offset+n]
}

func (a *arena) matrix(rows, cols int, transposed bool) Matrix {
	if transposed {
		return a.matrix(cols, rows, false).T()
	}
	stride := cols + a.IntN(3)
	return Matrix{a.floats(rows * stride), rows, cols, stride, 1}
}

func integers[T int8 | int16 | int32](r *rand.Rand, n, low, high int) []T {
	values := make([]T, n+1)
	for i := range values {
		values[i] = T(low + r.IntN(high-low+1))
	}
	return values[1:]
}

func use(t testing.TB, set kernels) {
	before := active
	active = set
	t.Cleanup(func() { active = before })
}

// compareTwins runs call with each instruction set on the same random arrays,
// which must end up alike.
func compareTwins(t *testing.T, call func(a *arena, n int)) {
	t.Helper()
	run := func(set kernels, n int) []float32 {
		use(t, set)
		a := &arena{Rand: rand.New(rand.NewPCG(1, uint64(n)))}
		call(a, n)
		return slices.Concat(a.memory...)
	}
	for _, n := range lengths {
		want := run(portable, n)
		for _, set := range supported() {
			for i, got := range run(set, n) {
				if !(math.Abs(float64(got-want[i])) <= 2e-5*max(1, math.Abs(float64(want[i])))) {
					require.Failf(t, "twins differ", "%s, length %d, element %d: %v, want %v", set.name, n, i, got, want[i])
				}
			}
		}
	}
}

func TestVectorKernelsMatchTheirTwins(t *testing.T) {
	for name, call := range map[string]func(*arena, int){
		"Dot":  func(a *arena, n int) { a.floats(1)[0] = Dot(a.floats(n), a.floats(n)) },
		"Axpy": func(a *arena, n int) { Axpy(0.3, a.floats(n), a.floats(n)) },
		"Sigmoid": func(a *arena, n int) {
			x := a.floats(n)
			for i := range x {
				x[i] *= float32(i)
			}
			Sigmoid(x)
		},
		"Adam": func(a *arena, n int) {
			square := a.floats(n)
			for i, v := range square {
				square[i] = v * v
			}
			Adam(a.floats(n), a.floats(n), a.floats(n), square, AdamStep{0.1, 0.99, 0.9, 0.999, 1e-8})
		},
		"ArgMax": func(a *arena, n int) {
			m, at, places := a.matrix(2+a.IntN(9), n, false), make([]int32, n), a.floats(n)
			copy(m.Row(m.Rows-1), m.Row(0)) // ties
			ArgMax(a.floats(n), at, m)
			for j, row := range at {
				places[j] = float32(row)
			}
		},
	} {
		t.Run(name, func(t *testing.T) { compareTwins(t, call) })
	}
}

func TestRowKernelsMatchTheirTwins(t *testing.T) {
	for name, call := range map[string]rowsKernel{"Dot": DotRows, "Gather": GatherRows, "Scatter": ScatterRows, "Exchange": ExchangeRows} {
		t.Run(name, func(t *testing.T) {
			compareTwins(t, func(a *arena, n int) {
				count := a.IntN(9)
				call(a.floats(n), a.floats(5*(n+1)), n+1, integers[int32](a.Rand, count, 0, 4), a.floats(count))
			})
		})
	}
}

func TestMatMulMatchesItsTwin(t *testing.T) {
	compareTwins(t, func(a *arena, n int) {
		for form := range 8 {
			rows, depth := []int{0, 1, 5, 9, 13, 77}[a.IntN(6)], []int{0, 1, 7, 130}[a.IntN(4)]
			if form == n%8 {
				rows, depth = 11, 515
			}
			multiply(a.matrix(rows, n, false), a.matrix(rows, depth, form&1 > 0), a.matrix(depth, n, form&2 > 0), form&4 > 0)
		}
	})
}

func TestCellsMatchTheirTwins(t *testing.T) {
	for _, cell := range []Cell{LSTM, GRU} {
		compareTwins(t, func(a *arena, n int) {
			gates, states := n*cell.Gates(), n*cell.States()
			cell.Forward(a.floats(gates), a.floats(gates), a.floats(states), a.floats(states))
			cell.Backward(a.floats(gates), a.floats(gates), a.floats(states), a.floats(states), a.floats(states), a.floats(states))
		})
	}
}

func TestPackedProductIsThePlainOne(t *testing.T) {
	a := &arena{Rand: rand.New(rand.NewPCG(1, 2))}
	var packed Packed
	for _, set := range supported() {
		use(t, set)
		for _, n := range append([]int{192, 330, 512}, lengths...) {
			for _, rows := range []int{1, 7} {
				x, weights, bias := a.matrix(rows, 9, false), a.matrix(9, n, true), a.floats(n)
				got, want := Dense(make([]float32, rows*n), rows, n), Dense(slices.Repeat(bias, rows), rows, n)
				packed.Set(weights)
				packed.Affine(got, x, bias)
				MatMulAdd(want, x, weights)
				require.Equal(t, want, got, set.name)
			}
		}
	}
}

func TestMatMulOfOverlappingAndTransposedViews(t *testing.T) {
	windows := Matrix{Data: []float32{1, 2, 3, 4}, Rows: 3, Cols: 2, Stride: 1, Step: 1}
	filters := Dense([]float32{1, 0, 0, 1, 1, 1, 2, 0, 10, 1}, 5, 2)
	c := Dense(make([]float32, 15), 3, 5)
	MatMul(c, windows, filters.T())
	assert.Equal(t, []float32{1, 2, 3, 2, 12, 2, 3, 5, 4, 23, 3, 4, 7, 6, 34}, c.Data)
}

func TestSigmoidKeepsNaNAndSaturates(t *testing.T) {
	for _, set := range supported() {
		x := []float32{float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1)), 0}
		set.sigmoid(x)
		assert.True(t, math.IsNaN(float64(x[0])), set.name)
		assert.InDeltaSlice(t, []float32{1, 0, 0.5}, x[1:], 1e-30, set.name)
	}
}

func TestConvMaxIsExact(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		filters, width, reach := FilterBlock*(1+r.IntN(5)), 1+r.IntN(6), []int{300, math.MaxInt16}[r.IntN(2)]
		table, rows := integers[int8](r, 9*width*filters, -128, 127), integers[int32](r, width+r.IntN(12), 0, 8)
		bias, want := integers[int16](r, filters, -reach, reach), make([]int16, filters+1)
		for f := range filters {
			for p := 0; p+width <= len(rows); p++ {
				sum := int(bias[f])
				for k := range width {
					sum += int(table[(int(rows[p+k])*width+k)*filters+f])
				}
				want[f] = int16(max(int(want[f]), min(sum, math.MaxInt16)))
			}
		}
		for _, set := range supported() {
			use(t, set)
			got := make([]int16, filters+1)
			ConvMax(got[:filters], table, width, rows, bias)
			require.Equal(t, want, got, set.name)
		}
	}
}

func TestDotInt16IsExact(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, set := range supported() {
		use(t, set)
		for _, n := range lengths {
			x, y := integers[int16](r, n, math.MinInt16, math.MaxInt16), integers[int16](r, n, math.MinInt16, math.MaxInt16)
			assert.Equal(t, dotInt16Go(x, y), DotInt16(x, y), set.name)
			lowest := slices.Repeat([]int16{math.MinInt16}, n)
			assert.Equal(t, int64(n)<<30, DotInt16(lowest, lowest), set.name)
		}
	}
}

func TestWrongSizesPanic(t *testing.T) {
	x, out := make([]float32, 8), make([]int16, FilterBlock)
	for name, call := range map[string]func(){
		"lengths":      func() { Dot(x, x[1:]) },
		"row past end": func() { GatherRows(x[:4], x, 4, []int32{2}, x[:1]) },
		"negative row": func() { ConvMax(out, make([]int8, FilterBlock), 1, []int32{-1}, out) },
		"no window":    func() { ConvMax(out, make([]int8, 2*FilterBlock), 2, []int32{0}, out) },
		"short matrix": func() { MatMul(Dense(x, 3, 3), Dense(x, 3, 1), Dense(x, 1, 3)) },
	} {
		assert.Panics(t, call, name)
	}
}
