package broker_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/deadpan/deadpan/stream/broker"
)

func TestUnreadableRecordBecomesADeadLetter(t *testing.T) {
	inBothModes(t, func(t *testing.T, exactlyOnce bool) {
		r := newRig(t, 1)
		r.options.ExactlyOnce = exactlyOnce
		const broken = `{"id":"2","text":`
		r.ProduceRecords(&kgo.Record{Topic: r.in, Value: []byte(tweet(1))},
			&kgo.Record{Topic: r.in, Key: []byte("k"), Value: []byte(broken), Headers: []kgo.RecordHeader{{Key: "traceparent", Value: []byte("00-ab")}}})
		r.runToEnd()
		r.runToEnd()

		r.requireEachOnce(1, 2)
		letters := r.ReadAll(r.dlq())
		require.Len(t, letters, 1)
		assert.Equal(t, broken, string(letters[0].Value))
		assert.Equal(t, "k", string(letters[0].Key))
		assert.Equal(t, r.in+"/0/1", header(letters[0], "deadpan.source"))
		assert.Equal(t, "00-ab", header(letters[0], "traceparent"))
		assert.NotEmpty(t, header(letters[0], "deadpan.reason"))
		r.eventually("offset 2 is committed", func() bool { return r.Committed(r.options.Group) == 2 })
	})
}

func TestJoiningAndLeavingRepeatNothing(t *testing.T) {
	inBothModes(t, func(t *testing.T, exactlyOnce bool) {
		r := newRig(t, 6)
		r.options.ExactlyOnce = exactlyOnce
		// Tweets keep coming through both changes.
		sent := 0
		feedUntil := func(what string, condition func() bool) {
			r.eventually(what, func() bool {
				if sent < 9000 {
					r.feed(sent, sent+50)
					sent += 50
				}
				return condition()
			})
		}
		first := r.start(r.options)
		feedUntil("the first owns all", func() bool { return len(first.Lag()) == 6 })
		second := r.start(r.options)
		feedUntil("both own half", func() bool { return len(first.Lag()) == 3 && len(second.Lag()) == 3 })
		r.feed(sent, 9500)
		require.NoError(t, first.stop())
		r.feed(9500, 10_000)
		r.eventually("all is committed", func() bool { return r.Committed(r.options.Group) == 10_000 })
		require.NoError(t, second.stop())
		r.requireEachOnce(0, 10_000)
	})
}

func oversizedTweet() string {
	var words []string
	for range 200 {
		words = append(words, rand.Text())
	}
	return fmt.Sprintf(`{"id":"1","text":%q}`, strings.Join(words, " "))
}

func (r *rig) requireOversizedIsDeadLettered() {
	large := oversizedTweet()
	r.Produce(r.in, tweet(2), large, tweet(3))
	r.runToEnd()
	r.requireEachOnce(2, 4)
	letters := r.ReadAll(r.dlq())
	require.Len(r.t, letters, 1)
	assert.Equal(r.t, r.in+"/0/1", header(letters[0], "deadpan.source"))
	assert.Equal(r.t, fmt.Sprint(len(large)), header(letters[0], "deadpan.original-size"))
	assert.NotEmpty(r.t, letters[0].Value)
	assert.True(r.t, strings.HasPrefix(large, string(letters[0].Value)))
}

func TestOversizedResultBecomesADeadLetterThatFits(t *testing.T) {
	inBothModes(t, func(t *testing.T, exactlyOnce bool) {
		r := newRig(t, 1, "max.message.bytes=4096")
		r.options.ExactlyOnce = exactlyOnce
		r.requireOversizedIsDeadLettered()
	})
}

func TestResultsLookAsJavaClientsExpect(t *testing.T) {
	t.Parallel()
	r := newRig(t, 5)
	then := time.Now().Add(-time.Hour).Truncate(time.Millisecond)
	inputs := r.tweets(0, 100)
	for _, input := range inputs {
		input.Timestamp, input.Headers = then, []kgo.RecordHeader{{Key: "traceparent", Value: input.Key}, {Key: "empty"}}
	}
	r.ProduceRecords(inputs...)
	r.runToEnd()

	results := r.ReadAll(r.out)
	require.Len(t, results, 100)
	murmur2 := kgo.StickyKeyPartitioner(nil).ForTopic(r.out)
	for i, id := range idsOf(t, results) {
		result := results[i]
		assert.Equal(t, fmt.Sprint(id), string(result.Key))
		assert.EqualValues(t, murmur2.Partition(result, 5), result.Partition)
		assert.Equal(t, inputs[id].Headers, result.Headers)
		assert.WithinDuration(t, time.Now(), result.Timestamp, 10*time.Minute)
		assert.EqualValues(t, kgo.CodecSnappy, result.Attrs.CompressionType())
		assert.GreaterOrEqual(t, result.ProducerID, int64(0), "written idempotently")
		var fields struct{ Source string }
		require.NoError(t, json.Unmarshal(result.Value, &fields))
		assert.Equal(t, fmt.Sprintf("%s/%d/%d", r.in, inputs[id].Partition, inputs[id].Offset), fields.Source)
	}
}

