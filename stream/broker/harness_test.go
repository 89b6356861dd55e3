package broker_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"go.uber.org/zap/zaptest"
	"go.uber.org/zap/zaptest/observer"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/broker"
	"github.com/deadpan/deadpan/stream/broker/brokertest"
)

var loadDetector = sync.OnceValues(func() (*detector.Detector, error) { return detector.Load(detector.Options{}) })

// rig is a cluster with an input topic, an output topic and a group of its own.
type rig struct {
	*brokertest.Cluster
	t        testing.TB
	in, out  string
	options  broker.WorkerOptions
	pipeline stream.Options
	log      *zap.Logger
	logs     *observer.ObservedLogs
}

// newRig uses the cluster that DEADPAN_TEST_BROKERS names, or else the embedded broker.
func newRig(t testing.TB, partitions int32, outSettings ...string) *rig {
	if brokers := os.Getenv("DEADPAN_TEST_BROKERS"); brokers != "" {
		return rigOn(t, brokertest.Connect(t, strings.Split(brokers, ",")...), partitions, outSettings...)
	}
	return rigOn(t, brokertest.Start(t, kfake.NumBrokers(3)), partitions, outSettings...)
}

func rigOn(t testing.TB, cluster *brokertest.Cluster, partitions int32, outSettings ...string) *rig {
	name := strings.ReplaceAll(t.Name(), "/", "-") + "-" + strconv.FormatInt(time.Now().UnixNano(), 36)
	r := &rig{Cluster: cluster, t: t, in: name + "-in", out: name + "-out"}
	r.options = broker.WorkerOptions{In: []string{r.in}, Out: broker.SinkOptions{Topic: r.out}, Group: name, SessionTimeout: 6 * time.Second}
	core, logs := observer.New(zap.InfoLevel)
	r.log, r.logs = zap.New(zapcore.NewTee(core, zaptest.NewLogger(t).Core())), logs
	r.CreateTopic(r.in, partitions)
	r.CreateTopic(r.out, partitions, outSettings...)
	r.CreateTopic(r.dlq(), 1, outSettings...)
	return r
}

// inBothModes runs a test at least once and exactly once, side by side.
func inBothModes(t *testing.T, test func(t *testing.T, exactlyOnce bool)) {
	t.Parallel()
	for name, exactlyOnce := range map[string]bool{"at-least-once": false, "exactly-once": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, exactlyOnce)
		})
	}
}

func (r *rig) dlq() string { return broker.DeadLetterTopic(r.out) }

func (r *rig) client() *broker.Client {
	client, err := broker.NewClient(broker.Config{Brokers: r.Brokers, Log: r.log})
	require.NoError(r.t, err)
	r.t.Cleanup(client.Close)
	return client
}

func (r *rig) newPipeline() *stream.Pipeline {
	d, err := loadDetector()
	require.NoError(r.t, err)
	return stream.NewPipeline(d, r.pipeline)
}

// running is a worker at work. stop acts as SIGTERM does, and returns Run's error.
type running struct {
	*broker.Worker
	wait, stop func() error
}

func (r *rig) start(options broker.WorkerOptions) running {
	worker, err := r.client().NewWorker(r.newPipeline(), options)
	require.NoError(r.t, err)
	ctx, cancel := context.WithTimeout(context.Background(), 2*brokertest.Patience)
	done := make(chan error, 1)
	go func() { done <- worker.Run(ctx) }()
	wait := sync.OnceValue(func() error { return <-done })
	stop := func() error {
		cancel()
		return wait()
	}
	r.t.Cleanup(func() { _ = stop() })
	return running{worker, wait, stop}
}

// runToEnd runs a worker over what the input holds now.
func (r *rig) runToEnd() running {
	options := r.options
	options.Until = &broker.End
	worker := r.start(options)
	require.NoError(r.t, worker.wait())
	return worker
}

func (r *rig) eventually(what string, condition func() bool) {
	r.t.Helper()
	require.Eventually(r.t, condition, brokertest.Patience, 10*time.Millisecond, what)
}

func tweet(id int) string {
	return fmt.Sprintf(`{"id":"%d","text":"the %d bus was right on time again today"}`, id, id%97)
}

func (r *rig) tweets(from, to int) (records []*kgo.Record) {
	for id := from; id < to; id++ {
		records = append(records, &kgo.Record{Topic: r.in, Key: fmt.Appendf(nil, "key-%d", id), Value: []byte(tweet(id))})
	}
	return records
}

// feed produces the tweets with ids from one number up to another.
func (r *rig) feed(from, to int) { r.ProduceRecords(r.tweets(from, to)...) }

func idsOf(t testing.TB, results []*kgo.Record) (ids []int) {
	t.Helper()
	for _, record := range results {
		var result struct {
			ID int `json:"id,string"`
		}
		require.NoError(t, json.Unmarshal(record.Value, &result))
		ids = append(ids, result.ID)
	}
	return ids
}

// requireEachOnce checks that the output holds the ids from one number up to
// another, once each, and no others.
func (r *rig) requireEachOnce(from, to int) {
	r.t.Helper()
	times := map[int]int{}
	for _, id := range idsOf(r.t, r.ReadAll(r.out)) {
		times[id]++
	}
	for id := from; id < to; id++ {
		if times[id] != 1 {
			r.t.Fatalf("id %d has %d results", id, times[id])
		}
	}
	require.Equal(r.t, to-from, len(times), "distinct ids")
}

func header(record *kgo.Record, key string) string {
	for _, h := range record.Headers {
		if h.Key == key {
			return string(h.Value)
		}
	}
	return ""
}
