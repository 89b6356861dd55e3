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

	panels   []kernel.Matrix // the dense part, transposed in runs of panelRows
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
		index.panels = append(index.panels, panel)
	}
	return index
}

// SquaredNorm is the row's dot product with itself.
func (r Row) SquaredNorm() float32 {
	return kernel.Dot(r.Dense, r.Dense) + kernel.Dot(r.Values, r.Values)
}

// Distances sets out[i] to the squared distance between query and row i.
func (x *Index) Distances(out []float32, query Row) {
	out = out[:len(x.norms)]
	if x.Dense == 0 {
		clear(out)
	}
	for i, panel := range x.panels {
		kernel.MatMul(kernel.Dense(out[i*panelRows:][:panel.Cols], 1, panel.Cols), kernel.Dense(query.Dense, 1, x.Dense), panel)
	}
	for j, column := range query.Columns {
		value := query.Values[j]
		for _, posting := range x.byColumn.Column(int(column)) {
			out[posting.Row] += value * posting.Value
		}
	}
	queryNorm := query.SquaredNorm()
	for i, norm := range x.norms {
		if out[i] = queryNorm + norm - 2*out[i]; out[i] < 0 {
			out[i] = 0
		}
	}
}

// Smallest appends to best[:0] the places of the k smallest values, smallest
// first. Of equal values the earlier wins.
func Smallest(best []int, values []float32, k int) []int {
	best = best[:0]
	var worst float32
	for i, value := range values {
		if len(best) == k {
			if value >= worst {
				continue
			}
			best = best[:k-1]
		}
		place := len(best)
		for place > 0 && values[best[place-1]] > value {
			place--
		}
		best = slices.Insert(best, place, i)
		worst = values[best[len(best)-1]]
	}
	return best
}
