package detector

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/deadpan/deadpan/internal/magnitude"
	"github.com/deadpan/deadpan/internal/model"
)

const (
	maxEvidence = 6 // besides numbers that have a usual range
	minWeight   = 0.01
	// A longer post is weighed in this many phrases, which keeps the cost linear.
	maxParts = 100
)

// explain weighs each part of the post by scoring the post again without it,
// which works for any model.
func (s *Session) explain(scorer model.Scorer, score float64) {
	doc, whole := &s.doc, model.Logit(score)
	var readings []magnitude.Reading
	if reader, ok := scorer.(model.NumberReader); ok && len(doc.Quantities) > 0 {
		readings = slices.Clone(reader.Readings(doc))
	}

	parts, cursor := s.result.Evidence[:0], runeCursor{text: doc.Text}
	for first, next := 0, 0; first < len(doc.Tokens); first = next {
		next = s.partEnd(first)
		s.reduced.CopyWithout(doc, func(i int) bool { return i >= first && i < next })
		start, end := int(doc.Tokens[first].Start), int(doc.Tokens[next-1].End)
		part := Evidence{Text: doc.Text[start:end], Start: cursor.at(start), End: cursor.at(end)}
		part.Weight = roundTo(whole-model.Logit(scorer.Score(&s.reduced)), 1e3)
		for i := range readings {
			if token := int(readings[i].Quantity.Token); token >= first && token < next {
				part.Usual = usualRange(&readings[i])
			}
		}
		parts = append(parts, part)
	}
	s.result.Evidence = strongest(parts)
}

// partEnd returns the token after the part that starts at first. A quantity
// stays in one part with its unit.
func (s *Session) partEnd(first int) int {
	tokens := s.doc.Tokens
	next := min(len(tokens), first+1+len(tokens)/maxParts)
	for _, q := range s.doc.Quantities {
		for next < len(tokens) && q.Start < tokens[next-1].End && tokens[next].Start < q.End {
			next++
		}
	}
	return next
}

// strongest keeps the parts that moved the score most, either way, and orders
// them from most sarcastic to least.
func strongest(parts []Evidence) []Evidence {
	slices.SortStableFunc(parts, func(a, b Evidence) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
	kept := parts[:0]
	for i, part := range parts {
		if part.Usual != nil || i < maxEvidence && math.Abs(part.Weight) >= minWeight {
			kept = append(kept, part)
		}
	}
	slices.SortStableFunc(kept, func(a, b Evidence) int { return cmp.Compare(b.Weight, a.Weight) })
	return kept
}

func usualRange(reading *magnitude.Reading) *Range {
	low, high := reading.Usual()
	return &Range{Topic: reading.Topic.Name, Low: readable(low), High: readable(high), Unit: reading.Quantity.Unit}
}

// readable rounds a converted bound, such as 20 minutes in hours.
func readable(value float64) float64 {
	if math.Abs(value) < 0.1 {
		return roundTo(value, 1e6)
	}
	return roundTo(value, 1e2)
}

func roundTo(value, steps float64) float64 { return math.Round(value*steps)/steps + 0 } // + 0 turns -0 into 0

// runeCursor turns rising byte offsets into code points.
type runeCursor struct {
	text         string
	bytes, runes int
}

func (c *runeCursor) at(offset int) int {
	c.runes += utf8.RuneCountInString(c.text[c.bytes:offset])
	c.bytes = offset
	return c.runes
}
