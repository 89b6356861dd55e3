// Package kernel holds the arithmetic that training and serving spend their
// time in. Each kernel has a Go twin, and AVX2, AVX-512 or NEON forms that are
// chosen at run time. Integer results are the same on every processor; real
// ones differ by rounding. Arguments of the wrong size panic.
package kernel

//go:generate go run -C gen . -out ../generated_amd64.s -stubs ../generated_amd64.go -pkg kernel

type rowsKernel func(x, table []float32, stride int, rows []int32, each []float32)

// kernels is one instruction set's form of every kernel. They trust their
// arguments, which the exported functions check.
type kernels struct {
	name string

	dot     func(x, y []float32) float32
	axpy    func(a float32, x, y []float32)
	sigmoid func(x []float32)
	adam    func(weights, gradient, mean, square []float32, rate, keep, beta1, beta2, epsilon float32)
	argMax  func(best []float32, at []int32, data []float32, rows, stride int)

	dotRows, gatherRows, scatterRows, exchangeRows rowsKernel

	multiply  func(c, a, b Matrix, add bool)
	panelRow  func(c, x, panels []float32)
	lstm, gru cellKernels

	convMax  func(out []int16, table []int8, width int, rows []int32, bias []int16)
	dotInt16 func(x, y []int16) int64
	prefetch func(table *byte, stride int, rows []int32)
}

var portable = kernels{
	name: "Go",
	dot:  dotGo, axpy: axpyGo, sigmoid: sigmoidGo, adam: adamGo, argMax: argMaxGo,
	dotRows: dotRowsGo, gatherRows: gatherRowsGo, scatterRows: scatterRowsGo, exchangeRows: exchangeRowsGo,
	multiply: multiplyGo, panelRow: panelRowGo,
	lstm: cellKernels{lstmForwardGo, lstmBackwardGo}, gru: cellKernels{gruForwardGo, gruBackwardGo},
	convMax: convMaxGo, dotInt16: dotInt16Go, prefetch: func(*byte, int, []int32) {},
}

var active = supported()[0]

func must(ok bool, problem string) {
	if !ok {
		panic("kernel: " + problem)
	}
}
