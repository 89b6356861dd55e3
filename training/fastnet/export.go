package fastnet

import (
	"math"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model/fast"
)

// export gives m the network as integer tables. A convolution is linear in
// each word, so a word's part in every filter is computed here, once.
func (n *network) export(m *fast.Model) {
	vectors, filters := n.embedding.Table, n.conv.W.Rows
	parts := kernel.Dense(make([]float32, vectors.Rows*n.width*filters), vectors.Rows, n.width*filters)
	for k := range n.width {
		kernel.MatMul(parts.Columns(k*filters, (k+1)*filters), vectors, n.conv.W.Matrix().Columns(k*vectors.Cols, (k+1)*vectors.Cols).T())
	}

	steps := make([]float64, filters) // the worth of one integer step, by filter
	for i, part := range parts.Data {
		steps[i%filters] = max(steps[i%filters], math.Abs(float64(part))/math.MaxInt8, 1e-9)
	}
	m.Table, m.Bias = make([]int8, len(parts.Data)), make([]int16, filters)
	for i, part := range parts.Data {
		m.Table[i] = int8(math.Round(float64(part) / steps[i%filters]))
	}
	weights := make([]float64, filters)
	for f, step := range steps {
		m.Bias[f] = toInt16(float64(n.conv.B.Data[f]) / step)
		weights[f] = float64(n.output.W.Data[f]) * step
	}
	m.General.Bias = float64(n.output.B.Data[0])
	setFilterWeights(&m.General, weights)
	m.Numeric = m.General
}

func setFilterWeights(head *fast.Head, weights []float64) {
	head.FilterScale, head.Filters = 1e-12, make([]int16, len(weights))
	for _, weight := range weights {
		head.FilterScale = max(head.FilterScale, math.Abs(weight)/math.MaxInt16)
	}
	for f, weight := range weights {
		head.Filters[f] = toInt16(weight / head.FilterScale)
	}
}
