package magnitude

import (
	"math"

	"github.com/deadpan/deadpan/internal/tokenize"
)

// The arithmetic here uses only operations that IEEE 754 fixes, with products
// rounded by float64(), so that no CPU fuses them and every CPU agrees.

// judge places a value against the topic's range.
func (t *Topic) judge(q tokenize.Quantity, given unit) Reading {
	value, low, high := given.toBase(q.Value), t.unit.toBase(t.Low), t.unit.toBase(t.High)
	kind := t.unit.dimension
	if t.Better != Within && !kind.linear() && (kind != share || low < 20) {
		floor := low / 10 // lets zero have a logarithm
		value, low, high = roughLog2(max(value, 0)+floor), roughLog2(low+floor), roughLog2(high+floor)
	}
	halfWidth := float64((high - low) / 2)
	offset := value - low - halfWidth
	if kind == clock {
		offset = math.Remainder(offset, 24)
	}
	reading := Reading{Quantity: q, Topic: t, Size: squash(offset / halfWidth), unit: given}
	switch t.Better {
	case Less:
		reading.Goodness = -reading.Size
	case More:
		reading.Goodness = reading.Size
	case Within:
		step := halfWidth / 2
		if kind == clock {
			step = 1.5 // hours, however wide the range
		}
		reading.Goodness = squash((halfWidth-math.Abs(offset))/step + 0.5)
	}
	return reading
}

// roughLog2 is exact at powers of two and a straight line between them.
func roughLog2(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	return float64(exponent) + (fraction + fraction)
}

// squash maps any number into -1 to 1 and never goes flat, so that of two
// extreme values the worse still scores worse.
func squash(x float64) float64 { return x / (0.7 + math.Abs(x)) }