func TestKeyAndTimestampCanBeKept(t *testing.T) {
	t.Parallel()
	r := newRig(t, 1)
	r.options.KeepKey, r.options.KeepTime, r.options.Out.SkipDeletes = true, true, true
	inputs := r.tweets(0, 3)
	for i, input := range inputs {
		input.Timestamp = time.Now().Add(-time.Duration(i+1) * time.Hour).Truncate(time.Millisecond)
	}
	r.ProduceRecords(inputs...)
	r.runToEnd()
	results := r.ReadAll(r.out)
	require.Len(t, results, 3)
	for i, result := range results {
		assert.Equal(t, inputs[i].Key, result.Key)
		assert.True(t, inputs[i].Timestamp.Equal(result.Timestamp))
	}
}

func TestEveryCodecIsReadAndWritten(t *testing.T) {
	t.Parallel()
	codecs := []kgo.CompressionCodec{kgo.NoCompression(), kgo.GzipCompression(), kgo.SnappyCompression(), kgo.Lz4Compression(), kgo.ZstdCompression()}
	r := newRig(t, 1)
	for code, name := range []broker.Compression{"none", "gzip", "snappy", "lz4", "zstd"} {
		producer := r.Client(kgo.ProducerBatchCompression(codecs[code]))
		require.NoError(t, producer.ProduceSync(t.Context(), r.tweets(code*300, code*300+300)...).FirstErr())
		r.options.Out.Compression = name
		r.runToEnd()
	}
	results := r.ReadAll(r.out)
	require.Len(t, results, 1500)
	for i, id := range idsOf(t, results) {
		require.Equal(t, i, id, "a partition keeps its order")
		require.EqualValues(t, id/300, results[i].Attrs.CompressionType())
	}
}

func TestOnlyCommittedRecordsAreRead(t *testing.T) {
	inBothModes(t, func(t *testing.T, exactlyOnce bool) {
		r := newRig(t, 1)
		r.options.ExactlyOnce = exactlyOnce
		a, b := r.Client(kgo.TransactionalID(r.in+"-a")), r.Client(kgo.TransactionalID(r.in+"-b"))
		begin := func(producer *kgo.Client, from, to int) {
			require.NoError(t, producer.BeginTransaction())
			require.NoError(t, producer.ProduceSync(t.Context(), r.tweets(from, to)...).FirstErr())
		}
		end := func(producer *kgo.Client, how kgo.TransactionEndTry) {
			require.NoError(t, producer.EndTransaction(t.Context(), how))
		}
		worker := r.start(r.options)
		begin(a, 100, 105)
		begin(b, 0, 5)
		end(a, kgo.TryAbort)
		begin(a, 5, 10)
		end(b, kgo.TryCommit)
		end(a, kgo.TryCommit)
		r.ProduceRecords(&kgo.Record{Topic: r.in, Key: []byte("gone")})
		begin(b, 200, 205)
		end(b, kgo.TryAbort)

		r.eventually("the commit steps over the last marker", func() bool { return r.Committed(r.options.Group) == 20+4+1 })
		require.NoError(t, worker.stop())
		r.requireEachOnce(0, 10)
		assert.Empty(t, r.ReadAll(r.dlq()))
	})
}

func TestExpiredOffsetsAreLoggedAndCounted(t *testing.T) {
	t.Parallel()
	r := newRig(t, 1)
	r.feed(0, 10)
	r.runToEnd()
	r.feed(100, 130)
	r.feed(10, 20)
	r.Request(&kmsg.DeleteRecordsRequest{TimeoutMillis: 30_000, Topics: []kmsg.DeleteRecordsRequestTopic{
		{Topic: r.in, Partitions: []kmsg.DeleteRecordsRequestTopicPartition{{Offset: 40}}},
	}})
	assert.EqualValues(t, 30, r.runToEnd().ExpiredOffsets())
	r.requireEachOnce(0, 20)
	logged := r.logs.FilterMessageSnippet("offsets expired").All()
	require.Len(t, logged, 1)
	assert.Equal(t, "error", logged[0].Level.String())
}

func TestBackfillBetweenTwoTimes(t *testing.T) {
	t.Parallel()
	r := newRig(t, 3)
	origin := time.Now().Add(-24 * time.Hour).Truncate(time.Second)
	inputs := r.tweets(0, 100)
	for i, input := range inputs {
		input.Timestamp = origin.Add(time.Duration(i) * time.Minute)
	}
	r.ProduceRecords(inputs...)
	r.options.Start, r.options.Until = broker.At(inputs[30].Timestamp), new(broker.At(inputs[70].Timestamp))
	require.NoError(t, r.start(r.options).wait())
	r.requireEachOnce(30, 70)
	assert.EqualValues(t, 70, r.Committed(r.options.Group))
}

