package tally

import "cmp"

const topPostCount = 5

// Moment says what happened in a period.
type Moment struct {
	Period
	Count
	Terms
	Retweets int64     `json:"retweets"` // among the sarcastic posts
	Authors  []Ranked  `json:"authors"`
	Top      []TopPost `json:"-"`
}

// TopPost is a text, with how often it was posted or retweeted.
type TopPost struct {
	*Post
	Copies int64
}

func (s snapshot) moment(q *Query) *Moment {
	m := &Moment{Period: *q.Moment}
	terms, authors, texts := newTermCounter(), ranking{}, map[string]TopPost{}
	for _, p := range s.posts {
		if !m.holds(p.at) || p.gone.Load() || !q.Filter.matches(p) {
			continue
		}
		weight := s.sampling.weight(p)
		m.add(p, weight)
		terms.add(p, weight)
		if p.Author() != "" {
			authors.add(p.Author(), p, weight)
		}
		if !p.sarcastic() {
			continue
		}
		if p.Kind().Retweet {
			m.Retweets += weight
		}
		text := cmp.Or(p.Text(), p.ID())
		top := texts[text]
		if top.Post == nil || top.Kind().Retweet && !p.Kind().Retweet {
			top.Post = p
		}
		top.Copies += weight
		texts[text] = top
	}
	top := leaders[TopPost]{limit: topPostCount, compare: func(a, b TopPost) int {
		return cmp.Or(cmp.Compare(b.Copies, a.Copies), cmp.Compare(b.score, a.score), cmp.Compare(a.sequence, b.sequence))
	}}
	for _, text := range texts {
		top.offer(text)
	}
	m.Terms, m.Authors, m.Top = terms.top(q.LabelTags), authors.top(), top.items
	return m
}
