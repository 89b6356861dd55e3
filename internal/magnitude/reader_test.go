package magnitude

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/tokenize"
)

const source = `
$praise = love cant_wait
$complaint = awful
$negation = dont
$understated = only!
$aside_before = promised
$power = battery charge
a duration | 1 | minute | 20 | 180 | less | | {}
battery life | 3 | hour | 5 | 14 | more | $power | {}
charging | 4 | hour | 1 | 3 | less | $power & to_charge | {}
a room | 3 | celsius | 18 | 24 | within | room | {}
a mark | 1 | percent | 50 | 80 | more | | {}
a price | 3 | money | 2 | 6 | less | coffee | {}
faults | 3 | count | 2 | 14 | less | >bug | {}
`

func reader(t *testing.T) *Reader {
	table, err := Parse(source)
	require.NoError(t, err)
	return table.NewReader()
}

func TestTopicsAndVerdicts(t *testing.T) {
	r := reader(t)
	for _, c := range []struct {
		text, topic string
		good        bool
	}{
		{"a battery life of 2 hours", "battery life", false},
		{"the battery goes for 2 days", "battery life", true},
		{"the battery takes 9 hrs to charge", "charging", false},
		{"it took 45 secs", "a duration", true},
		{"my room is 21 degrees", "a room", true},
		{"my room is 70 degrees", "a room", true},
		{"my room is 35°C", "a room", false},
		{"I got 3 out of 10", "a mark", false},
		{"a coffee for 9 pounds", "a price", false},
		{"300 new bugs", "faults", false},
		{"they promised 10 minutes and took 6 hours", "a duration", false},
	} {
		readings := r.Read(tokenize.Parse(c.text))
		require.Len(t, readings, 1, c.text)
		assert.Equal(t, c.topic, readings[0].Topic.Name, c.text)
		assert.Equal(t, c.good, readings[0].Goodness > 0, c.text)
	}
	assert.Empty(t, r.Read(tokenize.Parse("a bug on line 300")), "a number that is not the point")
}

func TestUsualRangeIsInThePostsUnit(t *testing.T) {
	low, high := reader(t).Read(tokenize.Parse("my room is 90°F"))[0].Usual()
	assert.InDeltaSlice(t, []float64{64.4, 75.2}, []float64{low, high}, 1e-9)
}

func TestStance(t *testing.T) {
	r := reader(t)
	for text, want := range map[string]int{
		"loving it": praising, "can't wait": praising, "I don't love it": complaining, "awful": complaining,
		"love this awful day": praising, "it rains": neutral,
	} {
		r.Read(tokenize.Parse(text))
		stance, _ := r.stance()
		assert.Equal(t, want, stance, text)
	}
}

func TestOnlyClashesWithALargeValue(t *testing.T) {
	r := reader(t)
	assert.Negative(t, r.Features(tokenize.Parse("only 9 hours"))[sizeClaims])
	assert.Positive(t, r.Features(tokenize.Parse("only 2 minutes"))[sizeClaims])
}

func TestABadLineIsNamed(t *testing.T) {
	_, err := Parse("\na wait | 1 | minute | 30 | 5 | less | | {}")
	require.ErrorContains(t, err, "line 2")
}

func FuzzParse(f *testing.F) {
	f.Add(source, "only 3/10 and a battery of -2 hours at 5, love it")
	f.Fuzz(func(t *testing.T, source, text string) {
		if table, err := Parse(source); err == nil {
			for _, feature := range table.NewReader().Features(tokenize.Parse(text)) {
				require.InDelta(t, 0, feature, maxQuantities)
			}
		}
	})
}
