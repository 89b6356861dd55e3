package kernel

import "unsafe"

// Packed is the right-hand matrix of many small products, such as a recurrent
// layer's weights, laid out in the order that they read it.
type Packed struct {
	rows, cols int
	data       []float32 // panels of PanelCols columns, one after another
}

// PanelCols is the width of a panel. A product with one row is fastest when
// the columns are a multiple of it.
const PanelCols = 64

// Set copies m into p.
func (p *Packed) Set(m Matrix) {
	if p.rows != m.Rows || p.cols != m.Cols {
		const line = 16 // elements of a cache line
		data := make([]float32, m.Rows*m.Cols+line)
		*p = Packed{m.Rows, m.Cols, data[-uintptr(unsafe.Pointer(&data[0]))/4%line:]}
	}
	for j := 0; j < p.cols; j += PanelCols {
		panel := p.panel(j)
		Copy(panel, m.Columns(j, j+panel.Cols))
	}
}

func (p *Packed) panel(j int) Matrix {
	return Dense(p.data[j*p.rows:], p.rows, min(PanelCols, p.cols-j))
}

// MulAdd adds a·p to c.
func (p *Packed) MulAdd(c, a Matrix) {
	a.check()
	c.check()
	must(c.Step == 1 && c.Rows == a.Rows && c.Cols == p.cols && a.Cols == p.rows, "shapes do not fit")
	if c.Rows == 1 && a.Step == 1 {
		p.MulAddRow(c.Row(0), a.Row(0))
	} else if c.Rows > 0 {
		p.addPanels(c, a, 0)
	}
}

// MulAddRow is MulAdd for one row.
func (p *Packed) MulAddRow(c, x []float32) {
	must(len(c) == p.cols && len(x) == p.rows && p.rows > 0, "shapes do not fit")
	whole := p.cols / PanelCols * PanelCols
	active.panelRow(c[:whole], x, p.data)
	if whole < p.cols {
		p.addPanels(Dense(c, 1, len(c)), Dense(x, 1, len(x)), whole)
	}
}

func (p *Packed) addPanels(c, a Matrix, firstCol int) {
	for j := firstCol; j < p.cols; j += PanelCols {
		panel := p.panel(j)
		active.multiply(Matrix{c.Data[j:], c.Rows, panel.Cols, c.Stride, 1}, a, panel, true)
	}
}

func panelRowGo(c, x, panels []float32) {
	for j := 0; j < len(c); j += PanelCols {
		multiplyGo(Dense(c[j:], 1, PanelCols), Dense(x, 1, len(x)), Dense(panels[j*len(x):], len(x), PanelCols), true)
	}
}

// Affine sets each row of c to bias, and adds a·p.
func (p *Packed) Affine(c, a Matrix, bias []float32) {
	Copy(c, Matrix{bias, c.Rows, len(bias), 0, 1})
	p.MulAdd(c, a)
}
