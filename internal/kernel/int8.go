package kernel

import (
	"math"
	"slices"
	"unsafe"
)

// MaxInt8Depth keeps a sum of products of bytes within an int32.
const MaxInt8Depth = 1 << 16

// Int8Weights is a dense layer with weights of one byte, laid out for the tiles.
type Int8Weights struct {
	inputs, outputs int
	quads           int    // groups of four inputs
	panels          []int8 // by panel of 64 outputs, quad, output, and input within the quad
	terms           []panelTerms
}

// panelTerms turns a panel's integer sums into outputs. The assembly knows its layout.
type panelTerms struct {
	centre           [ColumnBlock]int32 // -128 × sum, which makes unsigned inputs signed
	sum, scale, bias [ColumnBlock]float32
}

// int8Tile multiplies rows of a by the panel b, and prefetches 64·quads bytes
// from ahead. rowTerms has each row's step and middle.
type int8Tile func(c *float32, a *uint8, b, ahead *int8, rowTerms *float32, columnTerms *int32, quads, cStride int)

// NewInt8Weights packs a layer whose output j is bias[j] + scales[j]·(x · row j
// of weights). A weight of -128 counts as -127.
func NewInt8Weights(weights []int8, scales, bias []float32) *Int8Weights {
	outputs := len(scales)
	must(outputs > 0 && len(bias) == outputs && len(weights) > 0 && len(weights)%outputs == 0 && len(weights)/outputs <= MaxInt8Depth, "shapes do not fit")
	w := &Int8Weights{inputs: len(weights) / outputs, outputs: outputs, terms: make([]panelTerms, (outputs+ColumnBlock-1)/ColumnBlock)}
	w.quads = (w.inputs + 3) / 4
	w.panels = make([]int8, len(w.terms)*w.panelSize())
	for j := range outputs {
		column, terms, lane := w.panels[j/ColumnBlock*w.panelSize()+j%ColumnBlock*4:], &w.terms[j/ColumnBlock], j%ColumnBlock
		var sum int32
		for k, v := range weights[j*w.inputs:][:w.inputs] {
			v = max(v, -127)
			column[k>>2*4*ColumnBlock+k&3] = v
			sum += int32(v)
		}
		terms.centre[lane], terms.sum[lane], terms.scale[lane], terms.bias[lane] = -128*sum, float32(sum), scales[j], bias[j]
	}
	return w
}

func (w *Int8Weights) panelSize() int { return w.quads * 4 * ColumnBlock }

// Int8Scratch is one goroutine's memory for Int8Weights.Apply.
type Int8Scratch struct {
	bytes    []uint8
	rowTerms []float32
	balanced []float32
	edge     [6 * ColumnBlock]float32
}

// Apply sets each row of out to the layer's output for that row of x. The row is
// first multiplied by balance, unless that is nil, and rounded to 256 levels
// between its own bounds. The result depends on neither the other rows nor the processor.
func (w *Int8Weights) Apply(out, x Matrix, balance []float32, scratch *Int8Scratch) {
	activeEncoder.applyInt8(w, out, x, balance, scratch)
}

func (k *encoderKernels) applyInt8(w *Int8Weights, out, x Matrix, balance []float32, s *Int8Scratch) {
	out.check()
	x.check()
	must(out.Step == 1 && x.Step == 1 && out.Rows == x.Rows && out.Cols == w.outputs && x.Cols == w.inputs, "shapes do not fit")
	stride := 4 * w.quads
	s.bytes, s.rowTerms = slices.Grow(s.bytes[:0], x.Rows*stride)[:x.Rows*stride], s.rowTerms[:0]
	s.balanced = slices.Grow(s.balanced[:0], x.Cols)[:x.Cols]
	for i := range x.Rows {
		row := x.Row(i)
		if balance != nil {
			Product(s.balanced, row, balance)
			row = s.balanced
		}
		step, middle := k.quantiseRow(s.bytes[i*stride:], row)
		s.rowTerms = append(s.rowTerms, step, middle)
	}
	tiles := (x.Rows + len(k.int8Tiles) - 1) / len(k.int8Tiles)
	for p := range w.terms {
		panel, first := w.panels[p*w.panelSize():], p*ColumnBlock
		for t := range tiles {
			// Tiles are of even height. The first four each fetch a quarter of the next panel.
			i, end, ahead := t*x.Rows/tiles, (t+1)*x.Rows/tiles, 0
			if t < 4 && p+1 < len(w.terms) {
				ahead = w.panelSize() + t*w.panelSize()/4
			}
			c, cStride, partial := &out.Data[i*out.Stride+first], out.Stride, first+ColumnBlock > out.Cols
			if partial {
				c, cStride = &s.edge[0], ColumnBlock
			}
			k.int8Tiles[end-i-1](c, &s.bytes[i*stride], &panel[0], &panel[ahead], &s.rowTerms[2*i], &w.terms[p].centre[0], w.quads, cStride)
			if partial {
				Copy(out.Slice(i, end).Columns(first, out.Cols), Dense(s.edge[:], end-i, ColumnBlock).Columns(0, out.Cols-first))
			}
		}
	}
}

// quantiseRow writes bytes such that x ≈ middle + step·(byte - 128).
func (k *encoderKernels) quantiseRow(out []uint8, x []float32) (step, middle float32) {
	whole := len(x) &^ 31
	low, high := boundsGo(x[max(whole-1, 0):])
	if whole > 0 {
		least, most := k.bounds(x[:whole])
		low, high = min(low, least), max(high, most)
	}
	step = max(high-low, 1e-20) / 255
	if whole > 0 {
		k.quantise(out, x[:whole], low, 1/step)
	}
	quantiseGo(out[whole:], x[whole:], low, 1/step)
	return step, low + float32(128*step)
}

func boundsGo(x []float32) (low, high float32) { return slices.Min(x), slices.Max(x) }

func quantiseGo(out []uint8, x []float32, low, scale float32) {
	for i, v := range x {
		out[i] = uint8(math.RoundToEven(float64((v - low) * scale)))
	}
}

func int8TileGo(c *float32, a *uint8, b, _ *int8, rowTerms *float32, columnTerms *int32, quads, _ int) {
	terms, row := (*panelTerms)(unsafe.Pointer(columnTerms)), unsafe.Slice(rowTerms, 2)
	inputs, panel, sums := unsafe.Slice(a, 4*quads), unsafe.Slice(b, 4*quads*ColumnBlock), terms.centre
	for q := range quads {
		x, w := (*[4]uint8)(inputs[4*q:]), (*[4 * ColumnBlock]int8)(panel[4*q*ColumnBlock:])
		x0, x1, x2, x3 := int32(x[0]), int32(x[1]), int32(x[2]), int32(x[3])
		for j := range sums {
			sums[j] += x0*int32(w[4*j]) + x1*int32(w[4*j+1]) + x2*int32(w[4*j+2]) + x3*int32(w[4*j+3])
		}
	}
	// The conversions stop the compiler from fusing operations.
	for j, out := 0, unsafe.Slice(c, ColumnBlock); j < ColumnBlock; j++ {
		out[j] = float32((float32(float32(sums[j])*row[0])+float32(terms.sum[j]*row[1]))*terms.scale[j]) + terms.bias[j]
	}
}
