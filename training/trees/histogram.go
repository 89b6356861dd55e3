package trees

import "slices"

// target is the loss's first and second derivative at one row.
type target struct {
	gradient, hessian float64
}

// cell sums the targets of some rows: in a histogram, those in the bin at slot.
type cell struct {
	gradient, hessian float64
	rows              int32
	slot              uint32
}

func (c *cell) add(other *cell) {
	c.gradient += other.gradient
	c.hessian += other.hessian
	c.rows += other.rows
}

func (c *cell) subtract(other *cell) {
	c.gradient -= other.gradient
	c.hessian -= other.hessian
	c.rows -= other.rows
}

// run is one column's cells, highest bin first.
type run struct {
	column, start, end int32
}

// histogram holds a node's sums for one shard. It lists only bins that have
// rows, of columns that could still split, so its size shrinks with the node's.
type histogram struct {
	runs  []run
	cells []cell
}

// tally is a full table of one shard's slots, empty between uses.
type tally []cell

func (t tally) count(s *shard, rows []int32, targets []target) (counted int) {
	for _, row := range rows {
		at := targets[row]
		slots := s.slots[s.starts[row]:s.starts[row+1]]
		counted += len(slots)
		for _, slot := range slots {
			c := &t[slot]
			c.gradient += at.gradient
			c.hessian += at.hessian
			c.rows++
		}
	}
	return counted
}

// reset undoes count by the shorter way.
func (t tally) reset(s *shard, rows []int32, counted int) {
	if counted > len(t)/4 {
		clear(t)
		return
	}
	for _, row := range rows {
		for _, slot := range s.slots[s.starts[row]:s.starts[row+1]] {
			t[slot] = cell{}
		}
	}
}

// gather makes h the counted cells among those of outer.
func (h *histogram) gather(t tally, outer *histogram, counted int, l *Limits) {
	cells := slices.Grow(h.cells[:0], min(counted, len(outer.cells)))
	h.runs = h.runs[:0]
	for _, r := range outer.runs {
		start := len(cells)
		var sum cell
		for _, o := range outer.cells[r.start:r.end] {
			if c := &t[o.slot]; c.rows > 0 {
				cells = append(cells, cell{c.gradient, c.hessian, c.rows, o.slot})
				sum.add(c)
			}
		}
		if l.allows(&sum) {
			h.runs = append(h.runs, run{r.column, int32(start), int32(len(cells))})
		} else {
			cells = cells[:start]
		}
	}
	h.cells = cells
}

// subtract takes the counted rows out of h, which turns a parent's histogram
// into that of its other child.
func (h *histogram) subtract(t tally, l *Limits) {
	cells, runs, kept := h.cells, h.runs[:0], int32(0)
	for _, r := range h.runs {
		start := kept
		var sum cell
		for _, c := range cells[r.start:r.end] {
			if c.subtract(&t[c.slot]); c.rows > 0 {
				cells[kept] = c
				kept++
				sum.add(&c)
			}
		}
		if l.allows(&sum) {
			runs = append(runs, run{r.column, start, kept})
		} else {
			kept = start
		}
	}
	h.cells, h.runs = cells[:kept], runs
}
