package kernel

import "sync"

// tiles multiply tileRows[i] rows of a by cols columns of b. Every sum runs in
// order of depth, so the result is the same however the product is tiled.
type tiles [len(tileRows)]func(c, a, b *float32, depth, cols, cStride, aStride, aStep, bStride int, add bool)

var tileRows = [...]int{6, 4, 2, 1}

type tiling struct {
	wide, narrow         tiles
	wideCols, narrowCols int
}

const (
	panelSize  = 8192 // elements of b that stay in the first-level cache while rows of a pass
	packedFrom = 72   // rows of a that repay copying a panel together
)

var panels = sync.Pool{New: func() any { return new([panelSize]float32) }}

func (t *tiling) multiply(c, a, b Matrix, add bool) {
	var packed *[panelSize]float32
	if b.Step != 1 || a.Rows >= packedFrom && b.Stride > PanelCols {
		packed = panels.Get().(*[panelSize]float32)
		defer panels.Put(packed)
	}
	for k, maxDepth := 0, panelSize/t.wideCols; k < a.Cols; k += maxDepth {
		depth := min(maxDepth, a.Cols-k)
		for j := 0; j < c.Cols; {
			forms, cols := &t.wide, t.wideCols
			if c.Cols-j < cols {
				forms, cols = &t.narrow, min(t.narrowCols, c.Cols-j)
			}
			panel, stride := b.Data[k*b.Stride+j*b.Step:], b.Stride
			if packed != nil {
				Copy(Dense(packed[:], depth, cols), Matrix{panel, depth, cols, b.Stride, b.Step})
				panel, stride = packed[:], cols
			}
			i := 0
			for form, rows := range &tileRows {
				for ; i+rows <= c.Rows; i += rows {
					forms[form](&c.Data[i*c.Stride+j], &a.Data[i*a.Stride+k*a.Step], &panel[0], depth, cols, c.Stride, a.Stride, a.Step, stride, add || k > 0)
				}
			}
			j += cols
		}
	}
}
