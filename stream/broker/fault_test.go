package broker_test

import (
	"context"
	"net"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/deadpan/deadpan/stream/broker"
	"github.com/deadpan/deadpan/stream/broker/brokertest"
)

// newFaultRig always uses the embedded broker, which can be told to fail.
func newFaultRig(t *testing.T, partitions int32, outSettings ...string) *rig {
	return rigOn(t, brokertest.Start(t, kfake.NumBrokers(3)), partitions, outSettings...)
}

const always = -1

func (r *rig) fail(key kmsg.Key, topic string, err *kerr.Error, count int) *kfake.FaultHandle {
	return r.Embedded.Fault(kfake.Fault{Keys: []kmsg.Key{key}, Topic: topic, Err: err, Count: count})
}

func (r *rig) awaitTrouble(worker running, reason string) {
	r.t.Helper()
	r.eventually("not ready: "+reason, func() bool {
		err := worker.Ready()
		return err != nil && strings.Contains(err.Error(), reason)
	})
}

func TestNoCommitPassesARefusedWrite(t *testing.T) {
	inBothModes(t, func(t *testing.T, exactlyOnce bool) {
		r := newFaultRig(t, 1)
		r.options.ExactlyOnce = exactlyOnce
		worker := r.start(r.options)
		r.feed(0, 40)
		r.eventually("40 are committed", func() bool { return r.Committed(r.options.Group) == 40 })

		fault := r.fail(kmsg.Produce, r.out, kerr.NotEnoughReplicas, always)
		r.feed(40, 100)
		r.awaitTrouble(worker, "Not Enough Replicas")
		r.eventually("the lag shows", func() bool { return worker.Lag()[broker.Partition{Topic: r.in}] == 60 })
		require.NoError(t, worker.stop())
		assert.EqualValues(t, 40, r.Committed(r.options.Group))

		fault.Remove()
		r.runToEnd()
		r.requireEachOnce(0, 100)
	})
}

func TestNoCommitPassesARefusedDeadLetter(t *testing.T) {
	inBothModes(t, func(t *testing.T, exactlyOnce bool) {
		r := newFaultRig(t, 1)
		r.options.ExactlyOnce = exactlyOnce
		r.Produce(r.in, `{"text":`, tweet(0))
		fault := r.fail(kmsg.Produce, r.dlq(), kerr.TopicAuthorizationFailed, always)
		err := r.start(r.options).wait()
		require.ErrorContains(t, err, r.dlq())
		assert.Contains(t, broker.Remedy(err), "Write")
		assert.Zero(t, r.Committed(r.options.Group))

		fault.Remove()
		r.runToEnd()
		assert.Len(t, r.ReadAll(r.dlq()), 1)
		if exactlyOnce {
			r.requireEachOnce(0, 1)
		}
	})
}

func TestPassingFaultsRepeatNothing(t *testing.T) {
	inBothModes(t, func(t *testing.T, exactlyOnce bool) {
		r := newFaultRig(t, 3)
		r.options.ExactlyOnce = exactlyOnce
		r.feed(0, 500)
		// A write that times out has been appended all the same.
		timeouts := r.fail(kmsg.Produce, r.out, kerr.RequestTimedOut, 4)
		r.fail(kmsg.Fetch, r.in, kerr.NotLeaderForPartition, 3)
		r.fail(kmsg.ListOffsets, r.in, kerr.LeaderNotAvailable, 2)
		r.fail(kmsg.OffsetCommit, "", kerr.NotCoordinator, 2)
		r.fail(kmsg.AddPartitionsToTxn, "", kerr.ConcurrentTransactions, 2)
		r.fail(kmsg.EndTxn, "", kerr.CoordinatorLoadInProgress, 2)
		r.runToEnd()
		assert.Equal(t, 4, timeouts.Hits())
		r.requireEachOnce(0, 500)
	})
}

func TestLeaderChangesAreFollowed(t *testing.T) {
	inBothModes(t, func(t *testing.T, exactlyOnce bool) {
		r := newFaultRig(t, 6)
		r.options.ExactlyOnce = exactlyOnce
		worker := r.start(r.options)
		for sent := 0; sent < 500; sent += 100 {
			r.feed(sent, sent+100)
			r.Embedded.ShufflePartitionLeaders()
			r.Await(r.out, sent+1)
		}
		r.Await(r.out, 500)
		require.NoError(t, worker.stop())
		r.requireEachOnce(0, 500)
	})
}

func TestAForgottenProducerStartsAfresh(t *testing.T) {
	inBothModes(t, func(t *testing.T, exactlyOnce bool) {
		r := newFaultRig(t, 2)
		r.options.ExactlyOnce = exactlyOnce
		r.feed(0, 100)
		fault := r.fail(kmsg.Produce, r.out, kerr.UnknownProducerID, 1)
		r.runToEnd()
		assert.Equal(t, 1, fault.Hits())
		r.requireEachOnce(0, 100)
	})
}

