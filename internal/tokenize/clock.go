package tokenize

import (
	"math"
	"strings"
)

var (
	clockPrepositions = NewWordSet("at @ till til until")
	wakingWords       = NewWordSet("up wake waking woke woken awake alarm")
	morningWords      = NewWordSet("morning")
	eveningWords      = NewWordSet("afternoon evening night tonight")
	dayPartLeads      = NewWordSet("in the this at tomorrow every last")
)

// clockValue reads 5, 5:45, 5.45 or 545 as hours since midnight.
func clockValue(numeral string, value float64) (hours float64, ok bool) {
	whole, minutes := math.Floor(value), 0.0
	_, decimals, hasPoint := strings.Cut(numeral, ".")
	switch {
	case strings.Contains(numeral, ":"):
		return value, value <= 24
	case hasPoint && len(decimals) == 2:
		minutes = math.Round((value - whole) * 100)
	case value != whole, value < 0:
		return 0, false
	case isDigit(numeral[0]) && (len(numeral) == 3 || len(numeral) == 4):
		whole, minutes = math.Floor(value/100), math.Mod(value, 100)
	}
	return whole + minutes/60, whole <= 24 && minutes < 60
}

func inHalfOfDay(hours float64, unit string) float64 {
	switch {
	case unit == unitAM && hours >= 12 && hours < 13:
		return hours - 12
	case unit == unitPM && hours < 12:
		return hours + 12
	}
	return hours
}

// dottedMeridiem reads "a.m" or "p.m" at token i.
func (d *Doc) dottedMeridiem(i int) string {
	if i+2 >= len(d.Tokens) || !strings.EqualFold(d.Raw(i+2), "m") || d.Raw(i+1) != "." {
		return ""
	}
	switch d.Raw(i) {
	case "a", "A":
		return unitAM
	case "p", "P":
		return unitPM
	}
	return ""
}

// dayPart reads "in the morning" or "tonight" at token i as am or pm.
func (d *Doc) dayPart(i int, hours float64) string {
	for end := i + 2; i < end && dayPartLeads[d.HashAt(i)]; {
		i++
	}
	switch hash := d.HashAt(i); {
	case morningWords[hash], hash == hashNight && (hours < 5 || hours >= 12):
		return unitAM
	case eveningWords[hash]:
		return unitPM
	}
	return ""
}

var hashNight = Hash("night")

// readsAsClock decides for a number with no unit, in tokens first to next.
// "at 545" is a time, and "at 221 Baker Street" and "at 5 shops" are not.
func (d *Doc) readsAsClock(numeral string, hours float64, first, next int) bool {
	if strings.Contains(numeral, ":") {
		return true
	}
	if hours >= 13 || hours < 1 || d.isPlural(next) {
		return false
	}
	if d.dayPart(next, hours) == unitAM {
		return true
	}
	if !clockPrepositions[d.HashAt(first-1)] {
		return false
	}
	if len(numeral) <= 2 || !isDigit(numeral[0]) || wakingWords[d.HashAt(first-2)] || wakingWords[d.HashAt(first-3)] {
		return true
	}
	named := next < len(d.Tokens) && d.Tokens[next].Kind == Word && d.Tokens[next].Case == Capitalised && len(d.Raw(next)) > 1
	return int(math.Round(hours*60))%15 == 0 && !strings.HasSuffix(numeral, "000") && numeral != "100" && !named
}
