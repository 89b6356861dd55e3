package tally

import (
	"encoding/json"
	"fmt"
	"maps"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/deadpan/deadpan/internal/property"
)

var noon = time.Date(1999, 3, 5, 12, 0, 0, 0, time.UTC) // before synctest's clock, too

type fields = map[string]any

// add stores a sarcastic result, written this many seconds after noon.
func add(t require.TestingT, s *Store, id string, seconds int, changes fields) {
	record := fields{
		"id": id, "created_at": noon.Add(time.Duration(seconds) * time.Second), "text": "text " + id, "label": "sarcastic",
		"route": "general", "lang": "en", "model": "m@1", "score": 0.9, "threshold": 0.5, "retweet_of": nil,
	}
	maps.Copy(record, changes)
	value, err := json.Marshal(record)
	require.NoError(t, err)
	require.NoError(t, s.Add([]byte(id), value, time.Time{}))
	clear(value) // the Store must have kept none of it
}

func look(t require.TestingT, s *Store, search string, changes ...func(*Query)) *View {
	filter, err := ParseFilter(search, true)
	require.NoError(t, err)
	q := &Query{Filter: filter, Span: AllSpan, Now: time.Now(), Buckets: 60, UsualRate: func(Kind) float64 { return 0.05 }}
	for _, change := range changes {
		change(q)
	}
	return s.View(q)
}

func feedIDs(v *View) (ids []string) {
	for _, post := range v.Feed {
		ids = append(ids, post.ID())
	}
	return ids
}

func TestTheLastRecordOfEachIDWins(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		s, want := NewStore(4000, 0), map[string]string{} // small enough to compact often, too large to sample
		for range 60 {
			id := fmt.Sprint(rapid.IntRange(0, 9).Draw(t, "id"))
			if label := rapid.SampledFrom([]string{"sarcastic", "not_sarcastic", "unscored", ""}).Draw(t, "label"); label == "" {
				require.NoError(t, s.Add([]byte(id), nil, noon))
				delete(want, id)
			} else {
				add(t, s, id, 0, fields{"label": label})
				want[id] = label
			}
		}
		view, got := look(t, s, "", func(q *Query) { q.WholeFeed = true }), map[string]string{}
		for _, post := range view.Feed {
			got[post.ID()] = string(post.Kind().Label)
		}
		assert.Equal(t, want, got)
		assert.EqualValues(t, len(want), view.All.Posts)
	})
}

func TestADeletionTakesTheRetweetsAlong(t *testing.T) {
	s := NewStore(1<<20, 0)
	add(t, s, "original", 0, nil)
	add(t, s, "other", 1, nil)
	add(t, s, "retweet", 2, fields{"retweet_of": "original"})
	add(t, s, "retweet", 2, fields{"retweet_of": "original", "score": 0.8})
	s.compact(time.Now())
	add(t, s, "later", 3, fields{"retweet_of": "original"})
	require.NoError(t, s.Add([]byte("original"), nil, noon))
	assert.Equal(t, []string{"other"}, feedIDs(look(t, s, "")))
}

func TestAPostWithoutABelievableDateGetsItsTimestamp(t *testing.T) {
	for _, date := range []string{`null`, `"9999-01-01T00:00:00.000Z"`, `"soon"`} {
		s, value := NewStore(1<<20, 0), []byte(`{"id":"1","label":"sarcastic","created_at":`+date+`}`)
		require.NoError(t, s.Add(nil, value, noon))
		require.NoError(t, s.Add(nil, value, noon.Add(time.Hour)))
		view := look(t, s, "")
		require.Len(t, view.Feed, 1)
		assert.True(t, noon.Equal(view.Feed[0].Time()), date)
	}
}

func TestOtherMessagesAreCountedAndLeftOut(t *testing.T) {
	s := NewStore(1<<20, 0)
	for _, value := range []string{`plain text`, `{"id":"1","text":"an input tweet"}`, `{"id":"1","label":"sarcastic"`} {
		assert.Error(t, s.Add(nil, []byte(value), noon))
	}
	view := look(t, s, "")
	assert.EqualValues(t, 3, view.Unreadable)
	assert.Zero(t, view.Held)
}

