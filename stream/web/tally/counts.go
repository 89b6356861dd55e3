package tally

import (
	"cmp"
	"slices"
	"strings"

	"github.com/deadpan/deadpan/detector"
)

// Count totals posts. The share of sarcasm is Sarcastic / Labelled.
type Count struct {
	Posts     int64 `json:"posts"`
	Labelled  int64 `json:"labelled"` // all but the unscored
	Sarcastic int64 `json:"sarcastic"`
}

func (c *Count) add(p *Post, weight int64) {
	c.Posts += weight
	switch p.kind.Value().Label {
	case detector.Sarcastic:
		c.Sarcastic += weight
		c.Labelled += weight
	case detector.NotSarcastic:
		c.Labelled += weight
	}
}

func (c Count) share() float64 { return float64(c.Sarcastic) / float64(max(c.Labelled, 1)) }

// Ranked is the count of one hashtag, mention, unit or author.
type Ranked struct {
	Name string `json:"name"`
	Count
}

const rankingLength = 8

// ranking counts by name.
type ranking map[string]*Count

func (r ranking) add(name string, p *Post, weight int64) {
	count := r[name]
	if count == nil {
		count = new(Count)
		r[name] = count
	}
	count.add(p, weight)
}

// top returns the names that draw the most sarcasm.
func (r ranking) top() []Ranked {
	top := leaders[Ranked]{limit: rankingLength, compare: func(a, b Ranked) int {
		return cmp.Or(cmp.Compare(b.Sarcastic, a.Sarcastic), cmp.Compare(a.Posts, b.Posts), strings.Compare(a.Name, b.Name))
	}}
	for name, count := range r {
		if count.Sarcastic > 0 {
			top.offer(Ranked{name, *count})
		}
	}
	return top.items
}

// leaders keeps the first few of what it is offered, in order.
type leaders[T any] struct {
	items   []T
	limit   int
	compare func(a, b T) int
}

func (l *leaders[T]) offer(item T) {
	if len(l.items) == l.limit {
		if l.compare(item, l.items[l.limit-1]) >= 0 {
			return
		}
		l.items = l.items[:l.limit-1]
	}
	at, _ := slices.BinarySearchFunc(l.items, item, l.compare)
	l.items = slices.Insert(l.items, at, item)
}

// Terms are the hashtags, mentions and units that draw the most sarcasm.
type Terms struct {
	Hashtags []Ranked `json:"hashtags"`
	Mentions []Ranked `json:"mentions"`
	Units    []Ranked `json:"units"`
}

type termCounter struct{ hashtags, mentions, units ranking }

func newTermCounter() termCounter { return termCounter{ranking{}, ranking{}, ranking{}} }

func (t termCounter) add(p *Post, weight int64) {
	for terms := p.field(termsField)[1:]; terms != ""; {
		var term string
		term, terms, _ = strings.Cut(terms, " ")
		switch term[0] {
		case hashtagSign:
			t.hashtags.add(term[1:], p, weight)
		case mentionSign:
			t.mentions.add(term[1:], p, weight)
		case unitSign:
			t.units.add(term[1:], p, weight)
		}
	}
}

// top leaves out labelTags: that #sarcasm draws sarcasm is no news.
func (t termCounter) top(labelTags []string) Terms {
	for _, tag := range labelTags {
		delete(t.hashtags, tag)
	}
	return Terms{t.hashtags.top(), t.mentions.top(), t.units.top()}
}
