package eval

import (
	"errors"
	"fmt"

	"github.com/deadpan/deadpan/internal/model"
)

// step is the least difference between two scores, which have six decimals.
const step = 1e-6

// Flag sets each outcome's Flagged by threshold, and returns how many are.
func Flag(outcomes []Outcome, threshold float64) (flagged int) {
	for i := range outcomes {
		if outcomes[i].Flagged = outcomes[i].Score >= threshold; outcomes[i].Flagged {
			flagged++
		}
	}
	return flagged
}

// ThresholdForFlagRate returns the threshold that flags as many outcomes as
// it can without passing rate. Only scores of exactly 1 can make it pass.
func ThresholdForFlagRate(outcomes []Outcome, rate float64) float64 {
	allowed := int(rate*float64(len(outcomes)) + 1e-9)
	for _, c := range rank(outcomes).cuts() {
		if c.hits+c.falseAlarms > allowed {
			return min(max(model.Round(c.score+step), 0), 1)
		}
	}
	return 0
}

// ThresholdForMacroF1 returns the threshold with the best macro F1.
func ThresholdForMacroF1(outcomes []Outcome) float64 {
	cuts := rank(outcomes).cuts()
	all := cuts[len(cuts)-1]
	best := Confusion{FalseNegative: all.hits, TrueNegative: all.falseAlarms}.metrics().MacroF1
	threshold := min(model.Round(cuts[0].score+step), 1)
	for i, c := range cuts {
		if f1 := (Confusion{c.hits, c.falseAlarms, all.hits - c.hits, all.falseAlarms - c.falseAlarms}).metrics().MacroF1; f1 > best {
			best, threshold = f1, justBelow(cuts, i)
		}
	}
	return threshold
}

// justBelow returns a threshold halfway from cuts[i] to the next, which gives
// new posts the widest margin.
func justBelow(cuts []cut, i int) float64 {
	if i+1 == len(cuts) {
		return cuts[i].score
	}
	return max(model.Round((cuts[i].score+cuts[i+1].score)/2), model.Round(cuts[i+1].score+step), 0)
}

// minFlagged is the fewest flagged posts from which a precision is believed.
const minFlagged = 10

// ThresholdForPrecision returns the threshold with the most recall among those
// that reach precision. A baseRate above 0 replaces the outcomes' own share of
// sarcasm.
func ThresholdForPrecision(outcomes []Outcome, precision, baseRate float64) (float64, error) {
	cuts := rank(outcomes).cuts()
	all := cuts[len(cuts)-1]
	if all.hits == 0 || all.falseAlarms == 0 {
		return 0, errors.New("a precision needs posts of both classes")
	}
	if baseRate == 0 {
		baseRate = ratio(all.hits, len(outcomes))
	}
	chosen, best := -1, 0.0
	for i, c := range cuts {
		if c.hits+c.falseAlarms < minFlagged || c.score == Unscored {
			continue
		}
		reached := precisionAt(baseRate, ratio(c.hits, all.hits), ratio(c.falseAlarms, all.falseAlarms))
		if best = max(best, reached); reached >= precision-1e-12 && (chosen < 0 || c.hits > cuts[chosen].hits) {
			chosen = i
		}
	}
	if chosen < 0 {
		return 0, fmt.Errorf("no threshold that flags %d posts or more reaches a precision of %g; the best is %.3f", minFlagged, precision, best)
	}
	return justBelow(cuts, chosen), nil
}
