package payload

import (
	"fmt"
	"strings"
	"time"
)

// TimeFormat is DayFirst, MonthFirst or a layout of package time. Dates that do
// not fit a layout are still read where they cannot be misread.
type TimeFormat string

// The orders of a date such as 02/03/2020.
const (
	DayFirst   TimeFormat = "day-first"
	MonthFirst TimeFormat = "month-first"
)

func (f TimeFormat) layout() string {
	if f == DayFirst || f == MonthFirst {
		return ""
	}
	return string(f)
}

// ParseTimeFormat reads an order, or a pattern in the style of strftime
// (%d/%m/%Y), of spreadsheets (DD/MM/YYYY) or of Go (02/01/2006).
func ParseTimeFormat(pattern string) (TimeFormat, error) {
	if format := TimeFormat(pattern); format.layout() == "" {
		return format, nil
	}
	layout := pattern
	if strings.Contains(pattern, "%") {
		layout = strings.NewReplacer("%Y", "2006", "%y", "06", "%m", "1", "%d", "2", "%e", "_2", "%H", "15", "%I", "3", "%M", "04", "%S", "05",
			"%f", "999999999", "%p", "PM", "%b", "Jan", "%B", "January", "%a", "Mon", "%A", "Monday", "%z", "Z0700", "%Z", "MST",
			"%F", time.DateOnly, "%T", time.TimeOnly, "%j", "002").Replace(pattern)
	} else if strings.Contains(strings.ToUpper(pattern), "YY") {
		layout = strings.NewReplacer("YYYY", "2006", "YY", "06", ":MM", ":04", "MMM", "Jan", "MM", "1", "DD", "2", "HH", "15", "SS", "05").
			Replace(strings.ToUpper(pattern))
	}
	probe := time.Date(2019, time.November, 23, 0, 0, 0, 0, time.UTC)
	if t, err := time.Parse(layout, probe.Format(layout)); err != nil || !t.Equal(probe) || strings.Contains(layout, "%") {
		return "", fmt.Errorf("%q is not day-first, month-first or a pattern with year, month and day, such as %q", pattern, "%d/%m/%Y %H:%M")
	}
	return TimeFormat(layout), nil
}
