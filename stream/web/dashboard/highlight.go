package dashboard

import (
	"cmp"
	"math"
	"slices"

	"github.com/deadpan/deadpan/detector"
)

const (
	maxShownRunes = 1000
	maxHighlights = 4
	// Evidence weaker than this share of the strongest is noise.
	faintShare = 0.3
)

// part is a stretch of text, which is evidence if it has a weight.
type part struct {
	Text   string      `json:"text"`
	Weight float64     `json:"weight,omitempty"`
	Usual  *usualRange `json:"usual,omitempty"`
}

type usualRange struct {
	Topic string  `json:"topic"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	Unit  string  `json:"unit"`
}

// highlight cuts text into parts around its evidence, which comes strongest first.
func highlight(text string, evidence []detector.Evidence) (parts []part) {
	runes := []rune(text)
	if len(runes) > maxShownRunes {
		runes = append(runes[:maxShownRunes], '…')
	}
	var chosen []detector.Evidence
	for _, e := range evidence {
		overlaps := slices.ContainsFunc(chosen, func(c detector.Evidence) bool { return e.Start < c.End && c.Start < e.End })
		faint := math.Abs(e.Weight) <= faintShare*math.Abs(evidence[0].Weight)
		if len(chosen) < maxHighlights && 0 <= e.Start && e.Start < e.End && e.End <= len(runes) && !overlaps && !faint {
			chosen = append(chosen, e)
		}
	}
	slices.SortFunc(chosen, func(a, b detector.Evidence) int { return cmp.Compare(a.Start, b.Start) })
	at := 0
	plainUntil := func(end int) {
		if at < end {
			parts = append(parts, part{Text: string(runes[at:end])})
		}
	}
	for _, e := range chosen {
		plainUntil(e.Start)
		parts, at = append(parts, part{string(runes[e.Start:e.End]), e.Weight, (*usualRange)(e.Usual)}), e.End
	}
	plainUntil(len(runes))
	return parts
}
