package payload

import (
	"fmt"
	"strings"
	"time"
)

// dateParts are the numbers and the month's name in a date without its clock.
type dateParts struct {
	numbers   [3]int
	count     int
	month     int // where it is named
	yearFirst bool
	dotted    bool
}

func (p *dateParts) scan(s string) bool {
	for s != "" {
		switch c := s[0]; {
		case c-'0' <= 9:
			if p.count == len(p.numbers) {
				return false
			}
			n, rest := cutNumber(s)
			p.yearFirst = p.yearFirst || p.count == 0 && len(s)-len(rest) >= 4
			p.dotted = p.dotted || p.count == 0 && strings.HasPrefix(rest, ".")
			p.numbers[p.count], s = n, rest
			p.count++
		case c|0x20-'a' < 26:
			end := 1
			for end < len(s) && s[end]|0x20-'a' < 26 {
				end++
			}
			if month := monthNamed(s[:end]); month > 0 {
				p.month = month
			}
			s = s[end:]
		default:
			s = s[1:]
		}
	}
	return true
}

func monthNamed(word string) int {
	for month := time.January; month <= time.December && len(word) >= 3; month++ {
		if name := month.String(); name[0] == word[0]&^0x20 && len(word) <= len(name) && strings.EqualFold(name[:len(word)], word) {
			return int(month)
		}
	}
	return 0
}

// open reports whether the date is like 02/03/2020, where only its values or
// its neighbours can tell day from month. With dots the day always comes first.
func (p *dateParts) open() bool { return p.count == 3 && p.month == 0 && !p.yearFirst && !p.dotted }

func (p *dateParts) order() TimeFormat {
	switch first, second := p.numbers[0], p.numbers[1]; {
	case first > 12 && second <= 12:
		return DayFirst
	case second > 12 && first <= 12:
		return MonthFirst
	}
	return ""
}

// readDay returns midnight in UTC.
func (r timeReader) readDay(date, lateYear string) (time.Time, error) {
	var p dateParts
	if !p.scan(date) || !p.scan(lateYear) {
		return time.Time{}, errBadDate
	}
	n := p.numbers
	day, month, year := n[0], n[1], n[2]
	switch {
	case p.month > 0 && p.count == 2 && p.yearFirst:
		year, month, day = n[0], p.month, n[1]
	case p.month > 0 && p.count == 2:
		month, year = p.month, n[1]
	case p.month == 0 && p.count == 1 && n[0] >= 1900_00_00:
		year, month, day = n[0]/10000, n[0]/100%100, n[0]%100
	case p.month > 0 || p.count != 3:
		return time.Time{}, errBadDate
	case p.yearFirst:
		year, day = day, year
	case r.format == MonthFirst, r.format != DayFirst && p.open() && p.order() == MonthFirst:
		day, month = month, day
	case r.format != DayFirst && p.open() && p.order() == "" && day != month:
		return time.Time{}, errAmbiguousDate
	}
	if year < 100 && !p.yearFirst {
		year += 2000
	}
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if y, m, d := t.Date(); y != year || int(m) != month || d != day || year < 1000 {
		return time.Time{}, errBadDate
	}
	return t, nil
}

// DateOrder returns DayFirst or MonthFirst if value is a date such as
// 13/03/2020, which shows how its neighbours are written.
func DateOrder(value string) TimeFormat {
	var p dateParts
	if date, _, _, _ := cutClock(value); !p.scan(date) || !p.open() {
		return ""
	}
	return p.order()
}

// YearFirst respells a date such as 02/03/2020 so that it cannot be misread.
// It returns any other value as it is.
func YearFirst(value string, order TimeFormat) string {
	var p dateParts
	date, _, _, _ := cutClock(value)
	if !p.scan(date) || !p.open() {
		return value
	}
	day, err := timeReader{format: order}.readDay(date, "")
	if err != nil {
		return value
	}
	return strings.TrimSpace(fmt.Sprint(day.Format(time.DateOnly), " ", value[len(date):]))
}
