package broker_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/deadpan/deadpan/stream/broker"
)

func TestWhatASinkWritesIsReadBack(t *testing.T) {
	t.Parallel()
	r := newRig(t, 1)
	then := time.Now().Add(-time.Hour).Truncate(time.Millisecond)
	headers := []broker.Header{{Key: "traceparent", Value: []byte("00-ab")}, {Key: "none"}}
	client := r.client()
	sink, err := client.NewSink(t.Context(), broker.SinkOptions{Topic: r.out})
	require.NoError(t, err)
	require.NoError(t, sink.Produce(t.Context(), []broker.Record{
		{Value: []byte("too early"), Time: then.Add(-time.Minute)},
		{Key: []byte("a"), Value: []byte{}, Time: then, Headers: broker.NewHeaders(headers...)},
		{Key: []byte("b")},
	}))

	var read []broker.Record
	require.NoError(t, client.ReadTopic(t.Context(), broker.ReadOptions{Topic: r.out, Start: broker.At(then), Until: &broker.End}, func(records []broker.Record) error {
		read = append(read, records...)
		return nil
	}))
	require.Len(t, read, 2)
	assert.Equal(t, broker.Record{
		Key: []byte("a"), Value: []byte{}, Time: then, Headers: broker.NewHeaders(headers...), Partition: broker.Partition{Topic: r.out}, Offset: 1,
	}, read[0])
	assert.Equal(t, headers, read[0].Headers.List())
	assert.Nil(t, read[1].Value, "a tombstone")
}

func TestFollowingReportsTroubleAndFindsNewPartitions(t *testing.T) {
	t.Parallel()
	r := newFaultRig(t, 1)
	states, values, done := make(chan error, 100), make(chan string, 2), make(chan error, 1)
	enough := errors.New("enough")
	client := r.client()
	go func() {
		done <- client.ReadTopic(t.Context(), broker.ReadOptions{Topic: r.in, OnState: func(trouble error) { states <- trouble }}, func(records []broker.Record) error {
			if values <- string(records[0].Value); records[0].Partition.Index == 1 {
				return enough
			}
			return nil
		})
	}()
	require.NoError(t, <-states)
	r.feed(0, 1)
	assert.Equal(t, tweet(0), <-values)

	fault := r.fail(kmsg.Fetch, r.in, kerr.KafkaStorageError, always)
	require.ErrorContains(t, <-states, r.in)
	fault.Remove()
	require.NoError(t, <-states)

	r.addPartitions(r.in, 2)
	r.produceTo(1, r.tweets(1, 2))
	assert.Equal(t, tweet(1), <-values)
	assert.ErrorIs(t, <-done, enough)
}

func TestParsePosition(t *testing.T) {
	for text, want := range map[string]broker.Position{
		"earliest": broker.Earliest, "latest": broker.End, "end": broker.End,
		"2026-03-05":           broker.At(time.Date(2026, 3, 5, 0, 0, 0, 0, time.UTC)),
		"2026-03-05T08:00:01Z": broker.At(time.Date(2026, 3, 5, 8, 0, 1, 0, time.UTC)),
	} {
		got, err := broker.ParsePosition(text)
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "soon", "05/03/2026", "2026-03-05T08:00:00"} {
		_, err := broker.ParsePosition(text)
		assert.ErrorContains(t, err, "2026-03-05T08:00:00Z", text)
	}
}
