package vector

import (
	"slices"

	"github.com/deadpan/deadpan/internal/kernel"
)

// Posting is one value of a sparse column.
type Posting struct {
	Row   int32
	Value float32
}

// Transposed is a matrix's sparse part by column.
type Transposed struct {
	starts   []int
	postings []Posting
}

// Transpose lists the sparse part by column.
func (m *Matrix) Transpose() Transposed {
	t := Transposed{make([]int, m.Sparse+1), make([]Posting, len(m.columns))}
	for _, column := range m.columns {
		t.starts[column+1]++
	}
	for column := range m.Sparse {
		t.starts[column+1] += t.starts[column]
	}
	next := slices.Clone(t.starts)
	for i := range m.Len() {
		row := m.Row(i)
		for j, column := range row.Columns {
			t.postings[next[column]] = Posting{int32(i), row.Values[j]}
			next[column]++
		}
	}
	return t
}

// Column returns a sparse column's values in the order of their rows.
func (t Transposed) Column(column int) []Posting {
	return t.postings[t.starts[column]:t.starts[column+1]]
}

// panelRows is long enough for vector instructions, and short enough that a
// panel is read nearly in the order of memory.
const panelRows = 256

// Index measures from a query to every row of a matrix at once. It is safe for
// any number of goroutines.
type Index struct {
	*Matrix

	panels   []kernel.Matrix // the dense part times -2, transposed in runs of panelRows
	byColumn Transposed
	norms    []float32 // squared
}

// NewIndex indexes m, which must not change afterwards.
func NewIndex(m *Matrix) *Index {
	index := &Index{Matrix: m, byColumn: m.Transpose(), norms: make([]float32, m.Len())}
	for i := range index.norms {
		index.norms[i] = m.Row(i).SquaredNorm()
	}
	dense := kernel.Dense(m.dense, m.Len(), m.Dense)
	for start := 0; start < m.Len() && m.Dense > 0; start += panelRows {
		rows := min(panelRows, m.Len()-start)
		panel := kernel.Dense(make([]float32, m.Dense*rows), m.Dense, rows)
		kernel.Copy(panel, dense.Slice(start, start+rows).T())
		for i := range panel.Data {
			panel.Data[i] *= -2
		}
		index.panels = append(index.panels, panel)
	}
	return index
}

// SquaredNorm is the row's dot product with itself.
func (r Row) SquaredNorm() float32 {
	return kernel.Dot(r.Dense, r.Dense) + kernel.Dot(r.Values, r.Values)
}

// Distances sets out[i] to the squared distance between query and row i, less
// the query's squared norm. That orders the rows alike and saves a pass.
func (x *Index) Distances(out []float32, query Row) {
	out = out[:len(x.norms)]
	copy(out, x.norms)
	for i, panel := range x.panels {
		kernel.MatMulAdd(kernel.Dense(out[i*panelRows:][:panel.Cols], 1, panel.Cols), kernel.Dense(query.Dense, 1, x.Dense), panel)
	}
	for j, column := range query.Columns {
		value := -2 * query.Values[j]
		for _, posting := range x.byColumn.Column(int(column)) {
			out[posting.Row] += value * posting.Value
		}
	}
}

// Smallest appends to best[:0] the places of the k smallest values, smallest
// first. Of equal values the earlier wins.
func Smallest(best []int, values []float32, k int) []int {
	best = best[:0]
	for i := 0; i < len(values); i++ {
		if len(best) == k {
			if i += firstBelow(values[i:], values[best[k-1]]); i == len(values) {
				break
			}
			best = best[:k-1]
		}
		place := len(best)
		for place > 0 && values[best[place-1]] > values[i] {
			place--
		}
		best = slices.Insert(best, place, i)
	}
	return best
}

func firstBelow(values []float32, limit float32) int {
	for i, value := range values {
		if value < limit {
			return i
		}
	}
	return len(values)
}
