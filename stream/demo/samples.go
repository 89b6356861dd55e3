package demo

import (
	_ "embed"
	"math/rand/v2"
	"strconv"
	"strings"
)

//go:embed samples.txt
var samplesFile string

type samples struct {
	sincere, sarcastic, indian, authors []string
	spikes                              [][]string
}

func loadSamples() *samples {
	s := new(samples)
	named := map[string]*[]string{"sincere": &s.sincere, "sarcastic": &s.sarcastic, "indian": &s.indian, "authors": &s.authors}
	for _, section := range strings.Split(samplesFile, "\n[")[1:] {
		name, body, _ := strings.Cut(section, "]")
		lines := strings.FieldsFunc(body, func(r rune) bool { return r == '\n' || r == '\r' })
		if list := named[name]; list != nil {
			*list = lines
		} else {
			s.spikes = append(s.spikes, lines)
		}
	}
	return s
}

func pick[T any](random *rand.Rand, list []T) T { return list[random.IntN(len(list))] }

// fill replaces each {2-9} with a number, and each {a|b} with one of the words.
func fill(random *rand.Rand, template string) string {
	before, rest, found := strings.Cut(template, "{")
	if !found {
		return template
	}
	choice, after, _ := strings.Cut(rest, "}")
	if from, to, isRange := strings.Cut(choice, "-"); isRange {
		low, _ := strconv.Atoi(from)
		high, _ := strconv.Atoi(to)
		choice = strconv.Itoa(low + random.IntN(high-low+1))
	}
	return before + pick(random, strings.Split(choice, "|")) + fill(random, after)
}
