package kernel

import "math"

// Limits of ConvMax.
const (
	FilterBlock = 64  // filters come in multiples of this
	MaxWidth    = 256 // a window's sum fits an int16
)

// ConvMax is a convolution, ReLU and maximum over time whose products are
// precomputed. A row of table is width blocks of len(out) filters, and
//
//	out[f] = max(0, bias[f] + max over p of Σₖ table[rows[p+k]][k][f])
//
// saturating at the largest int16. rows holds at least one window. ConvMax
// prefetches its rows; calling Prefetch earlier hides more of the wait.
func ConvMax(out []int16, table []int8, width int, rows []int32, bias []int16) {
	must(len(out)%FilterBlock == 0 && len(bias) == len(out), "filters are not a multiple of 64")
	must(width > 0 && width <= MaxWidth && len(rows) >= width, "no window fits")
	stride := width * len(out)
	checkRows(rows, stride, stride, len(table))
	Prefetch(table, stride, rows)
	active.convMax(out, table, width, rows, bias)
}

func convMaxGo(out []int16, table []int8, width int, rows []int32, bias []int16) {
	for first := 0; first < len(out); first += FilterBlock {
		best := (*[FilterBlock]int16)(out[first:])
		for f := range best {
			best[f] = math.MinInt16
		}
		for p := range len(rows) - width + 1 {
			var sums [FilterBlock]int16
			for k, row := range rows[p : p+width] {
				for f, v := range (*[FilterBlock]int8)(table[(int(row)*width+k)*len(out)+first:]) {
					sums[f] += int16(v)
				}
			}
			for f, sum := range &sums {
				best[f] = max(best[f], sum)
			}
		}
	}
	for f, v := range out {
		out[f] = int16(min(max(int32(v)+int32(bias[f]), 0), math.MaxInt16))
	}
}

// DotInt16 returns the exact dot product of two vectors of one length.
func DotInt16(x, y []int16) int64 {
	must(len(x) == len(y), "vectors differ in length")
	return active.dotInt16(x, y)
}

func dotInt16Go(x, y []int16) int64 {
	var sum int64
	for i, v := range x {
		sum += int64(v) * int64(y[i])
	}
	return sum
}

// inBlocks completes a kernel that takes a positive multiple of size, a power of two.
func inBlocks(size int, blocks func(x, y []int16) int64) func(x, y []int16) int64 {
	return func(x, y []int16) int64 {
		whole := len(x) &^ (size - 1)
		sum := dotInt16Go(x[whole:], y[whole:])
		if whole > 0 {
			sum += blocks(x[:whole], y)
		}
		return sum
	}
}
