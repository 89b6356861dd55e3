package trees

import (
	"context"
	"slices"

	"github.com/deadpan/deadpan/internal/parallel"
	"github.com/deadpan/deadpan/internal/vector"
)

const (
	denseBins = 255
	// A sparse column says most by being there at all, so it gets few bins,
	// none with fewer than sparseBinRows rows.
	sparseBins    = 16
	sparseBinRows = 8
	// cutSample is about the most values that are sorted to place a column's cuts.
	cutSample = 50_000
)

// column is a feature reduced to bins. A value's bin is the number of cuts
// below it. Bin 0, which holds a sparse column's zeros, is never counted: it is
// what the other bins leave of a node.
type column struct {
	cuts []float32
	rows []int32 // ascending; the rows whose bin is not 0
	bins []uint8 // beside rows
	// byRow has every row's bin, where the column is dense.
	byRow []uint8
	// firstSlot is where the column's highest bin is counted in its shard.
	firstSlot uint32
}

func (c *column) slot(bin uint8) uint32 { return c.firstSlot + uint32(len(c.cuts)) - uint32(bin) }

func (c *column) bin(slot uint32) uint8 { return uint8(c.firstSlot + uint32(len(c.cuts)) - slot) }

// shard is the columns that one goroutine counts, by row.
type shard struct {
	starts []int
	slots  []uint32
	layout histogram // every column and slot, with nothing counted
}

// table is the binned training rows.
type table struct {
	rows    int
	columns []column
	shards  []shard
}

func newTable(ctx context.Context, m *vector.Matrix, shards, minRows int) (*table, error) {
	t := &table{m.Len(), make([]column, m.Columns()), make([]shard, shards)}
	sparse := m.Transpose()
	err := parallel.For(ctx, len(t.columns), func() func(int) {
		var dense []vector.Posting
		return func(c int) {
			if c < m.Dense {
				dense = dense[:0]
				for i := range t.rows {
					dense = append(dense, vector.Posting{Row: int32(i), Value: m.Row(i).Dense[c]})
				}
				t.columns[c] = denseColumn(dense)
			} else if values := sparse.Column(c - m.Dense); len(values) >= minRows {
				cuts := quantileCuts(values, min(sparseBins, len(values)/sparseBinRows))
				t.columns[c] = newColumn(values, slices.Insert(cuts, 0, 0))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return t, parallel.For(ctx, shards, func() func(int) { return t.fillShard })
}

func denseColumn(values []vector.Posting) column {
	c := newColumn(values, quantileCuts(values, denseBins))
	c.byRow = make([]uint8, len(values))
	for i, row := range c.rows {
		c.byRow[row] = c.bins[i]
	}
	return c
}

func newColumn(values []vector.Posting, cuts []float32) column {
	c := column{cuts: cuts, rows: make([]int32, 0, len(values)), bins: make([]uint8, 0, len(values))}
	for _, v := range values {
		if bin, _ := slices.BinarySearch(cuts, v.Value); bin > 0 {
			c.rows, c.bins = append(c.rows, v.Row), append(c.bins, uint8(bin))
		}
	}
	return c
}

// quantileCuts divides values into at most bins groups of about one size, or
// gives each distinct value its own where they are that few.
func quantileCuts(values []vector.Posting, bins int) []float32 {
	if bins < 2 {
		return nil
	}
	stride := len(values)/cutSample + 1
	sorted := make([]float32, 0, len(values)/stride+1)
	for i := 0; i < len(values); i += stride {
		sorted = append(sorted, values[i].Value)
	}
	slices.Sort(sorted)
	var changes []int
	for i := 1; i < len(sorted); i++ {
		if sorted[i] != sorted[i-1] {
			changes = append(changes, i)
		}
	}
	var cuts []float32
	binStart := 0
	for _, i := range changes {
		if len(changes) >= bins && (i-binStart)*(bins-len(cuts)) < len(sorted)-binStart {
			continue
		}
		cut := sorted[i-1] + (sorted[i]-sorted[i-1])/2
		if cut == sorted[i] { // the two are adjacent numbers
			cut = sorted[i-1]
		}
		cuts, binStart = append(cuts, cut), i
	}
	return cuts
}

// fillShard takes every len(t.shards)-th column, which evens out the work.
func (t *table) fillShard(index int) {
	s := &t.shards[index]
	s.starts = make([]int, t.rows+1)
	for c := index; c < len(t.columns); c += len(t.shards) {
		col := &t.columns[c]
		if len(col.rows) == 0 {
			continue
		}
		col.firstSlot = uint32(len(s.layout.cells))
		for range col.cuts {
			s.layout.cells = append(s.layout.cells, cell{slot: uint32(len(s.layout.cells))})
		}
		s.layout.runs = append(s.layout.runs, run{int32(c), int32(col.firstSlot), int32(len(s.layout.cells))})
		for _, row := range col.rows {
			s.starts[row+1]++
		}
	}
	for row := range t.rows {
		s.starts[row+1] += s.starts[row]
	}
	s.slots = make([]uint32, s.starts[t.rows])
	next := slices.Clone(s.starts)
	for _, r := range s.layout.runs {
		col := &t.columns[r.column]
		for i, row := range col.rows {
			s.slots[next[row]] = col.slot(col.bins[i])
			next[row]++
		}
	}
}

// partition puts the rows below bin before the others, both still ascending,
// and returns how many they are. spare is as long as rows.
func (c *column) partition(rows, spare []int32, bin uint8) int {
	left, right, next := 0, 0, 0
	for _, row := range rows {
		var above bool
		if c.byRow != nil {
			above = c.byRow[row] >= bin
		} else {
			for next < len(c.rows) && c.rows[next] < row {
				next++
			}
			above = next < len(c.rows) && c.rows[next] == row && c.bins[next] >= bin
		}
		if above {
			spare[right] = row
			right++
		} else {
			rows[left] = row
			left++
		}
	}
	copy(rows[left:], spare[:right])
	return left
}
