// Package brokertest gives tests a Kafka cluster, and a client for it that
// shares no logic with the worker.
package brokertest

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/deadpan/deadpan/stream/demo"
)

// Patience is how long a test waits for something that must happen.
const Patience = 90 * time.Second

// Cluster is a Kafka cluster under test.
type Cluster struct {
	// Embedded can inject faults. It is nil for a cluster outside this process.
	Embedded *demo.Broker
	Brokers  []string
	tb       testing.TB
	client   *kgo.Client
}

// Start runs the embedded broker until the test ends.
func Start(tb testing.TB, options ...kfake.Opt) *Cluster {
	tb.Helper()
	embedded, err := demo.StartBroker(options...)
	require.NoError(tb, err)
	tb.Cleanup(embedded.Close)
	c := Connect(tb, embedded.ListenAddrs()...)
	c.Embedded = embedded
	return c
}

// Connect uses a cluster that is already running.
func Connect(tb testing.TB, brokers ...string) *Cluster {
	c := &Cluster{Brokers: brokers, tb: tb}
	c.client = c.Client()
	return c
}

// For returns the same cluster for a subtest.
func (c *Cluster) For(tb testing.TB) *Cluster {
	other := Connect(tb, c.Brokers...)
	other.Embedded = c.Embedded
	return other
}

// Address is the value for --brokers.
func (c *Cluster) Address() string { return strings.Join(c.Brokers, ",") }

// Client returns a new franz-go client, which is closed when the test ends.
func (c *Cluster) Client(options ...kgo.Opt) *kgo.Client {
	c.tb.Helper()
	client, err := kgo.NewClient(append([]kgo.Opt{
		kgo.SeedBrokers(c.Brokers...), kgo.MetadataMinAge(50 * time.Millisecond), kgo.ProducerLinger(0),
		kgo.RetryBackoffFn(func(int) time.Duration { return 50 * time.Millisecond }),
		kgo.FetchIsolationLevel(kgo.ReadCommitted()), kgo.FetchMaxWait(200 * time.Millisecond), kgo.UnknownTopicRetries(-1),
	}, options...)...)
	require.NoError(c.tb, err)
	c.tb.Cleanup(client.Close)
	return client
}

// Request makes any request of the cluster.
func (c *Cluster) Request(request kmsg.Request) kmsg.Response {
	c.tb.Helper()
	response, err := c.client.Request(c.tb.Context(), request)
	require.NoError(c.tb, err)
	return response
}

// CreateTopic takes settings such as "max.message.bytes=4096".
func (c *Cluster) CreateTopic(topic string, partitions int32, settings ...string) {
	c.tb.Helper()
	wanted := kmsg.CreateTopicsRequestTopic{Topic: topic, NumPartitions: partitions, ReplicationFactor: -1}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		wanted.Configs = append(wanted.Configs, kmsg.CreateTopicsRequestTopicConfig{Name: name, Value: &value})
	}
	response := c.Request(&kmsg.CreateTopicsRequest{Topics: []kmsg.CreateTopicsRequestTopic{wanted}, TimeoutMillis: 30_000})
	require.NoError(c.tb, kerr.ErrorForCode(response.(*kmsg.CreateTopicsResponse).Topics[0].ErrorCode))
	for _, seed := range c.client.SeedBrokers() {
		require.Eventually(c.tb, func() bool {
			response, err := seed.Request(c.tb.Context(), &kmsg.MetadataRequest{Topics: []kmsg.MetadataRequestTopic{{Topic: &topic}}})
			return err == nil && response.(*kmsg.MetadataResponse).Topics[0].ErrorCode == 0
		}, Patience, 2*time.Millisecond, "every broker learns of %s", topic)
	}
}

// Produce writes values without keys.
func (c *Cluster) Produce(topic string, values ...string) {
	c.tb.Helper()
	records := make([]*kgo.Record, len(values))
	for i, value := range values {
		records[i] = &kgo.Record{Topic: topic, Value: []byte(value)}
	}
	c.ProduceRecords(records...)
}

// ProduceRecords writes records, partitioned by their keys.
func (c *Cluster) ProduceRecords(records ...*kgo.Record) {
	c.tb.Helper()
	require.NoError(c.tb, c.client.ProduceSync(c.tb.Context(), records...).FirstErr())
}

// Await returns a topic's committed records once there are at least count.
func (c *Cluster) Await(topic string, count int) (records []*kgo.Record) {
	c.tb.Helper()
	c.Consume(topic, func(record *kgo.Record) bool {
		records = append(records, record)
		return len(records) < count
	})
	return records
}

// Consume reads a topic's committed records from the start, until more returns false.
func (c *Cluster) Consume(topic string, more func(*kgo.Record) bool, options ...kgo.Opt) {
	c.tb.Helper()
	ctx, cancel := context.WithTimeout(c.tb.Context(), Patience)
	defer cancel()
	client := c.Client(append(options, kgo.ConsumeTopics(topic))...)
	defer client.Close()
	for {
		for record := range client.PollFetches(ctx).RecordsAll() {
			if !more(record) {
				return
			}
		}
		require.NoError(c.tb, ctx.Err(), "waiting for records on %s", topic)
	}
}

// ReadAll returns every committed record that a topic holds now.
func (c *Cluster) ReadAll(topic string) (records []*kgo.Record) {
	c.tb.Helper()
	ends := c.Ends(topic)
	if len(ends) == 0 {
		return nil
	}
	c.Consume(topic, func(record *kgo.Record) bool {
		if !record.Attrs.IsControl() {
			records = append(records, record)
		}
		if record.Offset+1 >= ends[record.Partition] {
			delete(ends, record.Partition)
		}
		return len(ends) > 0
	}, kgo.KeepControlRecords())
	return records
}

// Ends returns the next offset of each partition that has been written to.
func (c *Cluster) Ends(topic string) map[int32]int64 {
	c.tb.Helper()
	var ends map[int32]int64
	require.Eventually(c.tb, func() bool {
		layout, err := (&kmsg.MetadataRequest{Topics: []kmsg.MetadataRequestTopic{{Topic: &topic}}}).RequestWith(c.tb.Context(), c.client)
		if err != nil {
			return false
		}
		described := layout.Topics[0]
		asked := kmsg.ListOffsetsRequestTopic{Topic: topic}
		for _, p := range described.Partitions {
			asked.Partitions = append(asked.Partitions, kmsg.ListOffsetsRequestTopicPartition{Partition: p.Partition, CurrentLeaderEpoch: -1, Timestamp: -1})
		}
		response, err := (&kmsg.ListOffsetsRequest{ReplicaID: -1, Topics: []kmsg.ListOffsetsRequestTopic{asked}}).RequestWith(c.tb.Context(), c.client)
		if err != nil || described.ErrorCode != 0 {
			return false
		}
		ends = map[int32]int64{}
		for _, answered := range response.Topics {
			for _, p := range answered.Partitions {
				if p.ErrorCode != 0 {
					return false
				} else if p.Offset > 0 {
					ends[p.Partition] = p.Offset
				}
			}
		}
		return true
	}, Patience, 20*time.Millisecond, "looking up the end of %s", topic)
	return ends
}

// Committed sums a group's committed offsets, or is -1 while the cluster cannot tell.
func (c *Cluster) Committed(group string) (sum int64) {
	c.tb.Helper()
	response, err := (&kmsg.OffsetFetchRequest{Group: group}).RequestWith(c.tb.Context(), c.client)
	if err != nil {
		return -1
	}
	for _, topic := range response.Topics {
		for _, p := range topic.Partitions {
			sum += max(0, p.Offset)
		}
	}
	return sum
}
