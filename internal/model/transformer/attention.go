package transformer

import (
	"math"

	"github.com/deadpan/deadpan/internal/kernel"
)

// Attention is self-attention within one text.
type Attention struct {
	Heads int
	// Queries is how many of the first tokens attend. The head reads only the
	// first token, so the last layer needs no more.
	Queries int
}

// Split views one head's queries, keys and values, which lie side by side in all.
func (a Attention) Split(all kernel.Matrix, head int) (queries, keys, values kernel.Matrix) {
	size := all.Cols / 3 / a.Heads
	part := func(i int) kernel.Matrix { return all.Columns((i*a.Heads+head)*size, (i*a.Heads+head+1)*size) }
	return part(0).Slice(0, a.Queries), part(1), part(2)
}

// Part views one head's columns of an output, or of the shares.
func (a Attention) Part(m kernel.Matrix, head int) kernel.Matrix {
	return m.Columns(head*m.Cols/a.Heads, (head+1)*m.Cols/a.Heads)
}

// Scale multiplies the product of a query and a key.
func (a Attention) Scale(hidden int) float32 {
	return float32(1 / math.Sqrt(float64(hidden/a.Heads)))
}

// Apply writes a row of out for each query. It leaves the softmax in shares,
// which has a row for each token and a column for each head and query.
func (a Attention) Apply(out, all, shares kernel.Matrix) {
	for head := range a.Heads {
		queries, keys, _ := a.Split(all, head)
		kernel.MatMul(a.Part(shares, head), keys, queries.T())
	}
	kernel.SoftmaxColumns(shares, a.Scale(out.Cols))
	for head := range a.Heads {
		_, _, values := a.Split(all, head)
		kernel.MatMul(a.Part(out, head), a.Part(shares, head).T(), values)
	}
}

// Reshape returns a Dense matrix in buffer, which it grows if need be. Its contents are undefined.
func Reshape(buffer *[]float32, rows, cols int) kernel.Matrix {
	if cap(*buffer) < rows*cols {
		*buffer = make([]float32, rows*cols*5/4)
	}
	return kernel.Dense((*buffer)[:rows*cols], rows, cols)
}
