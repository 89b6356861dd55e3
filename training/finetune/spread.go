package finetune

import (
	"context"
	"runtime"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/parallel"
)

// inParts gives each core a run of the numbers below n.
func inParts(n int, work func(start, end int)) {
	parts := min(runtime.GOMAXPROCS(0), n)
	if parts == 1 {
		work(0, n)
		return
	}
	_ = parallel.For(context.Background(), parts, func() func(int) {
		return func(part int) { work(part*n/parts, (part+1)*n/parts) }
	})
}

// spread runs independent steps on every core.
func spread(n int, step func(i int)) {
	inParts(n, func(start, end int) {
		for i := start; i < end; i++ {
			step(i)
		}
	})
}

// multiply sets c to a·b, or adds that to it. Each core takes some columns, so
// the result does not depend on how many cores there are.
func (n *network) multiply(c, a, b kernel.Matrix, add bool) {
	inParts((c.Cols+kernel.ColumnBlock-1)/kernel.ColumnBlock, func(start, end int) {
		start, end = start*kernel.ColumnBlock, min(end*kernel.ColumnBlock, c.Cols)
		switch part, b := c.Columns(start, end), b.Columns(start, end); {
		case n.rounded && c.Cols%kernel.ColumnBlock == 0:
			kernel.MatMulRounded(part, a, b, add)
		case add:
			kernel.MatMulAdd(part, a, b)
		default:
			kernel.MatMul(part, a, b)
		}
	})
}
