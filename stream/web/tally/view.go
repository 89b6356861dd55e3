package tally

import (
	"cmp"
	"slices"
	"time"
	"unique"
)

const feedLength = 40

// Query is everything that the page asks at once.
type Query struct {
	Filter *Filter
	// Period fixes the time axis. Without it, the axis is Span long and ends
	// now or, for an archive, at the newest post.
	Period *Period
	Span   time.Duration
	Now    time.Time
	// Buckets is about the most that the axis may have.
	Buckets int
	// Moment, if set, is explained.
	Moment *Period
	// WholeFeed lists posts of every label, not only the sarcastic.
	WholeFeed bool
	// PausedAt, a View's Sequence, keeps later posts out of the feed.
	PausedAt *int64
	// UsualRate gives the share of ordinary posts that a kind's model flags, or 0 if unknown.
	UsualRate func(Kind) float64
	// LabelTags are left out of the hashtags.
	LabelTags []string
}

// View answers a Query. Every count is of the posts that pass the filter.
type View struct {
	Period
	Axis      Axis      `json:"axis"`
	All       *Series   `json:"all"`
	Routes    []*Series `json:"routes"`
	Languages []*Series `json:"languages"`
	Terms
	Baseline Baseline `json:"baseline"`
	Spike    *Spike   `json:"spike"`
	Moment   *Moment  `json:"moment"`
	Feed     []*Post  `json:"-"`       // newest first
	Waiting  int64    `json:"waiting"` // posts that the pause keeps out
	Outside  int64    `json:"outside"` // posts that pass the filter, but lie off the axis
	// SampledUntil is the time up to which counts are estimates, if any are.
	SampledUntil *int64 `json:"sampledUntil"`

	// Of the whole topic, whatever the filter.
	Held       int64  `json:"held"`
	Newest     *int64 `json:"newest"`
	Sequence   int64  `json:"sequence"`
	Unreadable int64  `json:"unreadable"`
}

// Baseline is the share of sarcasm against which the charts are read.
type Baseline struct {
	Share float64 `json:"share"`
	// Usual says that Share is what the models flag in ordinary posts. Where
	// that is unknown, it is the average of the whole topic.
	Usual bool `json:"usual"`
}

// kindState is what a view looks up once for each Kind.
type kindState struct {
	route, language *Series
	posts           int64
}

// View answers a query, in time linear in the posts held.
func (s *Store) View(q *Query) *View {
	snap := s.snapshot()
	whole := snap.extent()
	v := &View{Held: whole.Posts, Sequence: snap.sequence, Unreadable: snap.unreadable}
	if whole.Posts > 0 {
		v.Newest = &whole.newest
	}
	if q.Period != nil {
		v.Period = *q.Period
	} else {
		v.Period = snap.period(whole, q.Span, q.Now)
	}
	v.Axis = newAxis(v.Period, q.Buckets)
	v.From = v.Axis.Start // so that the first bucket is whole
	if len(snap.sampling) > 0 && snap.sampling[0] >= v.From {
		v.SampledUntil = &snap.sampling[0]
	}

	kinds := v.count(snap, q)
	v.Baseline = baseline(kinds, q.UsualRate, whole.Count)
	// Where sarcasm is common throughout, a spike must stand out from that.
	v.Spike = findSpike(v.All, v.Axis, max(v.Baseline.Share, min(v.All.share(), whole.share())), snap.sampling)
	if q.Moment != nil {
		v.Moment = snap.moment(q)
	}
	return v
}

func (v *View) count(snap snapshot, q *Query) map[unique.Handle[Kind]]*kindState {
	v.All = newSeries("all", v.Axis)
	kinds, terms := map[unique.Handle[Kind]]*kindState{}, newTermCounter()
	feed := leaders[*Post]{limit: feedLength, compare: func(a, b *Post) int {
		return cmp.Or(cmp.Compare(b.at, a.at), cmp.Compare(b.sequence, a.sequence))
	}}
	for _, p := range slices.Backward(snap.posts) { // newest first, so that the feed fills at once
		if p.gone.Load() || !q.Filter.matches(p) {
			continue
		}
		weight := snap.sampling.weight(p)
		if !v.holds(p.at) {
			v.Outside += weight
			continue
		}
		state := kinds[p.kind]
		if state == nil {
			state = &kindState{
				route:    seriesNamed(&v.Routes, string(p.Kind().Route), v.Axis),
				language: seriesNamed(&v.Languages, languageName(p.Kind()), v.Axis),
			}
			kinds[p.kind] = state
		}
		state.posts += weight
		bucket := v.Axis.bucket(p.at)
		v.All.addAt(bucket, p, weight)
		state.route.addAt(bucket, p, weight)
		state.language.addAt(bucket, p, weight)
		terms.add(p, weight)
		switch {
		case !q.WholeFeed && !p.sarcastic():
		case q.PausedAt != nil && p.sequence > *q.PausedAt:
			v.Waiting += weight
		default:
			feed.offer(p)
		}
	}
	sortSeries(v.Routes)
	sortSeries(v.Languages)
	v.Terms, v.Feed = terms.top(q.LabelTags), feed.items
	return kinds
}

// baseline weighs each model's usual rate by its posts, provided that most have one.
func baseline(kinds map[unique.Handle[Kind]]*kindState, usualRate func(Kind) float64, whole Count) Baseline {
	var scored, known, flagged float64
	for kind, state := range kinds {
		if kind.Value().Model == "" {
			continue
		}
		scored += float64(state.posts)
		if rate := usualRate(kind.Value()); rate > 0 {
			known += float64(state.posts)
			flagged += rate * float64(state.posts)
		}
	}
	if known > scored/2 {
		return Baseline{flagged / known, true}
	}
	return Baseline{whole.share(), false}
}
