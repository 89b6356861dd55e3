package kernel

// Matrix is a view: element (i, j) is Data[i*Stride+j*Step]. Rows may overlap,
// which makes the windows of a convolution a matrix without copying them.
type Matrix struct {
	Data         []float32
	Rows, Cols   int
	Stride, Step int
}

// Dense views data as rows that follow one another.
func Dense(data []float32, rows, cols int) Matrix {
	return Matrix{Data: data, Rows: rows, Cols: cols, Stride: cols, Step: 1}
}

// T is the transposed view.
func (m Matrix) T() Matrix {
	return Matrix{Data: m.Data, Rows: m.Cols, Cols: m.Rows, Stride: m.Step, Step: m.Stride}
}

// Row returns row i of a matrix that is not transposed.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Slice views the rows from start up to end.
func (m Matrix) Slice(start, end int) Matrix {
	m.Data, m.Rows = m.Data[min(start*m.Stride, len(m.Data)):], end-start
	return m
}

// Columns views the columns from start up to end.
func (m Matrix) Columns(start, end int) Matrix { return m.T().Slice(start, end).T() }

func (m *Matrix) check() {
	must(m.Rows >= 0 && m.Cols >= 0 && m.Stride >= 0 && m.Step >= 0 &&
		(m.Rows == 0 || m.Cols == 0 || (m.Rows-1)*m.Stride+(m.Cols-1)*m.Step < len(m.Data)), "a matrix is larger than its data")
}

// Copy sets dst, which is not a transposed view, to src, which may be.
func Copy(dst, src Matrix) {
	must(dst.Step == 1 && dst.Rows == src.Rows && dst.Cols == src.Cols, "shapes do not fit")
	if src.Step == 1 {
		for i := range dst.Rows {
			copy(dst.Row(i), src.Row(i))
		}
		return
	}
	j := 0
	if src.Stride == 1 && src.Rows > 0 {
		for source := src.T(); j+4 <= dst.Cols; j += 4 {
			a := source.Row(j)
			b, c, d := source.Row(j + 1)[:len(a)], source.Row(j + 2)[:len(a)], source.Row(j + 3)[:len(a)]
			for i := range a {
				to := (*[4]float32)(dst.Data[i*dst.Stride+j:])
				to[0], to[1], to[2], to[3] = a[i], b[i], c[i], d[i]
			}
		}
	}
	for ; j < dst.Cols; j++ {
		for i := range dst.Rows {
			dst.Data[i*dst.Stride+j] = src.Data[i*src.Stride+j*src.Step]
		}
	}
}

// MatMul sets c to a·b. a and b may be transposed views; a transposed b costs
// a copy, so Copy it once if it meets many small a. A row of c does not depend
// on how many other rows there are.
func MatMul(c, a, b Matrix) { multiply(c, a, b, false) }

// MatMulAdd adds a·b to c.
func MatMulAdd(c, a, b Matrix) { multiply(c, a, b, true) }

func multiply(c, a, b Matrix, add bool) {
	a.check()
	b.check()
	c.check()
	must(c.Step == 1 && c.Rows == a.Rows && c.Cols == b.Cols && a.Cols == b.Rows, "shapes do not fit")
	switch {
	case c.Rows == 0 || c.Cols == 0:
	case a.Cols == 0:
		multiplyGo(c, a, b, add)
	default:
		active.multiply(c, a, b, add)
	}
}

func multiplyGo(c, a, b Matrix, add bool) {
	if b.Step != 1 {
		straight := Dense(make([]float32, b.Rows*b.Cols), b.Rows, b.Cols)
		Copy(straight, b)
		b = straight
	}
	for i := range c.Rows {
		sums, k := c.Row(i), 0
		if !add {
			clear(sums)
		}
		factor := func(k int) float32 { return a.Data[i*a.Stride+k*a.Step] }
		for ; k+4 <= a.Cols; k += 4 {
			a0, a1, a2, a3 := factor(k), factor(k+1), factor(k+2), factor(k+3)
			b0, b1, b2, b3 := b.Row(k)[:len(sums)], b.Row(k + 1)[:len(sums)], b.Row(k + 2)[:len(sums)], b.Row(k + 3)[:len(sums)]
			for j := range sums {
				sums[j] = sums[j] + a0*b0[j] + a1*b1[j] + a2*b2[j] + a3*b3[j]
			}
		}
		for ; k < a.Cols; k++ {
			axpyGo(factor(k), b.Row(k), sums)
		}
	}
}
