package backprop

import "slices"

// Schedule lays a batch of sequences out as rows for recurrent layers. The
// rows of one time step follow one another, so that a step is one product.
type Schedule struct {
	// Rows holds, for each sequence, the row of each of its elements.
	Rows [][]int

	previous []int // the row whose state each row continues, or -1
	steps    []Span
}

// Len is the number of rows in use.
func (s *Schedule) Len() int { return len(s.previous) }

// Plan lays out sequences of positive lengths. Those shorter than padTo are
// padded at the front. Padding leads every sequence through the same states, so
// it is run once, in the rows that no sequence owns, and each branches off it.
func (s *Schedule) Plan(lengths []int, padTo int) {
	s.previous, s.steps = s.previous[:0], s.steps[:0]
	for row := range padTo - slices.Min(lengths) {
		s.previous, s.steps = append(s.previous, row-1), append(s.steps, Span{row, row + 1})
	}
	s.Rows = slices.Grow(s.Rows[:0], len(lengths))[:len(lengths)]
	for i := range s.Rows {
		s.Rows[i] = s.Rows[i][:0]
	}
	for time := range slices.Max(lengths) {
		start := s.Len()
		for i, length := range lengths {
			if time >= length {
				continue
			}
			previous := max(padTo-length, 0) - 1
			if time > 0 {
				previous = s.Rows[i][time-1]
			}
			s.Rows[i], s.previous = append(s.Rows[i], s.Len()), append(s.previous, previous)
		}
		s.steps = append(s.steps, Span{start, s.Len()})
	}
}
