// Package vector holds feature vectors that have a dense part, a sparse part
// or both, and measures the distances between them.
package vector

import (
	"errors"
	"slices"

	"github.com/deadpan/deadpan/internal/modelfile"
)

// Row is one vector. Its sparse part lists each column at most once, in any
// order, and holds only values above zero.
type Row struct {
	Dense   []float32
	Columns []int32
	Values  []float32
}

// Shape is the number of columns in each part.
type Shape struct {
	Dense, Sparse int
}

// Columns is the width of both parts together.
func (s Shape) Columns() int { return s.Dense + s.Sparse }

// Matrix is a list of rows of one shape.
type Matrix struct {
	Shape

	dense   []float32
	ends    []int64 // where each row's sparse part ends
	columns []int32
	values  []float32
}

// FromDense returns the matrix whose rows are the runs of width values.
func FromDense(values []float32, width int) *Matrix {
	return &Matrix{Shape: Shape{Dense: width}, dense: slices.Clip(values), ends: make([]int64, len(values)/width)}
}

// Len is the number of rows.
func (m *Matrix) Len() int { return len(m.ends) }

// Row returns row i, which shares the matrix's memory.
func (m *Matrix) Row(i int) Row {
	start, end := int64(0), m.ends[i]
	if i > 0 {
		start = m.ends[i-1]
	}
	return Row{m.dense[i*m.Dense : (i+1)*m.Dense], m.columns[start:end], m.values[start:end]}
}

// Append adds a copy of row.
func (m *Matrix) Append(row Row) {
	m.dense = append(m.dense, row.Dense...)
	m.columns = append(m.columns, row.Columns...)
	m.values = append(m.values, row.Values...)
	m.ends = append(m.ends, int64(len(m.columns)))
}

// Select returns a new matrix of the listed rows.
func (m *Matrix) Select(rows []int) *Matrix {
	selected := &Matrix{Shape: m.Shape, dense: make([]float32, 0, len(rows)*m.Dense)}
	for _, i := range rows {
		selected.Append(m.Row(i))
	}
	return selected
}

// Join returns the rows of parts in one matrix.
func Join(shape Shape, parts []*Matrix) *Matrix {
	rows, values := 0, 0
	for _, part := range parts {
		rows, values = rows+part.Len(), values+len(part.values)
	}
	joined := &Matrix{shape, make([]float32, 0, rows*shape.Dense), make([]int64, 0, rows), make([]int32, 0, values), make([]float32, 0, values)}
	for _, part := range parts {
		for i := range part.Len() {
			joined.Append(part.Row(i))
		}
	}
	return joined
}

// Save stores the matrix in arrays whose names start with name.
func (m *Matrix) Save(file *modelfile.File, name string) {
	modelfile.Put(file, name+".dense", m.dense)
	modelfile.Put(file, name+".ends", m.ends)
	modelfile.Put(file, name+".columns", m.columns)
	modelfile.Put(file, name+".values", m.values)
}

// Load reads and checks what Save stored.
func Load(file *modelfile.File, name string, shape Shape) (*Matrix, error) {
	r := modelfile.Reader{File: file}
	m := &Matrix{Shape: shape}
	m.ends = modelfile.Get[int64](&r, name+".ends", modelfile.AnyLength)
	m.dense = modelfile.Get[float32](&r, name+".dense", m.Len()*shape.Dense)
	m.columns = modelfile.Get[int32](&r, name+".columns", modelfile.AnyLength)
	m.values = modelfile.Get[float32](&r, name+".values", len(m.columns))
	switch {
	case r.Err != nil:
		return nil, r.Err
	case m.Len() == 0:
		return nil, errors.New("it holds no vectors")
	case !slices.IsSorted(m.ends), m.ends[0] < 0, m.ends[m.Len()-1] != int64(len(m.columns)),
		slices.ContainsFunc(m.columns, func(column int32) bool { return column < 0 || int(column) >= shape.Sparse }):
		return nil, errors.New("its vectors do not fit its features")
	case !Finite(m.dense), !Finite(m.values):
		return nil, ErrNotFinite
	}
	return m, nil
}

// ErrNotFinite is the error for weights that Finite refuses.
var ErrNotFinite = errors.New("it holds a weight that is not a usable number")

// Finite reports whether all values are numbers small enough that sums of their
// products stay finite in single precision.
func Finite[T float32 | float64](values []T) bool {
	const limit = 1e9
	return !slices.ContainsFunc(values, func(v T) bool { return !(v >= -limit && v <= limit) })
}