func TestALostTransactionIsDoneAgain(t *testing.T) {
	t.Parallel()
	for key, err := range map[kmsg.Key]*kerr.Error{kmsg.TxnOffsetCommit: kerr.IllegalGeneration, kmsg.EndTxn: kerr.ProducerFenced} {
		r := newFaultRig(t, 2)
		r.options.ExactlyOnce = true
		r.feed(0, 100)
		fault := r.fail(key, "", err, 1)
		r.runToEnd()
		assert.Equal(t, 1, fault.Hits())
		r.requireEachOnce(0, 100)
	}
}

func TestAnOpenTransactionIsAbortedByThePartitionsNextOwner(t *testing.T) {
	t.Parallel()
	r := newRig(t, 3)
	r.options.ExactlyOnce = true
	dead := r.Client(kgo.TransactionalID(r.options.Group+"."+r.in+".2"), kgo.TransactionTimeout(10*time.Minute))
	require.NoError(t, dead.BeginTransaction())
	require.NoError(t, dead.ProduceSync(t.Context(), &kgo.Record{Topic: r.out, Value: []byte(tweet(0))}).FirstErr())
	r.feed(0, 100)
	r.runToEnd()
	r.requireEachOnce(0, 100)
	assert.Error(t, dead.EndTransaction(t.Context(), kgo.TryCommit))
}

func TestADisplacedWorkerWritesNothingStale(t *testing.T) {
	t.Parallel()
	r := newFaultRig(t, 1)
	r.feed(0, 10)
	// Only the check before a write uses this version; the group's own beats go on.
	fault := r.Embedded.Fault(kfake.Fault{
		Keys: []kmsg.Key{kmsg.Heartbeat}, Err: kerr.UnknownMemberID, Count: always,
		When: func(request kmsg.Request) bool { return request.GetVersion() == 3 },
	})
	worker := r.start(r.options)
	require.NoError(t, fault.Wait(t.Context(), 2))
	assert.Empty(t, r.ReadAll(r.out))
	fault.Remove()
	r.Await(r.out, 10)
	require.NoError(t, worker.stop())
	r.requireEachOnce(0, 10)
}

func TestAnUnknownSizeLimitIsFoundByTrying(t *testing.T) {
	inBothModes(t, func(t *testing.T, exactlyOnce bool) {
		r := newFaultRig(t, 1, "max.message.bytes=4096")
		r.options.ExactlyOnce = exactlyOnce
		r.fail(kmsg.DescribeConfigs, "", kerr.TopicAuthorizationFailed, always)
		r.requireOversizedIsDeadLettered()
	})
}

func TestCompactedGapsAreSteppedOver(t *testing.T) {
	t.Parallel()
	r := newFaultRig(t, 1)
	r.in += "-compacted"
	r.options.In = []string{r.in}
	r.CreateTopic(r.in, 1, "cleanup.policy=compact")
	for range 3 {
		for _, record := range r.tweets(0, 4) {
			r.ProduceRecords(record)
		}
		r.feed(4, 10)
	}
	r.feed(10, 11)
	r.Embedded.Compact()
	require.Len(t, r.ReadAll(r.in), 11)
	r.runToEnd()
	r.requireEachOnce(0, 11)
}

func TestAnOutageIsWaitedOut(t *testing.T) {
	inBothModes(t, func(t *testing.T, exactlyOnce bool) {
		r := rigOn(t, brokertest.Start(t), 1)
		r.options.ExactlyOnce = exactlyOnce
		worker := r.start(r.options)
		r.feed(100, 150)
		r.eventually("all is committed", func() bool { return r.Committed(r.options.Group) == 50 })

		r.Embedded.Close()
		r.awaitTrouble(worker, r.Address())
		_, portText, _ := net.SplitHostPort(r.Address())
		port, _ := strconv.Atoi(portText)
		r.Cluster = brokertest.Start(t, kfake.Ports(port), kfake.SeedTopics(1, r.in, r.out, r.dlq()))
		r.eventually("ready again, though idle", func() bool { return worker.Ready() == nil })

		r.feed(0, 10)
		r.Await(r.out, 10)
		require.NoError(t, worker.stop())
		r.requireEachOnce(0, 10)
	})
}

func TestAnUnreachableBrokerIsNamed(t *testing.T) {
	t.Parallel()
	gone := brokertest.Start(t)
	gone.Embedded.Close()
	client, err := broker.NewClient(broker.Config{Brokers: gone.Brokers, ConnectTimeout: 500 * time.Millisecond})
	require.NoError(t, err)
	defer client.Close()
	_, err = client.NewSink(t.Context(), broker.SinkOptions{Topic: "out"})
	require.ErrorContains(t, err, gone.Address())
	assert.NotErrorIs(t, err, context.Canceled)
}

func TestAnOutputMadeAnewIsFollowed(t *testing.T) {
	t.Parallel()
	r := newFaultRig(t, 4)
	worker := r.start(r.options)
	r.feed(100, 150)
	r.eventually("all is committed", func() bool { return r.Committed(r.options.Group) == 50 })
	require.NoError(t, r.Embedded.DeleteTopic(r.out))
	r.CreateTopic(r.out, 1)
	r.feed(0, 50)
	r.eventually("the rest is committed", func() bool { return r.Committed(r.options.Group) == 100 })
	require.NoError(t, worker.stop())
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(idsOf(t, r.ReadAll(r.out))))), 50)
}
