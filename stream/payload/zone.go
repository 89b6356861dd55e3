package payload

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // the image has no zone files
)

// ParseTimezone reads a name such as Europe/Berlin or an offset such as +05:30.
func ParseTimezone(name string) (*time.Location, error) {
	if offset, ok := zoneOffset(name); ok {
		return time.FixedZone(name, int(offset.Seconds())), nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, fmt.Errorf("%q is neither a zone such as Asia/Kolkata nor an offset such as +05:30", name)
	}
	return zone, nil
}

// place moves a time that was read as UTC into the zone that its date names.
func (r timeReader) place(wall time.Time, zone string) (time.Time, error) {
	if offset, ok := zoneOffset(zone); ok {
		return wall.Add(-offset), nil
	}
	switch {
	case r.zone != nil:
		return time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), wall.Nanosecond(), r.zone), nil
	case zone == "":
		return wall, errNoZone
	}
	return time.Time{}, errUnknownZone
}

// placeParsed is place for a time that a layout has read.
func (r timeReader) placeParsed(t time.Time, layout string) (time.Time, error) {
	if strings.Contains(layout, "Z07") || strings.Contains(layout, "-07") {
		return t, nil
	}
	zone := ""
	if strings.Contains(layout, "MST") {
		zone, _ = t.Zone()
	}
	return r.place(t.UTC(), zone)
}

// zoneOffset reads "-0800", "GMT+1", "+01:00 (CET)" or a name with one meaning.
func zoneOffset(zone string) (time.Duration, bool) {
	if hours, ok := namedZone(zone); ok {
		return time.Duration(hours * float64(time.Hour)), true
	}
	zone, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimPrefix(zone, "GMT"), "UTC"), " ")
	if zone == "" || zone[0] != '+' && zone[0] != '-' {
		return 0, false
	}
	hours, rest := cutNumber(zone[1:])
	minutes := 0
	if strings.HasPrefix(rest, ":") {
		minutes, rest = cutNumber(rest[1:])
	} else if len(zone) > len("+00") {
		hours, minutes = hours/100, hours%100
	}
	offset := time.Duration(hours*60+minutes) * time.Minute
	if zone[0] == '-' {
		offset = -offset
	}
	return offset, rest == "" && uint(hours) <= 14 && uint(minutes) < 60
}

// namedZone leaves out the names with several common meanings: CST, IST, AST and GST.
func namedZone(name string) (hours float64, ok bool) {
	switch name {
	case "Z", "z", "UTC", "UT", "GMT", "WET", "Coordinated Universal Time":
		return 0, true
	case "CET", "WEST", "BST", "WAT":
		return 1, true
	case "CEST", "EET", "SAST", "CAT":
		return 2, true
	case "EEST", "MSK", "EAT":
		return 3, true
	case "PKT":
		return 5, true
	case "India Standard Time":
		return 5.5, true
	case "WIB", "ICT", "SE Asia Standard Time":
		return 7, true
	case "SGT", "HKT", "AWST", "China Standard Time":
		return 8, true
	case "JST", "KST":
		return 9, true
	case "ACST":
		return 9.5, true
	case "AEST":
		return 10, true
	case "AEDT":
		return 11, true
	case "NZST":
		return 12, true
	case "NZDT":
		return 13, true
	case "BRT", "ART":
		return -3, true
	case "EDT", "Eastern Daylight Time":
		return -4, true
	case "EST", "CDT", "Eastern Standard Time", "Central Daylight Time":
		return -5, true
	case "MDT", "Central Standard Time", "Mountain Daylight Time":
		return -6, true
	case "MST", "PDT", "Mountain Standard Time", "Pacific Daylight Time":
		return -7, true
	case "PST", "AKDT", "Pacific Standard Time":
		return -8, true
	case "AKST":
		return -9, true
	case "HST":
		return -10, true
	}
	return 0, false
}
