package tally

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFilter(t *testing.T) {
	s := NewStore(1<<20, 0)
	add(t, s, "a", 3, fields{"text": "Train DELAYED, it’s fine", "hashtags": []string{"rail"}, "author": "Ana B"})
	add(t, s, "b", 2, fields{
		"text": "rain on hold at 4:30", "mentions": []string{"air"}, "numbers": []fields{{"unit": "clock"}, {"unit": nil}},
		"route": "numeric", "flags": []string{"retweet"}, "author_id": "77",
	})
	add(t, s, "c", 1, fields{"text": "ÉTÉ படம்சூப்பர்", "hashtags": []string{"railway"}, "lang": "ta"})
	for search, want := range map[string]string{
		"": "a b c", "# from: -": "a b c", "rain": "b", "delay FINE": "a", "it's": "a", "été": "c", "சூப்பர்": "c", "4:30": "b",
		`"on hold"`: "b", `“hold on”`: "", "#Rail": "a", "-#rail": "b c", "@air": "b", "@ai": "", "unit:clock": "b",
		`from:"ana b"`: "a", "from:@77": "b", "route:numeric": "b", "lang:ta": "c", "rain #rail": "",
	} {
		view := look(t, s, search)
		assert.Equal(t, want, strings.Join(feedIDs(view), " "), search)
		assert.EqualValues(t, len(view.Feed), view.All.Posts, search)
	}
	assert.Equal(t, []string{"a", "c"}, feedIDs(look(t, s, "", func(q *Query) { q.Filter, _ = ParseFilter("", false) })))
	_, err := ParseFilter(strings.Repeat("a ", maxConditions+1), true)
	assert.Error(t, err)
}

// calmThenOutage has ten minutes at 5%, and a burst about @air in the sixth.
func calmThenOutage(t *testing.T) *Store {
	s := NewStore(1<<20, 0)
	for i := range 600 {
		add(t, s, fmt.Sprint("calm", i), i, fields{"label": []string{"sarcastic", "not_sarcastic"}[min(i%20, 1)], "hashtags": []string{"tea", "sarcasm", "tea"}})
	}
	add(t, s, "viral", 300, fields{"text": "nice queue", "author": "ana", "mentions": []string{"air"}, "score": 0.6})
	for i := range 30 {
		add(t, s, fmt.Sprint("copy", i), 300+i, fields{
			"text": "nice queue", "author": fmt.Sprint("fan", min(i, 27)), "mentions": []string{"air"}, "flags": []string{"retweet"}, "route": "numeric",
		})
	}
	return s
}

func TestASpikeIsFoundAndExplained(t *testing.T) {
	s := calmThenOutage(t)
	view := look(t, s, "", func(q *Query) { q.Buckets, q.LabelTags = 21, []string{"sarcasm"} })
	assert.Equal(t, Axis{noon.UnixMilli(), 30 * second, 20}, view.Axis)
	assert.Equal(t, Count{61, 61, 33}, view.All.Buckets[10])
	assert.Equal(t, Baseline{0.05, true}, view.Baseline)
	assert.Equal(t, []Ranked{{"tea", Count{600, 600, 30}}}, view.Hashtags)
	assert.Equal(t, "numeric", view.Routes[1].Name)
	assert.EqualValues(t, 30, view.Routes[1].Buckets[10].Posts)
	require.NotNil(t, view.Spike)
	assert.Equal(t, Period{noon.UnixMilli() + 300*second, noon.UnixMilli() + 330*second}, view.Spike.Period)

	moment := look(t, s, "", func(q *Query) { q.Moment = &view.Spike.Period }).Moment
	assert.Equal(t, view.Spike.Count, moment.Count)
	assert.Equal(t, "viral", moment.Top[0].ID())
	assert.EqualValues(t, 31, moment.Top[0].Copies)
	assert.EqualValues(t, 30, moment.Retweets)
	assert.Equal(t, Ranked{"fan27", Count{3, 3, 3}}, moment.Authors[0])
	assert.Equal(t, "air", moment.Mentions[0].Name)

	without := look(t, s, "-@air", func(q *Query) { q.Buckets = 21 })
	assert.Nil(t, without.Spike)
	assert.Equal(t, view.Axis, without.Axis, "a filter leaves the axis in place")
}

func TestWithoutAUsualRateTheBaselineIsTheTopicsAverage(t *testing.T) {
	view := look(t, calmThenOutage(t), "@air", func(q *Query) { q.UsualRate = func(Kind) float64 { return 0 } })
	assert.Equal(t, Baseline{61.0 / 631, false}, view.Baseline)
}

func TestTheAxisFollowsThePostsOwnTime(t *testing.T) {
	s := calmThenOutage(t)
	add(t, s, "stray", -400*24*3600, nil)
	last := noon.UnixMilli() + 599*second

	archive := look(t, s, "", func(q *Query) { q.Span = FitSpan })
	assert.Equal(t, Period{noon.UnixMilli(), last + 1}, archive.Period)
	assert.EqualValues(t, 1, archive.Outside)
	assert.Zero(t, look(t, s, "").Outside)

	add(t, s, "early", -400, nil)
	assert.EqualValues(t, 1, look(t, s, "", func(q *Query) { q.Span = FitSpan }).Outside, "a little older is no stray")

	live := look(t, s, "", func(q *Query) { q.Span, q.Now = 5*time.Minute, noon.Add(12*time.Minute) })
	assert.Equal(t, noon.UnixMilli()+12*minute+1, live.To)
	assert.EqualValues(t, 180, live.All.Posts)
}

func TestAPausedFeedGainsNothingButLosesDeletedPosts(t *testing.T) {
	s := NewStore(1<<20, 0)
	add(t, s, "a", 0, nil)
	add(t, s, "b", 1, nil)
	pausedAt := look(t, s, "").Sequence
	add(t, s, "c", 2, nil)
	add(t, s, "a", 0, fields{"score": 0.7})
	require.NoError(t, s.Add([]byte("b"), nil, noon))
	view := look(t, s, "", func(q *Query) { q.PausedAt = &pausedAt })
	assert.Equal(t, []string{"a"}, feedIDs(view))
	assert.EqualValues(t, 1, view.Waiting)
	assert.EqualValues(t, 2, view.All.Posts)
}

func TestViewsRunBesideAdds(t *testing.T) {
	s, done := NewStore(64<<10, 0), make(chan struct{})
	go func() {
		defer close(done)
		for i := range 3000 {
			assert.NoError(t, s.Add(nil, sample(i), noon))
			assert.NoError(t, s.Add(fmt.Append(nil, 1800000000000000000+i/2), nil, noon))
		}
	}()
	for range 50 {
		view := look(t, s, "wonderful")
		assert.Equal(t, view.All.Posts, view.All.Sarcastic)
	}
	<-done
}
