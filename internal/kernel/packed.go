package kernel

import "unsafe"

// Packed is the right-hand matrix of many small products, such as a recurrent
// layer's weights, laid out in the order that they read it.
type Packed struct {
	rows, cols int
	data       []float32 // panels of packedCols columns, one after another
}

const packedCols = 64

// Set copies m into p.
func (p *Packed) Set(m Matrix) {
	if p.rows != m.Rows || p.cols != m.Cols {
		const line = 16 // elements of a cache line
		data := make([]float32, m.Rows*m.Cols+line)
		*p = Packed{m.Rows, m.Cols, data[-uintptr(unsafe.Pointer(&data[0]))/4%line:]}
	}
	for j := 0; j < p.cols; j += packedCols {
		panel := p.panel(j)
		Copy(panel, m.Columns(j, j+panel.Cols))
	}
}

func (p *Packed) panel(j int) Matrix {
	return Dense(p.data[j*p.rows:], p.rows, min(packedCols, p.cols-j))
}

// MulAdd adds a·p to c.
func (p *Packed) MulAdd(c, a Matrix) {
	a.check()
	c.check()
	must(c.Step == 1 && c.Rows == a.Rows && c.Cols == p.cols && a.Cols == p.rows, "shapes do not fit")
	for j := 0; j < p.cols && c.Rows > 0; j += packedCols {
		panel := p.panel(j)
		active.multiply(Matrix{c.Data[j:], c.Rows, panel.Cols, c.Stride, 1}, a, panel, true)
	}
}

// Affine sets each row of c to bias, and adds a·p.
func (p *Packed) Affine(c, a Matrix, bias []float32) {
	Copy(c, Matrix{bias, c.Rows, len(bias), 0, 1})
	p.MulAdd(c, a)
}
