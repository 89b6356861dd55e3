package tally

import (
	"math"
	"time"
)

// Period is a stretch of time in Unix milliseconds, without its end.
type Period struct {
	From int64 `json:"from"`
	To   int64 `json:"to"`
}

func (p Period) holds(at int64) bool { return p.From <= at && at < p.To }

// Spans with a meaning of their own.
const (
	// FitSpan covers the posts but for strays, such as an old post in a live stream.
	FitSpan time.Duration = 0
	// AllSpan covers every post.
	AllSpan time.Duration = -1
)

const (
	second = int64(1000)
	minute = 60 * second
	hour   = 60 * minute
	day    = 24 * hour

	// Strays are the few oldest posts, if they would stretch the axis this many times.
	fitShare, strayFactor = 0.98, 4
	// A stream whose newest post is older than this is an archive, or has
	// stopped, and its charts end at that post instead of now.
	liveWithin = 15 * minute
)

var (
	fitSpans = [...]int64{15 * minute, hour, 6 * hour, day, 7 * day, 30 * day, 365 * day, math.MaxInt64}
	steps    = [...]int64{
		second, 2 * second, 5 * second, 10 * second, 15 * second, 30 * second,
		minute, 2 * minute, 5 * minute, 10 * minute, 15 * minute, 30 * minute,
		hour, 2 * hour, 3 * hour, 6 * hour, 12 * hour, day, 2 * day, 7 * day, 14 * day, 30 * day, 91 * day,
	}
)

// extent sums up every post, whatever the filter, so that filtering leaves the
// time axis in place.
type extent struct {
	Count
	oldest, newest int64
}

func (s snapshot) extent() extent {
	e := extent{oldest: math.MaxInt64, newest: math.MinInt64}
	for _, p := range s.posts {
		if !p.gone.Load() {
			e.oldest, e.newest = min(e.oldest, p.at), max(e.newest, p.at)
			e.add(p, s.sampling.weight(p))
		}
	}
	return e
}

func (s snapshot) period(e extent, span time.Duration, now time.Time) Period {
	end := now.UnixMilli() + 1
	if e.Posts == 0 {
		return Period{end - max(span.Milliseconds(), minute), end}
	}
	if end-e.newest > liveWithin || e.newest >= end {
		end = e.newest + 1
	}
	switch span {
	case AllSpan:
		return Period{min(e.oldest, end-minute), end}
	case FitSpan:
		return Period{min(s.fitStart(e), end-minute), end}
	}
	return Period{end - span.Milliseconds(), end}
}

// fitStart returns the time of the oldest post that is no stray.
func (s snapshot) fitStart(e extent) int64 {
	var posts, ages [len(fitSpans)]int64
	for _, p := range s.posts {
		if p.gone.Load() {
			continue
		}
		age, i := e.newest-p.at, 0
		for age > fitSpans[i] {
			i++
		}
		posts[i], ages[i] = posts[i]+s.sampling.weight(p), max(ages[i], age)
	}
	var covered, age int64
	for i := range posts {
		if float64(covered) < fitShare*float64(e.Posts) || ages[i] <= strayFactor*age {
			covered, age = covered+posts[i], max(age, ages[i])
		}
	}
	return e.newest - age
}

// Axis cuts a period into buckets that start at round times.
type Axis struct {
	Start   int64 `json:"start"`
	Step    int64 `json:"step"`
	Buckets int   `json:"buckets"`
}

func newAxis(period Period, maxBuckets int) Axis {
	least := (period.To-period.From)/int64(maxBuckets) + 1
	step := (least/(365*day) + 1) * 365 * day
	for _, round := range steps {
		if round >= least {
			step = round
			break
		}
	}
	start := period.From - (period.From%step+step)%step
	return Axis{start, step, int((period.To - start + step - 1) / step)}
}

func (a Axis) bucket(at int64) int { return int((at - a.Start) / a.Step) }