func TestUntilATimeToComeWaitsForIt(t *testing.T) {
	t.Parallel()
	r := newRig(t, 2)
	r.feed(0, 10)
	until := time.Now().Add(time.Second)
	r.options.Until = new(broker.At(until))
	require.NoError(t, r.start(r.options).wait())
	assert.False(t, time.Now().Before(until))
	r.requireEachOnce(0, 10)
}

func TestLatestIsLocatedOnlyOnce(t *testing.T) {
	t.Parallel()
	r := newRig(t, 2)
	r.options.Start = broker.End
	r.feed(100, 110)
	r.runToEnd()
	r.feed(0, 10)
	r.runToEnd()
	r.requireEachOnce(0, 10)
}

func (r *rig) addPartitions(topic string, total int32) {
	r.Request(&kmsg.CreatePartitionsRequest{TimeoutMillis: 30_000, Topics: []kmsg.CreatePartitionsRequestTopic{{Topic: topic, Count: total}}})
}

func (r *rig) produceTo(partition int32, records []*kgo.Record) {
	for _, record := range records {
		record.Partition = partition
	}
	producer := r.Client(kgo.RecordPartitioner(kgo.ManualPartitioner()))
	r.eventually("the partition takes records", func() bool {
		producer.ForceMetadataRefresh()
		return producer.ProduceSync(r.t.Context(), records...).FirstErr() == nil
	})
}

func TestSeveralTopicsAndAddedPartitions(t *testing.T) {
	t.Parallel()
	r := newRig(t, 1)
	other := r.in + "-other"
	r.CreateTopic(other, 1)
	r.options.In, r.options.Start = append(r.options.In, other), broker.End
	worker := r.start(r.options)
	r.eventually("ready", func() bool { return worker.Ready() == nil })
	r.Produce(other, tweet(0))
	r.addPartitions(r.in, 2)
	r.produceTo(1, r.tweets(1, 10))
	r.Await(r.out, 10)
	require.NoError(t, worker.stop())
	r.requireEachOnce(0, 10)
}

func TestMissingTopics(t *testing.T) {
	t.Parallel()
	r := newRig(t, 1)
	r.options.In, r.options.Out.Topic = []string{r.in + "-typo"}, r.out+"-new"
	err := r.start(r.options).wait()
	require.ErrorContains(t, err, fmt.Sprintf("topic %q does not exist", r.in+"-typo"))
	require.ErrorContains(t, err, r.out+"-new")
	assert.Contains(t, broker.Remedy(err), "--create-topics")
	assert.Zero(t, r.logs.FilterMessage("created topic").Len())

	r.options.Out.CreateTopics = true
	r.runToEnd()
	assert.Equal(t, 3, r.logs.FilterMessage("created topic").Len())
}

func TestContradictorySettingsAreRefused(t *testing.T) {
	for message, change := range map[string]func(*broker.WorkerOptions){
		`"out" is both read and written`:     func(o *broker.WorkerOptions) { o.In = append(o.In, "out") },
		`"out.dlq" is both read and written`: func(o *broker.WorkerOptions) { o.In = []string{"out.dlq"} },
		`"in" is both read and written`:      func(o *broker.WorkerOptions) { o.Out.DeletesTopic = "in" },
		"must differ":                        func(o *broker.WorkerOptions) { o.DeadLetters = "out" },
		"--key input needs":                  func(o *broker.WorkerOptions) { o.KeepKey = true },
		"contradict":                         func(o *broker.WorkerOptions) { o.Out.SkipDeletes, o.Out.DeletesTopic = true, "gone" },
		"brotli":                             func(o *broker.WorkerOptions) { o.Out.Compression = "brotli" },
		"--session-timeout":                  func(o *broker.WorkerOptions) { o.SessionTimeout = -time.Second },
		"before --start": func(o *broker.WorkerOptions) {
			o.Start, o.Until = broker.At(time.Unix(2, 0)), new(broker.At(time.Unix(1, 0)))
		},
	} {
		options := broker.WorkerOptions{In: []string{"in"}, Out: broker.SinkOptions{Topic: "out"}, Group: "g"}
		require.NoError(t, options.Validate())
		change(&options)
		assert.ErrorContains(t, options.Validate(), message)
	}
}

func TestABacklogKeepsEachPartitionInOrder(t *testing.T) {
	inBothModes(t, func(t *testing.T, exactlyOnce bool) {
		r := newRig(t, 4)
		r.options.ExactlyOnce, r.options.KeepKey, r.options.Out.SkipDeletes = exactlyOnce, true, true
		r.feed(0, 10_000)
		r.runToEnd()
		results, byPartition := r.ReadAll(r.out), map[int32][]int{}
		require.Equal(t, 10_000, len(results))
		for i, id := range idsOf(t, results) {
			byPartition[results[i].Partition] = append(byPartition[results[i].Partition], id)
		}
		for _, ids := range byPartition {
			assert.True(t, slices.IsSorted(ids))
		}
	})
}
