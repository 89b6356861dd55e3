package stream

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/internal/property"
	"github.com/deadpan/deadpan/stream/payload"
)

func TestTheRecordIsWrittenInFull(t *testing.T) {
	post := payload.Post{
		ID: "1", Platform: "twitter", CreatedAt: time.Date(2026, 3, 5, 9, 0, 0, 7e6, time.FixedZone("", 3600)),
		AuthorID: "7", Author: "ana", QuoteOf: "2", Truncated: true, Extra: `{"a":1}`,
	}
	result := detector.Result{
		Text: "@bo \"6 hours\"\n#Fun", Lang: "en", Label: detector.Sarcastic, DecidedBy: detector.ByModel, Route: detector.Numeric,
		Scored: true, Score: 0.8731, Threshold: 0.7, Model: "default@9f", Hashtags: []string{"fun"}, Mentions: []string{"bo"},
		Numbers:  []detector.Number{{Text: "6 hours", Value: 6, Unit: "hour"}},
		Evidence: []detector.Evidence{{Text: "6 hours", Start: 5, End: 12, Weight: -1, Usual: &detector.Range{Topic: "wait", High: 0.5, Unit: "hour"}}},
	}
	const want = `{"id":"1","platform":"twitter","created_at":"2026-03-05T08:00:00.007Z","lang":"en","author_id":"7","author":"ana",` +
		`"reply_to":null,"quote_of":"2","retweet_of":null,"edit_of":null,"text":"@bo \"6 hours\"\n#Fun","label":"sarcastic","decided_by":"model",` +
		`"hashtag_label":null,"score":0.8731,"threshold":0.7,"route":"numeric","hashtags":["fun"],"mentions":["bo"],` +
		`"numbers":[{"text":"6 hours","value":6.0,"unit":"hour"}],"flags":["truncated"],"model":"default@9f","source":"a\\b:3:9",` +
		`"evidence":[{"text":"6 hours","start":5,"end":12,"weight":-1.0,"usual":{"topic":"wait","low":0.0,"high":0.5,"unit":"hour"}}],"extra":{"a":1}}`
	place := &Place{Prefix: `a\b:`, Number: 3, Column: 9}
	assert.Equal(t, want, string((&recordWriter{explain: true}).append(nil, &post, &result, place)))

	wordless := strings.NewReplacer(`"@bo \"6 hours\"\n#Fun"`, "null", `"6 hours"`, "null", `"wait"`, "null", `"fun"`, "", `"bo"`, "").Replace(want)
	assert.Equal(t, wordless, string((&recordWriter{explain: true, noText: true}).append(nil, &post, &result, place)))
}

func TestRealsKeepTheirShortestDigits(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		for _, v := range []float64{rapid.Float64().Draw(t, "any"), float64(rapid.Int64Range(0, 1e15).Draw(t, "millionths")) / 1e6} {
			want := strconv.FormatFloat(v, 'f', -1, 64)
			if v == 0 {
				want = "0"
			}
			if !strings.Contains(want, ".") {
				want += ".0"
			}
			assert.Equal(t, want, string(appendReal(nil, v)))
		}
	})
}

// countingSource gives batches of one text each, and then err.
type countingSource struct {
	sent, total int
	err         error
}

func (s *countingSource) Read(_ context.Context, batch *Batch) error {
	if s.sent++; s.sent > s.total {
		return s.err
	}
	batch.Messages = append(batch.Messages, Message{Value: []byte("post " + strconv.Itoa(s.sent))})
	return nil
}

func TestRunKeepsOrderAndDrains(t *testing.T) {
	for _, end := range []error{io.EOF, errors.New("the source broke")} {
		written := 0
		err := NewPipeline(nil, Options{Raw: true}).Run(t.Context(), &countingSource{total: 500, err: end}, SinkFunc(func(_ context.Context, batch *Batch) error {
			written++
			assert.Contains(t, string(batch.Records), `"text":"post `+strconv.Itoa(written)+`"`)
			return nil
		}))
		assert.Equal(t, 500, written)
		assert.Equal(t, errors.Is(end, io.EOF), err == nil)
	}
}

func TestAFailedSinkStopsTheSource(t *testing.T) {
	full, source := errors.New("disk full"), &countingSource{total: 1e6, err: io.EOF}
	err := NewPipeline(nil, Options{Raw: true}).Run(t.Context(), source, SinkFunc(func(context.Context, *Batch) error { return full }))
	require.ErrorIs(t, err, full)
	assert.Less(t, source.sent, 1000)
}

func TestPaceSpacesBatchesByTheirPosts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pace, start, batch := Pace(100), time.Now(), &Batch{Outcomes: []Outcome{{}, {}, {Kind: Skipped}}}
		for range 51 {
			require.NoError(t, pace.Write(t.Context(), batch))
		}
		assert.Equal(t, time.Second, time.Since(start))
	})
}
