//go:build unix

package e2e

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/deadpan/deadpan/stream/broker"
	"github.com/deadpan/deadpan/stream/broker/brokertest"
)

func onBothBrokers(b *testing.B, bench func(*testing.B, *brokertest.Cluster)) {
	binary(b)
	b.Run("embedded", func(b *testing.B) { bench(b, brokertest.Start(b)) })
	b.Run("apache", func(b *testing.B) { bench(b, startApache(b, 1, "").Cluster) })
}

func quantile(samples []time.Duration, q float64) time.Duration {
	slices.Sort(samples)
	return samples[int(q*float64(len(samples)-1))]
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// BenchmarkThroughput times a whole backfill, from the process's start to its
// exit, with the broker on the same cores.
func BenchmarkThroughput(b *testing.B) {
	onBothBrokers(b, func(b *testing.B, cluster *brokertest.Cluster) {
		tweets := realTweets(b)
		input := newJob(b, cluster, int32(setting(b, "DEADPAN_TEST_PARTITIONS", 6)))
		input.fill(tweets, len(tweets))
		measure := func(name string, rounds int, work func(*testing.B, *job) time.Duration) {
			b.Run(name, func(b *testing.B) {
				var times []time.Duration
				for range rounds {
					j := newJob(b, cluster.For(b), int32(setting(b, "DEADPAN_TEST_PARTITIONS", 6)))
					j.in = input.in
					times = append(times, work(b, j))
					require.GreaterOrEqual(b, j.written(), int64(len(tweets)))
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(float64(len(tweets))/quantile(times, 0.5).Seconds(), "tweets/s")
			})
		}
		measure("copy", 3, copyRecords)
		for _, mode := range modes {
			measure(mode.name, 3, func(b *testing.B, j *job) time.Duration {
				began := time.Now()
				require.NoError(b, j.worker(append(mode.flags, "--until=end")...).wait())
				return time.Since(began)
			})
		}
		if python := os.Getenv("DEADPAN_TEST_PYTHON"); python != "" && cluster.Embedded == nil {
			measure("python", 1, func(b *testing.B, j *job) time.Duration {
				seconds := output(b, "", exec.Command(python, "../../../bench/kafka/peer.py", "work",
					os.Getenv("DEADPAN_TEST_FASTTEXT_MODEL"), j.Address(), j.in, j.out, j.group, strconv.Itoa(len(tweets))))
				took, err := time.ParseDuration(strings.TrimSpace(seconds) + "s")
				require.NoError(b, err)
				return took
			})
		}
	})
}

// copyRecords shows the limit: the worker's reading and writing, with no labelling.
func copyRecords(b *testing.B, j *job) time.Duration {
	began := time.Now()
	client, err := broker.NewClient(broker.Config{Brokers: j.Brokers})
	require.NoError(b, err)
	defer client.Close()
	sink, err := client.NewSink(b.Context(), broker.SinkOptions{Topic: j.out})
	require.NoError(b, err)
	require.NoError(b, client.ReadTopic(b.Context(), broker.ReadOptions{Topic: j.in, Until: &broker.End}, func(records []broker.Record) error {
		return sink.Produce(b.Context(), records)
	}))
	return time.Since(began)
}

// pace sends tweets at a steady rate, a burst at each tick. Each carries its
// time of sending in a header, which the worker passes on.
func (j *job) pace(ctx context.Context, tweets [][]byte, count, rate int, tick time.Duration) {
	producer := j.Client(kgo.MaxBufferedRecords(1 << 20))
	for sent, began := 0, time.Now(); sent < count && ctx.Err() == nil; time.Sleep(tick) {
		for due := min(count, int(time.Since(began).Seconds()*float64(rate))); sent < due; sent++ {
			producer.Produce(ctx, &kgo.Record{
				Topic: j.in, Key: strconv.AppendInt(nil, int64(sent), 10), Value: tweets[sent%len(tweets)],
				Headers: []kgo.RecordHeader{{Key: "sent", Value: strconv.AppendInt(nil, time.Now().UnixNano(), 10)}},
			}, nil)
		}
	}
}

// BenchmarkLatency times each tweet from one client's send to another's receipt
// of its committed result. The first third of a run is its warm-up.
func BenchmarkLatency(b *testing.B) {
	onBothBrokers(b, func(b *testing.B, cluster *brokertest.Cluster) {
		tweets := slices.Clone(realTweets(b)[:100_000])
		for _, load := range []struct{ rate, seconds int }{{10_000, 15}, {20, 3}} {
			for _, mode := range modes {
				b.Run(mode.name+"/"+strconv.Itoa(load.rate)+"-a-second", func(b *testing.B) {
					j, count := newJob(b, cluster.For(b), 6, mode.flags...), load.rate*load.seconds
					worker := j.worker()
					j.eventually("the worker joins", func() bool { return strings.Contains(worker.output(), "joined the group") })
					go j.pace(b.Context(), tweets, count, load.rate, time.Millisecond)
					var latencies []time.Duration
					j.Consume(j.out, func(record *kgo.Record) bool {
						sent, _ := strconv.ParseInt(string(record.Headers[0].Value), 10, 64)
						latencies = append(latencies, time.Since(time.Unix(0, sent)))
						return len(latencies) < count
					})
					worker.terminate(b)
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(milliseconds(quantile(latencies[count/3:], 0.5)), "p50-ms")
					b.ReportMetric(milliseconds(quantile(latencies[count/3:], 0.99)), "p99-ms")
				})
			}
		}
	})
}

// BenchmarkTakeover kills a worker as it writes, and times how long after the
// session timeout its replacement's results can be read on every partition.
func BenchmarkTakeover(b *testing.B) {
	const session, partitions, rounds, each = 6 * time.Second, 3, 3, 20_000
	cluster := startApache(b, 1, "group.initial.rebalance.delay.ms=3000") // Kafka's default
	for _, mode := range modes {
		b.Run(mode.name, func(b *testing.B) {
			j := newJob(b, cluster.For(b), partitions, append(mode.flags, "--session-timeout="+session.String())...)
			worker, producer := j.worker(), j.backgroundProducer()
			var delays []time.Duration
			for round := range rounds {
				j.feedUntilBusy(producer, round*each, (round+1)*each-100)
				worker.kill(b)
				killed, seen := time.Now(), map[int32]bool{}
				worker = j.worker()
				j.feed((round+1)*each-100, (round+1)*each)
				j.Consume(j.out, func(record *kgo.Record) bool {
					if record.Timestamp.After(killed) {
						seen[record.Partition] = true
					}
					return len(seen) < partitions
				})
				delays = append(delays, time.Since(killed)-session)
				j.awaitCommitted((round + 1) * each)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(milliseconds(quantile(delays, 1)), "worst-ms-past-session")
		})
	}
}
