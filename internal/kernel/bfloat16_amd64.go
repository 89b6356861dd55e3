package kernel

import (
	"slices"
	"sync"
)

// Two bfloat16 that follow each other in depth fill one float32's place, so a
// rounded product is an ordinary one of half the depth, with other tiles.
var pairTiling = tiling{wideCols: ColumnBlock, wide: tiles{pairTile6AVX512, pairTile4AVX512, pairTile2AVX512, pairTile1AVX512}}

var pairBuffers = sync.Pool{New: func() any { return new([2][]float32) }}

func multiplyBfloat16(c, a, b Matrix, add bool) {
	buffers := pairBuffers.Get().(*[2][]float32)
	defer pairBuffers.Put(buffers)
	// A slab of both factors stays in the second-level cache.
	const slabDepth, slabCols = 256, 768
	for k := 0; k < a.Cols; k += slabDepth {
		end := min(k+slabDepth, a.Cols)
		left := pairColumns(&buffers[0], a.Columns(k, end))
		for j := 0; j < c.Cols; j += slabCols {
			last := min(j+slabCols, c.Cols)
			right := pairColumns(&buffers[1], b.Slice(k, end).Columns(j, last).T()).T()
			pairTiling.multiply(c.Columns(j, last), left, right, add || k > 0)
		}
	}
}

// pairColumns rounds m and joins its columns two by two, keeping its layout.
func pairColumns(buffer *[]float32, m Matrix) Matrix {
	reserve := func(rows, cols int) Matrix {
		// An odd number of cache lines spreads a column over the cache's sets.
		stride := (cols+15)&^15 | 16
		*buffer = slices.Grow((*buffer)[:0], rows*stride)[:rows*stride]
		return Matrix{Data: *buffer, Rows: rows, Cols: cols, Stride: stride, Step: 1}
	}
	half := (m.Cols + 1) / 2
	if m.Step == 1 {
		pairs := reserve(m.Rows, half)
		for i := range m.Rows {
			pairs.Row(i)[half-1] = 0
			pairAlongAVX512(pairs.Row(i), m.Row(i))
		}
		return pairs
	}
	pairs, columns := reserve(half, m.Rows), m.T()
	for j := range half {
		odd := pairs.Row(j)
		if 2*j+1 < m.Cols {
			odd = columns.Row(2*j + 1)
		} else {
			clear(odd)
		}
		pairAcrossAVX512(pairs.Row(j), columns.Row(2*j), odd)
	}
	return pairs.T()
}
