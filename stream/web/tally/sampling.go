package tally

import (
	"cmp"
	"math/bits"
	"slices"
)

// sampling lists the times up to which posts are halved: a post at or before
// the first n of them is kept with probability 1/2^n, and counts 2^n times.
// The choice depends only on a post's id and time, so a repeated result meets
// the same fate as the first and inflates nothing. The times never rise along
// the list, and a list is never changed in place.
type sampling []int64

// Shares of the budget after thinning. The rest is room to grow.
const (
	exactShare = 0.40 // the newest posts, which are kept whole
	keptShare  = 0.75
)

const maxLevel = 40

func (s sampling) level(at int64) int {
	level := 0
	for level < len(s) && at <= s[level] {
		level++
	}
	return level
}

func (s sampling) weight(p *Post) int64 { return 1 << s.level(p.at) }

func (s sampling) keeps(p *Post) bool { return bits.TrailingZeros64(p.key) >= s.level(p.at) }

// fit returns the lightest sampling, no lighter than s, under which posts leave
// room in budget.
func (s sampling) fit(posts []*Post, budget int) sampling {
	type entry struct {
		at           int64
		size, zeroes int32
	}
	entries, total := make([]entry, len(posts)), 0
	for i, p := range posts {
		entries[i] = entry{p.at, int32(p.size()), int32(min(bits.TrailingZeros64(p.key), maxLevel))}
		total += p.size()
	}
	if len(entries) == 0 {
		return nil
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.at, b.at) })
	s = slices.Clone(s[:s.level(entries[0].at)]) // forget the levels whose posts have expired
	excess := total - int(keptShare*float64(budget))
	if excess <= 0 {
		return s
	}

	var freedByLevel [maxLevel + 1]int
	var boundary int64
	for _, e := range entries {
		if total <= int(exactShare*float64(budget)) && e.at != boundary {
			break
		}
		boundary, total = e.at, total-int(e.size)
		freedByLevel[e.zeroes] += int(e.size)
	}
	for level := 0; excess > 0 && level < maxLevel; level++ {
		if level == len(s) {
			s = append(s, boundary)
		}
		s[level] = max(s[level], boundary)
		excess -= freedByLevel[level]
	}
	return s
}
