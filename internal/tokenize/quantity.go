package tokenize

import "math"

var (
	hashSlash, hashPoint = Hash("/"), Hash(".")
	minusWords           = NewWordSet("minus negative")
	rangeWords           = NewWordSet("- to or")
	temperatureScales    = map[uint64]string{Hash("c"): "celsius", Hash("celsius"): "celsius", Hash("f"): "fahrenheit", Hash("fahrenheit"): "fahrenheit"}
	hashPer, hashCent    = Hash("per"), Hash("cent")
)

// readQuantities gives every Number token its Quantity. The words of a spelled
// number, or the parts of a fraction, become one Number token.
func (d *Doc) readQuantities() {
	// Tokens are compacted only afterwards, since reading looks backwards.
	absorbed := d.absorbed[:0]
	for i := 0; i < len(d.Tokens); i++ {
		if token := &d.Tokens[i]; token.Kind != Number && !mayBeNumberWord(token.Hash) {
			continue
		}
		quantity, next, ok := d.quantityAt(i)
		if !ok {
			if d.Tokens[i].Kind == Number {
				d.Tokens[i].Kind = Word
			}
			continue
		}
		d.shareUnitWithRangeStart(quantity)
		d.Quantities = append(d.Quantities, quantity)
		token := &d.Tokens[i]
		token.Kind, token.End, token.Case = Number, d.Tokens[next-1].End, Uncased
		if next > i+1 {
			d.form = d.AppendForm(d.form[:0], i)
			token.Hash = Hash(d.form)
		}
		for i+1 < next {
			i++
			absorbed = append(absorbed, i)
		}
	}
	if d.absorbed = absorbed; len(absorbed) > 0 {
		d.CopyWithout(d, func(i int) bool {
			drop := len(absorbed) > 0 && absorbed[0] == i
			if drop {
				absorbed = absorbed[1:]
			}
			return drop
		})
	}
}

// quantityAt reads the number in tokens first to next, and the unit around it.
func (d *Doc) quantityAt(first int) (q Quantity, next int, ok bool) {
	spelled := d.Tokens[first].Kind != Number
	if spelled {
		if q.Value, next = d.spelledNumber(first); next == first {
			return q, next, false
		}
	} else {
		q.Value, next = d.numeral(first)
	}
	q.Token, q.Start = int32(first), d.Tokens[first].Start
	if sign := d.currencySign(first); sign >= 0 && !spelled {
		q.Unit, q.Start = UnitMoney, d.Tokens[sign].Start
	} else if minusWords[d.HashAt(first-1)] {
		q.Value, q.Start = -math.Abs(q.Value), d.Tokens[first-1].Start
	}
	next = d.scale(&q, next)
	q.End = d.Tokens[next-1].End
	if q.Unit == "" {
		d.attachUnit(&q, first, next)
	}
	switch {
	case q.Unit != "":
		return q, next, true
	case spelled: // "three exams" counts, and "the one" does not
		return q, next, q.Value != 1 && q.Value != 0.5 && d.isPlural(next)
	}
	partOfName := d.Glued(first) && d.Glued(first-1) && d.HashAt(first-1) == hashHyphen && d.Tokens[first-2].Kind == Word
	return q, next, !partOfName // "covid-19"
}

// numeral reads a Number token, or the "1/2" of "1/2 hour".
func (d *Doc) numeral(i int) (value float64, next int) {
	value = numeralValue(d.Raw(i))
	if d.HashAt(i+1) == hashSlash && d.Glued(i+1) && d.Glued(i+2) && d.Tokens[i+2].Kind == Number {
		divisor := numeralValue(d.Raw(i + 2))
		if unit, _ := d.unitAt(i + 3); unit != "" && unit != "star" && value > 0 && value < divisor && divisor <= 4 {
			return value / divisor, i + 3
		}
	}
	return value, i + 1
}

