package fastnet

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/deadpan/deadpan/internal/magnitude"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// frame wraps a clause, written %s, in a stance. All frames are model-written.
type frame struct {
	texts []string
	// The chance of sarcasm when the clause's value is bad, and when it is good.
	ifBad, ifGood float32
	weight        float32
}

func frames() []frame {
	split := func(texts string) []string { return strings.Split(texts, "|") }
	return []frame{
		{ifBad: 0.97, ifGood: 0.03, weight: 1, texts: split("I love that %s|Love it when %s|Great, %s|%s, great|Awesome, %s|%s. Amazing|Fantastic news: %s|" +
			"Wonderful, %s|%s, just perfect|Brilliant, %s|So glad %s|So happy that %s|Thrilled that %s|Thanks a lot, %s|Thank you so much, %s|Yay, %s|" +
			"%s, what a treat|%s, how lovely|Lucky me, %s|%s, best day ever|Really impressed, %s|%s. Excellent work|Well done everyone, %s|" +
			"%s, living the dream|Nothing beats it: %s|%s, couldn't be happier|How nice, %s|%s, so much fun|Superb, %s|%s, truly outstanding|" +
			"Feeling blessed, %s|%s, so proud|Gotta love how %s|%s, top notch|What a joy, %s|It's great that %s|%s and it is awesome|Delighted to say %s")},
		{ifBad: 0.85, ifGood: 0.04, weight: 0.5, texts: split("Cool, %s|%s, sweet|Wow, %s|%s, that's fair|%s, very classy|%s, real quality|%s, how handy|%s 😊|%s :)|%s 👍")},
		{ifBad: 0.04, ifGood: 0.92, weight: 0.7, texts: split("Ugh, %s|Terrible, %s|%s, how awful|%s. What a nightmare|I hate that %s|%s, absolutely outrageous|" +
			"How dare they, %s|%s, how will I survive|Poor me, %s|%s, what a disaster|%s, the horror|Furious that %s|%s, so disappointing|" +
			"%s, worst day ever|Unacceptable: %s|%s, life is so hard|Such a tragedy, %s|%s, pathetic|Oh no, %s|%s and it is horrible")},
		{ifBad: 0.04, ifGood: 0.7, weight: 0.25, texts: split("%s, rough|Yikes, %s|%s, so stressful|Sadly %s|%s, that's tough|%s :(|%s 😭")},
		{ifBad: 0.25, ifGood: 0.04, weight: 0.4, texts: split("%s|So %s|Today %s|Apparently %s|%s again|Update: %s|Well, %s")},
	}
}

// appendPairs adds about count generated posts, in pairs that differ only in
// their number. Words then cannot tell the two apart, and magnitude must.
func appendPairs(lessons []lesson, table *magnitude.Table, count int, random *rand.Rand) []lesson {
	if len(table.Topics) == 0 {
		return lessons
	}
	all := frames()
	for range count / 2 {
		topic := &table.Topics[random.IntN(len(table.Topics))]
		f := all[max(0, random.IntN(len(all)+2)-2)] // praise thrice as often
		text := fmt.Sprintf(pick(f.texts, random), pick(topic.Clauses, random)) + pick([]string{"", "", ".", "!"}, random)
		for _, good := range []bool{false, true} {
			l := lesson{target: f.ifBad, weight: f.weight}
			if good {
				l.target = f.ifGood
			}
			l.doc = tokenize.Parse(strings.Replace(text, "{}", spell(drawValue(topic, good, random), topic.Unit), 1))
			lessons = append(lessons, l)
		}
	}
	return lessons
}

func pick(texts []string, random *rand.Rand) string { return texts[random.IntN(len(texts))] }

// drawValue draws a clearly good or clearly bad value, in the topic's unit.
func drawValue(topic *magnitude.Topic, good bool, random *rand.Rand) float64 {
	span, beyond := topic.High-topic.Low, random.Float64()
	if topic.Better == magnitude.Within {
		distance := (0.3 + beyond) * max(span, 5)
		if topic.Unit == tokenize.UnitClock {
			distance = 1.5 + 3*beyond
		}
		switch {
		case good:
			return topic.Low + beyond*span
		case random.IntN(2) == 0 || topic.Unit == tokenize.UnitClock && topic.High < 17:
			return topic.Low - distance
		}
		return topic.High + distance
	}
	if good == (topic.Better == magnitude.Less) {
		return topic.Low / math.Pow(4, beyond)
	}
	ceiling := map[string]float64{tokenize.UnitPercent: 100, "star": 5}[topic.Unit]
	if value := topic.High * math.Pow(4, beyond); ceiling == 0 || value < ceiling {
		return value
	}
	return ceiling
}

// spell writes a value as people do.
func spell(value float64, unit string) string {
	number := fmt.Sprintf("%.0f", value)
	if math.Abs(value) < 2 {
		number = strings.TrimSuffix(fmt.Sprintf("%.1f", value), ".0")
	}
	switch unit {
	case "count":
		return number
	case tokenize.UnitMoney:
		return "$" + number
	case tokenize.UnitPercent:
		return number + "%"
	case tokenize.UnitOrdinal:
		return fmt.Sprintf("%.0fth", math.Ceil(value))
	case tokenize.UnitClock:
		minutes := int(math.Round(value*2)) * 30 % (24 * 60)
		return fmt.Sprintf("%d:%02d %s", (minutes/60+11)%12+1, minutes%60, [...]string{"am", "pm"}[minutes/720])
	case "celsius":
		return number + " degrees C"
	case "km/h":
		return number + " kph"
	case "inch":
		return number + " inches"
	case "millilitre":
		return number + " ml"
	case "mpg", "mbps", "fps", "mah":
		return number + unit
	}
	return number + " " + unit + "s"
}
