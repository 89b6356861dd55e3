package magnitude

import (
	"math"

	"github.com/deadpan/deadpan/internal/tokenize"
)

// Stances of a writer.
const (
	neutral = iota
	praising
	mildlyPraising
	complaining
	mildlyComplaining
	stances
)

// Features come in blocks of three, for each stance and for guessed and known
// topics: a topic was found; how good the value is; how far it is from middling.
// The last two cross the words' claim about size with the real size.
const (
	blockSize   = 3
	sizeClaims  = 2 * stances * blockSize
	NumFeatures = sizeClaims + 2
)

// Features are the inputs that a numeric detector weighs. Stored models depend
// on their meaning.
type Features [NumFeatures]float64

// Features returns all zeros for a post with no known quantity.
func (r *Reader) Features(doc *tokenize.Doc) (features Features) {
	readings := r.Read(doc)
	if len(readings) == 0 {
		return features
	}
	stance, mixed := r.stance()
	focus := r.focus(mixed) / math.Sqrt(float64(len(readings)))
	for i := range readings {
		reading, known := &readings[i], 0
		weight := float64(focus * reading.certainty)
		if reading.Topic.rank > 1 {
			known = 1
		}
		block := features[(2*stance+known)*blockSize:]
		block[0] += weight
		block[1] += float64(weight * reading.Goodness)
		block[2] += float64(weight * math.Abs(reading.Goodness))
		claim := &features[sizeClaims]
		if stance != neutral {
			claim = &features[sizeClaims+1]
		}
		*claim += float64(weight * reading.claim * reading.Size)
	}
	return features
}

// focus is the chance that the stance is about the quantity at all. It falls
// in a post with many words, or with both praise and complaint.
func (r *Reader) focus(mixedStance bool) float64 {
	const oneThought = 18 // words
	words := 0
	for i := range r.doc.Tokens {
		if r.doc.Tokens[i].Kind == tokenize.Word {
			words++
		}
	}
	focus := oneThought / float64(max(words, oneThought))
	if mixedStance {
		return 0.5 * focus * focus
	}
	return focus * focus
}

// stance sums the stance words. The first strong one breaks a tie, since
// sarcasm opens with its pose and then tells the facts.
func (r *Reader) stance() (stance int, mixed bool) {
	total, opening := 0, 0
	for i, roles := range r.roles {
		var value int
		switch {
		case roles&praise != 0:
			value = 3
		case roles&complaint != 0:
			value = -3
		case roles&mildPraise != 0:
			value = 1
		case roles&mildComplaint != 0:
			value = -1
		default:
			continue
		}
		if r.negated(i) {
			value = -value
		}
		if total += value; opening == 0 && value*value > 1 {
			opening = value
		}
		mixed = mixed || opening*value == -9
	}
	switch total += opening; {
	case total >= 3:
		return praising, mixed
	case total > 0:
		return mildlyPraising, mixed
	case total <= -3:
		return complaining, mixed
	case total < 0:
		return mildlyComplaining, mixed
	}
	return neutral, mixed
}

// negated looks two tokens back, but not past punctuation.
func (r *Reader) negated(i int) bool {
	for back := i - 1; back >= max(0, i-2) && r.doc.Tokens[back].Kind == tokenize.Word; back-- {
		if r.roles[back]&negation != 0 {
			return true
		}
	}
	return false
}

// sizeClaim is -1 for "only 6 hours" or "a short wait", and 1 for "a whole 6 hours".
func (r *Reader) sizeClaim(of dimension, first int) float64 {
	below, above := small, large
	roles := r.rolesIn(first-reach/2, first+reach/2)
	if before := r.rolesIn(first-adjacent, first); of == temperature {
		below, above = cold, hot
	} else if before&(understated|overstated) != 0 {
		roles, below, above = before, understated, overstated
	}
	switch roles & (below | above) {
	case below:
		return -1
	case above:
		return 1
	}
	return 0
}
