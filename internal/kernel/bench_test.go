package kernel

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func BenchmarkMatMul(b *testing.B) {
	a := &arena{Rand: rand.New(rand.NewPCG(1, 2))}
	for _, set := range supported() {
		for _, shape := range [][3]int{{1, 128, 512}, {32, 128, 512}, {1280, 192, 128}, {1280, 1000, 128}} {
			rows, depth, cols := shape[0], shape[1], shape[2]
			c, x, y := Dense(make([]float32, rows*cols), rows, cols), a.matrix(rows, depth, false), Dense(make([]float32, depth*cols), depth, cols)
			b.Run(fmt.Sprintf("%s/%dx%dx%d", set.name, rows, depth, cols), func(b *testing.B) {
				use(b, set)
				for b.Loop() {
					MatMul(c, x, y)
				}
				b.ReportMetric(2*float64(rows*depth*cols)*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
			})
		}
	}
}

// BenchmarkPackedRow is one step of a layer of 128 LSTM units.
func BenchmarkPackedRow(b *testing.B) {
	var weights Packed
	weights.Set(Dense(make([]float32, 128*512), 128, 512))
	c, x := Dense(make([]float32, 512), 1, 512), Dense(make([]float32, 128), 1, 128)
	for b.Loop() {
		weights.MulAdd(c, x)
	}
}

// BenchmarkConvMax scores 20 random rows of a 15 MB table.
func BenchmarkConvMax(b *testing.B) {
	const words, width, filters, tokens = 40_000, 3, 128, 20
	r := rand.New(rand.NewPCG(1, 2))
	table, rows := integers[int8](r, words*width*filters, -128, 127), integers[int32](r, tokens<<12, 0, words-1)
	out, bias := make([]int16, filters), make([]int16, filters)
	for _, set := range supported() {
		b.Run(set.name, func(b *testing.B) {
			use(b, set)
			for i := 0; b.Loop(); i++ {
				ConvMax(out, table, width, rows[i*tokens%len(rows):][:tokens], bias)
			}
		})
	}
}
