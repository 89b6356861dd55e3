package kernel

import "unsafe"

// In the kernels of this file, row r is table[r*stride:][:len(x)], so rows may
// overlap. word2vec's workers share tables without locks on purpose, which is
// why the Go twins are hidden from the race detector, as assembly is.

// DotRows sets dots[i] to the dot product of x and row rows[i].
func DotRows(x, table []float32, stride int, rows []int32, dots []float32) {
	active.dotRows.run(x, table, stride, rows, dots)
}

// GatherRows adds weights[i] times row rows[i] to x, for each i.
func GatherRows(x, table []float32, stride int, rows []int32, weights []float32) {
	active.gatherRows.run(x, table, stride, rows, weights)
}

// ScatterRows adds weights[i] times x to row rows[i], for each i. Where rows
// overlap, the order of the additions depends on the processor.
func ScatterRows(x, table []float32, stride int, rows []int32, weights []float32) {
	active.scatterRows.run(x, table, stride, rows, weights)
}

// ExchangeRows gathers and scatters at once, scattering x as it was before the
// call. Rows may repeat but not partly overlap.
func ExchangeRows(x, table []float32, stride int, rows []int32, weights []float32) {
	active.exchangeRows.run(x, table, stride, rows, weights)
}

func (k rowsKernel) run(x, table []float32, stride int, rows []int32, each []float32) {
	must(len(each) == len(rows), "rows and weights differ in number")
	if len(rows) > 0 {
		checkRows(rows, stride, len(x), len(table))
		k(x, table, stride, rows, each)
	}
}

func checkRows(rows []int32, stride, rowSize, tableSize int) {
	var last uint32
	for _, row := range rows {
		last = max(last, uint32(row))
	}
	must(int32(last) >= 0 && uint64(stride) < 1<<31 && int64(last)*int64(stride)+int64(rowSize) <= int64(tableSize), "a row is outside the table")
}

// Prefetch starts to bring rows of stride elements into the cache. A row
// outside the table is harmless.
func Prefetch[T int8 | int16 | uint64 | float32](table []T, stride int, rows []int32) {
	if len(rows) > 0 && stride > 0 {
		active.prefetch((*byte)(unsafe.Pointer(unsafe.SliceData(table))), stride*int(unsafe.Sizeof(T(0))), rows)
	}
}

//go:norace
func dotRowsGo(x, table []float32, stride int, rows []int32, dots []float32) {
	for i, row := range rows {
		var sum float32
		for j, v := range table[int(row)*stride:][:len(x)] {
			sum += x[j] * v
		}
		dots[i] = sum
	}
}

func gatherRowsGo(x, table []float32, stride int, rows []int32, weights []float32) {
	for i, row := range rows {
		axpyGo(weights[i], table[int(row)*stride:][:len(x)], x)
	}
}

func scatterRowsGo(x, table []float32, stride int, rows []int32, weights []float32) {
	for i, row := range rows {
		axpyGo(weights[i], x, table[int(row)*stride:][:len(x)])
	}
}

//go:norace
func exchangeRowsGo(x, table []float32, stride int, rows []int32, weights []float32) {
	for j, before := range x {
		sum := before
		for i, row := range rows {
			cell := &table[int(row)*stride+j]
			sum += weights[i] * *cell
			*cell += weights[i] * before
		}
		x[j] = sum
	}
}
