package tally

import (
	"cmp"
	"math"
	"slices"

	"github.com/deadpan/deadpan/detector"
)

// Series is a count with its course over an Axis.
type Series struct {
	Name string `json:"name"`
	Count
	Buckets []Count `json:"buckets"`
}

func newSeries(name string, axis Axis) *Series {
	return &Series{Name: name, Buckets: make([]Count, axis.Buckets)}
}

func (s *Series) addAt(bucket int, p *Post, weight int64) {
	s.add(p, weight)
	s.Buckets[bucket].add(p, weight)
}

const maxSeries = 8

// seriesNamed finds or adds a series. Names past maxSeries share one.
func seriesNamed(list *[]*Series, name string, axis Axis) *Series {
	if i := slices.IndexFunc(*list, func(s *Series) bool { return s.Name == name }); i >= 0 {
		return (*list)[i]
	}
	if len(*list) >= maxSeries && name != "other" {
		return seriesNamed(list, "other", axis)
	}
	*list = append(*list, newSeries(name, axis))
	return (*list)[len(*list)-1]
}

func sortSeries(list []*Series) {
	slices.SortFunc(list, func(a, b *Series) int { return cmp.Compare(a.Name, b.Name) })
}

// languageName puts every post that no model read under one name.
func languageName(kind Kind) string {
	if kind.Model == "" {
		return string(detector.Unscored)
	}
	return cmp.Or(kind.Lang, "other")
}

// Spike is a run of buckets with far more sarcasm than chance would give.
type Spike struct {
	Period
	Count
}

// In standard deviations of a binomial count.
const (
	spikePeak  = 4.5
	spikeFlank = 2
	spikeLeast = 5 // sarcastic posts really seen at the peak
)

// findSpike returns the strongest spike above the share usual, or nil.
func findSpike(all *Series, axis Axis, usual float64, s sampling) *Spike {
	usual = min(max(usual, 0.01), 0.99)
	surprise, peak := make([]float64, len(all.Buckets)), -1
	for i, count := range all.Buckets {
		weight := float64(int64(1) << s.level(axis.Start+int64(i)*axis.Step))
		surprise[i] = (count.share() - usual) * math.Sqrt(float64(count.Labelled)/weight/(usual*(1-usual)))
		// On a busy stream even a slight rise is beyond chance, and still no spike.
		strong := surprise[i] >= spikePeak && count.share() >= 1.5*usual && float64(count.Sarcastic)/weight >= spikeLeast
		if strong && (peak < 0 || surprise[i] > surprise[peak]) {
			peak = i
		}
	}
	if peak < 0 {
		return nil
	}
	flank := func(i int) bool {
		return i >= 0 && i < len(surprise) && surprise[i] >= max(spikeFlank, surprise[peak]/3)
	}
	first, last := peak, peak
	for flank(first - 1) {
		first--
	}
	for flank(last + 1) {
		last++
	}
	spike := &Spike{Period: Period{axis.Start + int64(first)*axis.Step, axis.Start + int64(last+1)*axis.Step}}
	for _, count := range all.Buckets[first : last+1] {
		spike.Count = Count{spike.Posts + count.Posts, spike.Labelled + count.Labelled, spike.Sarcastic + count.Sarcastic}
	}
	return spike
}