// currencySign returns the index of the sign before token i, or -1.
func (d *Doc) currencySign(i int) int {
	if i--; d.HashAt(i) == hashPoint && d.Glued(i) && d.Tokens[i-1].Kind == Word {
		i-- // "Rs. 500"
	}
	closesLastNumber := d.Glued(i) && d.Tokens[i-1].Kind == Number && !d.Glued(i+1)
	if !currencySigns[d.HashAt(i)] || closesLastNumber {
		return -1
	}
	return i
}

// scale applies "k", "million" and "and a half" from token next on.
func (d *Doc) scale(q *Quantity, next int) int {
	if d.HashAt(next) == hashAnd && articles[d.HashAt(next+1)] && d.HashAt(next+2) == hashHalf {
		q.Value, next = q.Value+0.5, next+3
	}
	for range 2 { // "two hundred thousand"
		factor := scales[d.HashAt(next)]
		if factor == 0 && q.Unit == UnitMoney && d.Glued(next) {
			factor = moneyScales[d.HashAt(next)]
		}
		if factor == 0 {
			break
		}
		q.Value, next = math.Round(q.Value*factor*1e3)/1e3, next+1
		if factor == 100 { // "two hundred and fifty"
			rest := next
			if d.HashAt(rest) == hashAnd {
				rest++
			}
			if rest < len(d.Tokens) {
				if value, end := d.spelledNumber(rest); end > rest && value >= 1 && value < 100 {
					q.Value, next = q.Value+value, end
				}
			}
		}
	}
	return next
}

// unitAt reads the unit that starts at token i and ends before next.
func (d *Doc) unitAt(i int) (unit string, next int) {
	if meridiem := d.dottedMeridiem(i); meridiem != "" {
		return meridiem, i + 3
	}
	if d.HashAt(i) == hashPer && d.HashAt(i+1) == hashCent {
		return UnitPercent, i + 2
	}
	skipped := d.HashAt(i) == hashHyphen && d.Glued(i) || fillers[d.HashAt(i)]
	if skipped {
		i++
	}
	word, ok := unitWords[d.HashAt(i)]
	if !ok || d.Tokens[i].Kind == Hashtag || word.gluedOnly && (skipped || !d.Glued(i)) {
		return "", i
	}
	if scale, ok := temperatureScales[d.HashAt(i+1)]; ok && word.unit == UnitDegree {
		return scale, i + 2
	}
	return word.unit, i + 1
}

func (d *Doc) attachUnit(q *Quantity, first, next int) {
	numeral := d.Text[d.Tokens[first].Start:q.End]
	hours, couldBeClock := clockValue(numeral, q.Value)
	unit, end := d.unitAt(next)
	switch unit {
	case "":
		if couldBeClock && d.readsAsClock(numeral, hours, first, next) {
			q.Value, q.Unit = inHalfOfDay(hours, d.dayPart(next, hours)), UnitClock
		}
		return
	case unitAM, unitPM, unitOClock:
		if !couldBeClock {
			return
		}
		if unit == unitOClock {
			unit = d.dayPart(end, hours)
		}
		q.Value, q.Unit = inHalfOfDay(hours, unit), UnitClock
	case unitCent:
		q.Value, q.Unit = q.Value/100, UnitMoney
	case "metre":
		if q.Unit = unit; d.Glued(first) && unitWords[d.HashAt(first-1)].unit == "hour" {
			q.Unit = "minute" // "1h30m"
		}
	default:
		q.Unit = unit
	}
	q.End = d.Tokens[end-1].End
}

// shareUnitWithRangeStart gives the 2 of "2-3 hours" its unit.
func (d *Doc) shareUnitWithRangeStart(end Quantity) {
	if len(d.Quantities) == 0 || end.Unit == UnitClock || end.Unit == UnitOrdinal {
		return
	}
	start := &d.Quantities[len(d.Quantities)-1]
	if start.Unit == "" && start.Token == end.Token-2 && start.Value < end.Value && rangeWords[d.HashAt(int(end.Token)-1)] {
		start.Unit = end.Unit
	}
}
