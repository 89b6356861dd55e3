package kernel

import "math"

// encoderKernels is one instruction set's form of the kernels that only
// transformer encoders use.
type encoderKernels struct {
	name string

	sum             func(x []float32) float32
	rescale         func(x []float32, scale, shift float32)
	product         func(out, x, y []float32)
	gelu, geluSlope func(x, slope []float32)
	softmax         func(data []float32, rows, cols int, scale float32)

	// bounds and quantise take a positive multiple of 32 elements.
	bounds    func(x []float32) (low, high float32)
	quantise  func(out []uint8, x []float32, low, scale float32)
	int8Tiles []int8Tile // for one row, two rows and so on

	// multiplyRounded is nil where the processor has no bfloat16.
	multiplyRounded func(c, a, b Matrix, add bool)
}

var portableEncoder = encoderKernels{
	name: "Go",
	sum:  sumGo, rescale: rescaleGo, product: productGo, gelu: geluGo, geluSlope: geluGo, softmax: softmaxGo,
	bounds: boundsGo, quantise: quantiseGo, int8Tiles: []int8Tile{int8TileGo},
}

var activeEncoder = supportedEncoders()[0]

// Sum returns the sum of x's elements.
func Sum(x []float32) float32 { return activeEncoder.sum(x) }

func sumGo(x []float32) (sum float32) {
	for _, v := range x {
		sum += v
	}
	return sum
}

// Rescale replaces each element by scale·x + shift.
func Rescale(x []float32, scale, shift float32) { activeEncoder.rescale(x, scale, shift) }

func rescaleGo(x []float32, scale, shift float32) {
	for i, v := range x {
		x[i] = scale*v + shift
	}
}

// Product sets out, which may be x or y, to their product element by element.
func Product(out, x, y []float32) {
	must(len(x) == len(out) && len(y) == len(out), "vectors differ in length")
	activeEncoder.product(out, x, y)
}

func productGo(out, x, y []float32) {
	for i := range out {
		out[i] = x[i] * y[i]
	}
}

// GELU replaces each element by x·Φ(x). slope, unless nil, gets the derivatives.
func GELU(x, slope []float32) {
	if slope == nil {
		activeEncoder.gelu(x, nil)
		return
	}
	must(len(slope) == len(x), "vectors differ in length")
	activeEncoder.geluSlope(x, slope)
}

func geluGo(x, slope []float32) {
	for i := range x {
		v := float64(x[i])
		below := (1 + math.Erf(v/math.Sqrt2)) / 2
		x[i] = float32(v * below)
		if slope != nil {
			slope[i] = float32(below + v*math.Exp(-v*v/2)/(math.Sqrt2*math.SqrtPi))
		}
	}
}

// SoftmaxColumns replaces each column of a Dense matrix by the softmax of
// scale times it. scale is positive.
func SoftmaxColumns(m Matrix, scale float32) {
	m.check()
	must(m.Rows > 0 && m.Step == 1 && m.Stride == m.Cols, "shapes do not fit")
	activeEncoder.softmax(m.Data, m.Rows, m.Cols, scale)
}

func softmaxGo(data []float32, rows, cols int, scale float32) {
	for j := range cols {
		largest, sum := data[j], float32(0)
		for i := range rows {
			largest = max(largest, data[i*cols+j])
		}
		for i := range rows {
			data[i*cols+j] = float32(math.Exp(float64((data[i*cols+j] - largest) * scale)))
			sum += data[i*cols+j]
		}
		for i := range rows {
			data[i*cols+j] /= sum
		}
	}
}

// MatMulRounded is MatMul, or MatMulAdd if add is set, but may round a and b
// to bfloat16. It does where the processor then multiplies twice as fast.
func MatMulRounded(c, a, b Matrix, add bool) {
	straight := func(m Matrix) bool { return m.Step == 1 || m.Stride == 1 }
	if activeEncoder.multiplyRounded == nil || c.Rows*c.Cols*a.Cols == 0 || c.Cols%ColumnBlock != 0 || !straight(a) || !straight(b) {
		multiply(c, a, b, add)
		return
	}
	a.check()
	b.check()
	c.check()
	must(c.Step == 1 && c.Rows == a.Rows && c.Cols == b.Cols && a.Cols == b.Rows, "shapes do not fit")
	activeEncoder.multiplyRounded(c, a, b, add)
}

// ColumnBlock is the number of a product's columns that are computed together.
const ColumnBlock = 64
