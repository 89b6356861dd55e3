package smo

import (
	"container/list"

	"github.com/deadpan/deadpan/internal/model/svm"
	"github.com/deadpan/deadpan/internal/vector"
)

const cacheBytes = 256 << 20

// cache keeps the most recently used rows of the kernel matrix, and always the last two.
type cache struct {
	rows     *vector.Index
	gamma    float32
	capacity int
	recent   list.List       // of *cachedRow, newest first
	byRow    []*list.Element // nil where not held
}

type cachedRow struct {
	index  int
	values []float32
}

func newCache(rows *vector.Index, gamma float32, bytes int) *cache {
	return &cache{rows: rows, gamma: gamma, capacity: max(2, bytes/(4*rows.Len())), byRow: make([]*list.Element, rows.Len())}
}

func (c *cache) row(i int) []float32 {
	if held := c.byRow[i]; held != nil {
		c.recent.MoveToFront(held)
		return held.Value.(*cachedRow).values
	}
	var row *cachedRow
	if c.recent.Len() < c.capacity {
		row = &cachedRow{values: make([]float32, c.rows.Len())}
	} else {
		row = c.recent.Remove(c.recent.Back()).(*cachedRow)
		c.byRow[row.index] = nil
	}
	row.index, c.byRow[i] = i, c.recent.PushFront(row)
	svm.Kernel(row.values, c.rows, c.rows.Row(i), c.gamma)
	return row.values
}