func TestPastItsBudgetTheStoreEstimates(t *testing.T) {
	const posts, budget = 30_000, 1 << 20
	for name, second := range map[string]func(int) int{
		"oldest first": func(i int) int { return i }, "newest first": func(i int) int { return -i }, "all at once": func(int) int { return 0 },
	} {
		s := NewStore(budget, 0)
		fill := func() *View {
			for i := range posts {
				value := fmt.Appendf(nil, `{"id":"%d","label":%q,"created_at":%q}`, i,
					[]string{"sarcastic", "not_sarcastic"}[min(i%4, 1)], noon.Add(time.Duration(second(i))*time.Second).Format(time.RFC3339))
				if err := s.Add(nil, value, noon); err != nil || s.bytes > budget {
					t.Fatal(name, err, s.bytes)
				}
			}
			return look(t, s, "")
		}
		view := fill()
		require.NotNil(t, view.SampledUntil, name)
		assert.InEpsilon(t, posts, view.All.Posts, 0.06, name)
		assert.InDelta(t, 0.25, view.All.share(), 0.03, name)
		assert.Equal(t, view.All.Count, fill().All.Count, "%s: a second pass over the same results changes nothing", name)

		if name != "all at once" {
			newest := look(t, s, "", func(q *Query) { q.Period = &Period{view.To - 1000*1000, view.To}; q.Buckets = 1001 })
			assert.Nil(t, newest.SampledUntil, name)
			assert.InDelta(t, 1000, newest.All.Posts, 1, name)
		}
	}
}

func TestOldPostsExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewStore(1<<20, time.Hour)
		for _, id := range []string{"first", "second", "third"} {
			add(t, s, id, 0, nil)
			time.Sleep(40 * time.Minute) // on synctest's clock
		}
		assert.Equal(t, []string{"third", "second"}, feedIDs(look(t, s, "")))
	})
}

const sampleRecord = `{"id":"%d","platform":"twitter","created_at":%q,"lang":"en","author_id":"77","author":"ana_%d","reply_to":null,"quote_of":null,` +
	`"retweet_of":null,"edit_of":null,"text":"@AirNorth Wonderful, only 6 hours on hold and then the line went dead again #Mondays","label":"sarcastic",` +
	`"decided_by":"model","hashtag_label":null,"score":0.8731,"threshold":0.7,"route":"numeric","hashtags":["mondays"],"mentions":["airnorth"],` +
	`"numbers":[{"text":"6 hours","value":6.0,"unit":"hour"}],"flags":[],"model":"default@9f2c41d0","source":"tweets/3/88121"}`

func sample(i int) []byte {
	return fmt.Appendf(nil, sampleRecord, 1800000000000000000+i, noon.Add(time.Duration(i)*time.Millisecond).Format(time.RFC3339Nano), i%5000)
}

func FuzzAnyRecordAndSearch(f *testing.F) {
	f.Add(sample(1), `wonder -"on time" #mondays from:"ana_1" unit:hour`)
	f.Add([]byte(`{"id":"1","label":"unscored","hashtags":["a b","","#"],"created_at":"0000-01-01T00:00:00Z"}`), `- # from: "`)
	f.Fuzz(func(t *testing.T, value []byte, search string) {
		s := NewStore(1<<20, 0)
		add(t, s, "known", 0, nil)
		if _, err := ParseFilter(search, true); s.Add(nil, value, noon) == nil && err == nil {
			view := look(t, s, search, func(q *Query) { q.Moment = &Period{0, 1 << 50} })
			assert.LessOrEqual(t, view.All.Posts, view.Held)
			assert.Zero(t, view.Outside)
		}
	})
}

// BenchmarkStore fills the dashboard's default memory almost to the brim.
func BenchmarkStore(b *testing.B) {
	s, added := NewStore(128<<20, 0), 0
	for ; s.bytes < s.budget-1000; added++ {
		require.NoError(b, s.Add(nil, sample(added), noon))
	}
	for _, search := range []string{"", "#mondays", "line"} {
		b.Run("view/"+search, func(b *testing.B) {
			for b.Loop() {
				look(b, s, search)
			}
			b.ReportMetric(float64(added), "posts")
		})
	}
	b.Run("add", func(b *testing.B) { // with making the record
		for b.Loop() {
			added++
			_ = s.Add(nil, sample(added), noon)
		}
	})
}
