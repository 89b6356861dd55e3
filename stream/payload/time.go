package payload

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// Each continues "the date …".
var (
	errNoZone        = errors.New("names no time zone, so such dates are read as UTC; --timezone sets another")
	errUnknownZone   = errors.New("has an ambiguous or unknown time zone, so such dates are left out; name the zone with --timezone")
	errAmbiguousDate = errors.New("could be day or month first, so such dates are left out; give --time-format day-first or month-first")
	errBadDate       = errors.New("cannot be read, so such dates are left out; describe them with --time-format")
)

type timeReader struct {
	format TimeFormat
	zone   *time.Location
}

// read returns a time, a problem, or both. It takes a date apart by hand
// because time.Parse reads a zone name that it does not know, such as PDT, as UTC.
func (r timeReader) read(value string) (time.Time, error) {
	if isMissing(value) {
		return time.Time{}, nil
	}
	t, err := r.parse(value)
	if year := t.UTC().Year(); year < 1 || year > 9999 {
		return time.Time{}, errBadDate
	}
	return t, err
}

func (r timeReader) parse(value string) (time.Time, error) {
	if layout := r.format.layout(); layout != "" {
		if t, err := time.ParseInLocation(layout, value, time.UTC); err == nil {
			return r.placeParsed(t, layout)
		}
	}
	if isEpoch(value) {
		return epochTime(value), nil
	}
	if len(value) >= len("2006-01-02T15:04:05Z") && value[10] == 'T' {
		if t, err := time.ParseInLocation(time.RFC3339, value, time.UTC); err == nil {
			return t, nil
		}
	}
	if wall, ok := spreadsheetTime(value); ok {
		return r.place(wall, "")
	}
	before, clock, after, ok := cutClock(strings.Map(plainSpace, value))
	if !ok {
		return time.Time{}, errBadDate
	}
	zone, year := after, ""
	if before == "" { // "9:15 AM - 3 Mar 2019"
		before, zone = after, ""
	} else if i := len(trimDigits(after)); len(after)-i == 4 && (i == 0 || after[i-1] == ' ') { // "Mon Apr 06 22:19:45 PDT 2009"
		zone, year = strings.TrimSpace(after[:i]), after[i:]
	}
	day, err := r.readDay(before, year)
	if err != nil {
		return time.Time{}, err
	}
	return r.place(day.Add(clock), zone)
}

// Browsers and macOS write no-break spaces into dates.
func plainSpace(r rune) rune {
	if r == '\u00a0' || r == '\u202f' {
		return ' '
	}
	return r
}

// Seconds have 9 or 10 digits from 1973 to 2286, and each finer unit three more.
func isEpoch(value string) bool {
	whole, fraction, _ := strings.Cut(value, ".")
	return len(whole) >= 9 && len(whole) <= 19 && len(whole)%3 != 2 && isDigits(whole) && trimDigits(fraction) == ""
}

func epochTime(value string) time.Time {
	whole, fraction, _ := strings.Cut(value, ".")
	split := 9 + len(whole)%3
	seconds, _ := strconv.ParseInt(whole[:split], 10, 64)
	return time.Unix(seconds, int64(nanoseconds(whole[split:]+fraction)))
}

// spreadsheetTime reads a date cell that was saved as its number of days, from 2000 to 2099.
func spreadsheetTime(value string) (wall time.Time, ok bool) {
	if whole, _, _ := strings.Cut(value, "."); len(whole) != 5 {
		return time.Time{}, false
	}
	days, err := strconv.ParseFloat(value, 64)
	if err != nil || days < 36526 || days >= 73051 {
		return time.Time{}, false
	}
	dayZero := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	return dayZero.Add(time.Duration(days * float64(24*time.Hour))).Round(time.Second), true
}

func nanoseconds(fraction string) (n time.Duration) {
	for i := range 9 {
		if n *= 10; i < len(fraction) {
			n += time.Duration(fraction[i] - '0')
		}
	}
	return n
}

// cutClock takes the time of day, if any, out of a date.
func cutClock(value string) (before string, clock time.Duration, after string, ok bool) {
	colon := strings.IndexByte(value, ':')
	if colon < 0 {
		return value, 0, "", true
	}
	before = trimDigits(value[:colon])
	hour, rest := cutNumber(value[len(before):])
	minute, rest := cutNumber(rest[1:])
	second := 0
	if strings.HasPrefix(rest, ":") {
		if second, rest = cutNumber(rest[1:]); strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, ",") {
			end := strings.TrimLeft(rest[1:], "0123456789")
			clock, rest = nanoseconds(rest[1:len(rest)-len(end)]), end
		}
	}
	rest = strings.TrimSpace(rest)
	if half, more, _ := strings.Cut(rest, " "); hour >= 1 && hour <= 12 && (strings.EqualFold(half, "am") || strings.EqualFold(half, "pm")) {
		if hour, rest = hour%12, more; half[0]|0x20 == 'p' {
			hour += 12
		}
	}
	clock += time.Duration(hour*3600+minute*60+second) * time.Second
	return strings.TrimSuffix(before, "T"), clock, rest, uint(hour) < 24 && uint(minute) < 60 && uint(second) <= 60
}

// cutNumber reads up to nine leading digits, and gives -1 for none.
func cutNumber(s string) (n int, rest string) {
	i := 0
	for ; i < len(s) && i < 9 && s[i]-'0' <= 9; i++ {
		n = n*10 + int(s[i]-'0')
	}
	if i == 0 {
		return -1, s
	}
	return n, s[i:]
}
