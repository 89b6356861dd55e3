package demo

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"strconv"
	"time"
)

// History is how far back a feed begins, so that charts have something to show.
const History = 15 * time.Minute

// A spike of complaints about one firm fills the end of each cycle.
const (
	spikeCycle  = 4 * time.Minute
	spikeLength = 40 * time.Second
)

// Post is one payload in the shape of Twitter's v1.1 stream, with its key.
type Post struct{ Key, Value []byte }

// Feed makes up tweets.
type Feed struct {
	samples *samples
	random  *rand.Rand
	origin  time.Time
	lastID  int64
	recent  []*tweet
}

type tweet struct {
	ID        string `json:"id_str"`
	CreatedAt string `json:"created_at"`
	Text      string `json:"text"`
	User      user   `json:"user"`
	Retweeted *tweet `json:"retweeted_status,omitempty"`
}

type user struct {
	ID   string `json:"id_str"`
	Name string `json:"screen_name"`
}

// NewFeed returns a feed whose first post is made at origin.
func NewFeed(origin time.Time) *Feed {
	return &Feed{samples: loadSamples(), random: rand.New(rand.NewPCG(uint64(origin.UnixNano()), 0)), origin: origin}
}

// Run sends about rate posts a second until ctx ends or send fails. Posts that
// are due already, such as those since the origin, are sent together.
func (f *Feed) Run(ctx context.Context, rate float64, send func([]Post) error) error {
	const mostAtOnce = 1000
	for due := f.origin; ; {
		var posts []Post
		for len(posts) < mostAtOnce && !due.After(time.Now()) {
			posts = append(posts, f.Next(due))
			gap := f.random.ExpFloat64() / rate
			if f.spike(due) != nil {
				gap /= 2
			}
			due = due.Add(time.Duration(min(gap, time.Hour.Seconds()) * float64(time.Second)))
		}
		if err := send(posts); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Until(due)):
		}
	}
}

// spike returns the complaints of the spike at a time, or nil.
func (f *Feed) spike(at time.Time) []string {
	elapsed := at.Sub(f.origin)
	if elapsed%spikeCycle < spikeCycle-spikeLength {
		return nil
	}
	return f.samples.spikes[int(elapsed/spikeCycle)%len(f.samples.spikes)]
}

// Next makes a post dated at: mostly a new tweet, sometimes a retweet or a deletion.
func (f *Feed) Next(at time.Time) Post {
	const remembered, deletionShare, retweetShare = 12, 0.005, 0.12
	luck := f.random.Float64()
	if len(f.recent) == remembered && luck < deletionShare {
		id := f.recent[0].ID
		f.recent = f.recent[1:]
		return Post{[]byte(id), []byte(`{"delete":{"status":{"id_str":"` + id + `"}}}`)}
	}
	author := f.random.IntN(len(f.samples.authors))
	t := &tweet{ID: f.newID(at), CreatedAt: at.UTC().Format(time.RubyDate), User: user{strconv.Itoa(1001 + author), f.samples.authors[author]}}
	if len(f.recent) == remembered && luck < retweetShare {
		t.Retweeted = pick(f.random, f.recent)
		t.Text = "RT @" + t.Retweeted.User.Name + ": " + t.Retweeted.Text
	} else {
		t.Text = fill(f.random, pick(f.random, f.pool(at)))
		f.recent = append(f.recent[max(0, len(f.recent)+1-remembered):], t)
	}
	value, _ := json.Marshal(t) // strings always encode
	return Post{[]byte(t.ID), value}
}

func (f *Feed) pool(at time.Time) []string {
	if complaints := f.spike(at); complaints != nil && f.random.IntN(2) == 0 {
		return complaints
	}
	switch luck := f.random.Float64(); {
	case luck < 0.10:
		return f.samples.sarcastic
	case luck < 0.17:
		return f.samples.indian
	}
	return f.samples.sincere
}

// newID grows with time, so that a restarted feed reuses none.
func (f *Feed) newID(at time.Time) string {
	f.lastID = max(f.lastID+1, at.UnixNano())
	return strconv.FormatInt(f.lastID, 10)
}
