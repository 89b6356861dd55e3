package neural

import (
	"math"

	"github.com/deadpan/deadpan/internal/kernel"
)

// bank is filters of one width. A convolution is linear in each word, so what
// a word adds to each filter at each offset is worked out once, and kept as a
// byte in units of the filter's scale.
type bank struct {
	width  int
	table  []int8
	bias   []int16 // padded to whole blocks, as the table is
	scales []float32
}

func paddedFilters(filters int) int { return roundUp(filters, kernel.FilterBlock) }

func newBank(embedding kernel.Matrix, filters linear) bank {
	count, padded, width := len(filters.bias), paddedFilters(len(filters.bias)), filters.weights.Cols/embedding.Cols
	b := bank{width, make([]int8, embedding.Rows*width*padded), make([]int16, padded), make([]float32, count)}

	largest := make([]uint32, count) // without their signs, floats order as their bits do
	contributions(embedding, filters.weights, func(_ int, values []float32) {
		for f, v := range values {
			largest[f] = max(largest[f], math.Float32bits(v)&^(1<<31))
		}
	})
	inverses := make([]float32, count)
	for f, bias := range filters.bias {
		// A bias takes at most half of an int16, so that no sum saturates.
		b.scales[f] = max(math.Float32frombits(largest[f])/math.MaxInt8, max(bias, -bias)/(math.MaxInt16/2), 1e-20)
		inverses[f] = 1 / b.scales[f]
		b.bias[f] = int16(math.Round(float64(bias * inverses[f])))
	}
	contributions(embedding, filters.weights, func(block int, values []float32) {
		bytes := b.table[block*padded:][:len(values)]
		for f, v := range values {
			bytes[f] = int8(int32(v*inverses[f]+128.5) - 128)
		}
	})
	return b
}

// contributions visits what each word adds to the filters at each offset; block is word×width + offset.
func contributions(embedding, filters kernel.Matrix, visit func(block int, values []float32)) {
	const chunk = 192
	dim, width, zeros := embedding.Cols, filters.Cols/embedding.Cols, make([]float32, filters.Rows)
	values := kernel.Dense(make([]float32, chunk*filters.Rows), chunk, filters.Rows)
	var weights kernel.Packed
	for offset := range width {
		weights.Set(filters.Columns(offset*dim, (offset+1)*dim).T())
		for first := 0; first < embedding.Rows; first += chunk {
			words := embedding.Slice(first, min(first+chunk, embedding.Rows))
			weights.Affine(values.Slice(0, words.Rows), words, zeros)
			for i := range words.Rows {
				visit((first+i)*width+offset, values.Row(i))
			}
		}
	}
}

// apply sets out to each filter's maximum over rows, after ReLU.
func (b *bank) apply(out []float32, rows []int32, sums []int16) {
	kernel.ConvMax(sums, b.table, b.width, rows, b.bias)
	for f, scale := range b.scales {
		out[f] = scale * float32(sums[f])
	}
}
