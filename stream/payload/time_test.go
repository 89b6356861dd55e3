package payload

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var dateCases = []struct {
	value, format, zone string
	want                string
	problem             error
}{
	{value: "Mon Apr 06 22:19:45 PDT 2009", want: "2009-04-07T05:19:45Z"},
	{value: "Tue Mar 05 08:00:00 +0530 2019", want: "2019-03-05T02:30:00Z"},
	{value: "Tue, 05 Mar 2019 08:00:00 +0000", want: "2019-03-05T08:00:00Z"},
	{value: "Tue Mar 05 2019 09:00:00 GMT+0100 (CET)", want: "2019-03-05T08:00:00Z"},
	{value: "2019-03-05T08:00:00.25+0100", want: "2019-03-05T07:00:00.25Z"},
	{value: "2019-03-05 08:00:00 -0800", want: "2019-03-05T16:00:00Z"},
	{value: "2019-03-05 08:00:00+00", want: "2019-03-05T08:00:00Z"},
	{value: "2019-03-05 09:00:00 CET", want: "2019-03-05T08:00:00Z"},
	{value: "Mar 5, 2019 · 12:05 AM UTC", want: "2019-03-05T00:05:00Z"},
	{value: "5 March 2019 8:00\u202fam UTC", want: "2019-03-05T08:00:00Z"},
	{value: "1551772800", want: "2019-03-05T08:00:00Z"},
	{value: "1551772800.5", want: "2019-03-05T08:00:00.5Z"},
	{value: "1551772800123", want: "2019-03-05T08:00:00.123Z"},
	{value: "1551772800123456789", want: "2019-03-05T08:00:00.123456789Z"},
	{value: "NA"},

	{value: "2019-03-05 08:00", want: "2019-03-05T08:00:00Z", problem: errNoZone},
	{value: "9:15 PM - 5 Mar 2019", want: "2019-03-05T21:15:00Z", problem: errNoZone},
	{value: "05.03.2019", want: "2019-03-05T00:00:00Z", problem: errNoZone},
	{value: "2/24/15 11:35", want: "2015-02-24T11:35:00Z", problem: errNoZone},
	{value: "16-03-2020", want: "2020-03-16T00:00:00Z", problem: errNoZone},
	{value: "43529.333333", want: "2019-03-05T08:00:00Z", problem: errNoZone},
	{value: "2019-07-05 08:00", zone: "Europe/Berlin", want: "2019-07-05T06:00:00Z"},
	{value: "2019-03-05T08:00:00Z", zone: "Europe/Berlin", want: "2019-03-05T08:00:00Z"},

	{value: "2019-03-05 13:30:00 IST", problem: errUnknownZone},
	{value: "2019-03-05 13:30:00 IST", zone: "+05:30", want: "2019-03-05T08:00:00Z"},
	{value: "05/03/2019", problem: errAmbiguousDate},
	{value: "05/03/2019", format: "day-first", zone: "UTC", want: "2019-03-05T00:00:00Z"},
	{value: "05/03/2019", format: "month-first", zone: "UTC", want: "2019-05-03T00:00:00Z"},
	{value: "05/03/2019 08:00 PDT", format: "%d/%m/%Y %H:%M %Z", want: "2019-03-05T15:00:00Z"},
	{value: "05/03/2019 08:00", format: "DD/MM/YYYY HH:mm", zone: "-01:00", want: "2019-03-05T09:00:00Z"},
	{value: "05/03/2019", format: "01/02/2006", zone: "UTC", want: "2019-05-03T00:00:00Z"},
	{value: "2019-02-30", problem: errBadDate},
	{value: "2019-03-05 25:00", problem: errBadDate},
	{value: "yesterday", problem: errBadDate},
	{value: "12345.33", problem: errBadDate},
}

func TestDates(t *testing.T) {
	for _, c := range dateCases {
		var reader timeReader
		var err error
		reader.format, err = ParseTimeFormat(c.format)
		require.NoError(t, err)
		if c.zone != "" {
			reader.zone, err = ParseTimezone(c.zone)
			require.NoError(t, err)
		}
		got, problem := reader.read(c.value)
		if assert.Equal(t, c.problem, problem, c.value); c.want == "" {
			assert.Zero(t, got, c.value)
		} else {
			assert.Equal(t, c.want, got.UTC().Format(time.RFC3339Nano), c.value)
		}
	}
}

func TestBadTimeOptionsAreRefused(t *testing.T) {
	for _, format := range []string{"iso", "%H:%M", "%Y-%m-%d %Q"} {
		_, err := ParseTimeFormat(format)
		assert.Error(t, err, format)
	}
	_, err := ParseTimezone("Mars/Olympus")
	assert.Error(t, err)
}

func TestADateProblemIsToldOnceAndFlaggedAlways(t *testing.T) {
	posts := decode(t, Options{}, `[{"text":"a","date":"05/03/2019"},{"text":"b","date":"06/03/2019"}]`)
	require.ErrorContains(t, posts[0].Problem, `"05/03/2019" could be day or month first`)
	require.NoError(t, posts[1].Problem)
	assert.True(t, posts[0].BadDate && posts[1].BadDate)
	assert.NotContains(t, decode(t, Options{NoText: true}, `{"text":"a","date":"secret"}`)[0].Problem.Error(), "secret")
}
