//go:build unix

package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/deadpan/deadpan/internal/sharedtest"
	"github.com/deadpan/deadpan/stream/broker/brokertest"
)

// realTweets returns the lines of the unlabelled English corpus.
func realTweets(tb testing.TB) [][]byte {
	file, err := os.Open(sharedtest.Path(tb, "data", "en", "unlabelled.jsonl.gz"))
	require.NoError(tb, err)
	defer func() { _ = file.Close() }()
	reader, err := gzip.NewReader(file)
	require.NoError(tb, err)
	text, err := io.ReadAll(reader)
	require.NoError(tb, err)
	return bytes.Split(bytes.TrimSpace(text), []byte("\n"))
}

// fill sends count of the tweets, going round again if need be, spread over
// the input's partitions.
func (j *job) fill(tweets [][]byte, count int) {
	producer := j.Client(kgo.RecordPartitioner(kgo.UniformBytesPartitioner(256<<10, false, false, nil)), kgo.ManualFlushing(), kgo.MaxBufferedRecords(1<<20))
	const atOnce = 100_000
	for from := 0; from < count; from += atOnce {
		outcome := kgo.AbortingFirstErrPromise(producer)
		for i := from; i < min(from+atOnce, count); i++ {
			producer.Produce(j.tb.Context(), &kgo.Record{Topic: j.in, Value: tweets[i%len(tweets)]}, outcome.Promise())
		}
		require.NoError(j.tb, producer.Flush(j.tb.Context()))
		require.NoError(j.tb, outcome.Err())
	}
}

func TestEveryRealTweetComesOutOnce(t *testing.T) {
	binary(t)
	tweets := realTweets(t)
	j := newJob(t, brokertest.Start(t), 6)
	j.fill(tweets, len(tweets))
	require.NoError(t, j.worker("--until=end").wait())

	times := make(map[string]int, len(tweets))
	for _, key := range j.keys() {
		times[key]++
	}
	require.Equal(t, len(tweets), len(times))
	for _, line := range tweets {
		var tweet struct{ ID string }
		require.NoError(t, json.Unmarshal(line, &tweet))
		if times[tweet.ID] != 1 {
			t.Fatalf("id %s has %d results", tweet.ID, times[tweet.ID])
		}
	}
	t.Log(len(tweets), "tweets, each once")
}
