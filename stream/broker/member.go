package broker

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// member is a worker's place in one generation of its group.
type member struct {
	group      *coordinator
	id         string
	generation int32
	lease      time.Duration
	confirmed  time.Time
}

func (c *Client) groupCoordinator(group string) *coordinator {
	return &coordinator{client: c, kind: kafka.CoordinatorKeyTypeConsumer, key: group}
}

// displaced reports whether err means that the partitions may have another
// owner, or that the producer's state is lost. Joining again mends both.
func displaced(err error) bool {
	return isAny(err, kafka.UnknownMemberId, kafka.IllegalGeneration, kafka.RebalanceInProgress, kafka.GroupIdNotFound,
		kafka.ProducerFenced, kafka.InvalidProducerEpoch, kafka.InvalidProducerIDMapping, kafka.InvalidTransactionState,
		kafka.TransactionCoordinatorFenced, kafka.OutOfOrderSequenceNumber, kafka.UnknownProducerId, errCommitUnknown, errMadeAnew)
}

// confirm checks that the partitions are still this member's, unless that was
// done within the lease. A worker that wakes from a freeze thus drops its stale
// results, which could otherwise follow a newer owner's tombstone. It also keeps
// the session alive while a drain waits for the output.
func (m *member) confirm(ctx context.Context) error {
	asked := time.Now()
	if asked.Sub(m.confirmed) < m.lease {
		return nil
	}
	_, err := ask(ctx, m.group, &kmsg.HeartbeatRequest{Group: m.group.key, Generation: m.generation, MemberID: m.id},
		func(r *kmsg.HeartbeatResponse) int16 { return r.ErrorCode })
	if err != nil && !errors.Is(err, kafka.RebalanceInProgress) { // a rebalance waits for this member
		return err
	}
	m.confirmed = asked
	return nil
}

func (m *member) commit(ctx context.Context, reached offsets) error {
	request := &kmsg.OffsetCommitRequest{Group: m.group.key, Generation: m.generation, MemberID: m.id}
	for topic, partitions := range byTopic(reached.partitions(), func(p Partition) kmsg.OffsetCommitRequestTopicPartition {
		return kmsg.OffsetCommitRequestTopicPartition{Partition: p.Index, Offset: reached[p], LeaderEpoch: -1}
	}) {
		request.Topics = append(request.Topics, kmsg.OffsetCommitRequestTopic{Topic: topic, Partitions: partitions})
	}
	_, err := insist(ctx, m.group, "committing offsets of group "+m.group.key, request, func(r *kmsg.OffsetCommitResponse) (code int16) {
		for _, topic := range r.Topics {
			for _, p := range topic.Partitions {
				code = cmp.Or(code, p.ErrorCode)
			}
		}
		return code
	})
	return err
}

// committed returns the group's offsets for those partitions that have one. If
// stable, it waits for transactions that would change them.
func committed(ctx context.Context, group *coordinator, partitions []Partition, stable bool) (offsets, error) {
	request := &kmsg.OffsetFetchRequest{Group: group.key, RequireStable: stable}
	for topic, indexes := range byTopic(partitions, partitionIndex) {
		request.Topics = append(request.Topics, kmsg.OffsetFetchRequestTopic{Topic: topic, Partitions: indexes})
	}
	found := offsets{}
	_, err := insist(ctx, group, "reading offsets of group "+group.key, request, func(r *kmsg.OffsetFetchResponse) int16 {
		clear(found)
		code := r.ErrorCode
		for _, topic := range r.Topics {
			for _, p := range topic.Partitions {
				if code = cmp.Or(code, p.ErrorCode); p.Offset >= 0 {
					found[Partition{topic.Topic, p.Partition}] = p.Offset
				}
			}
		}
		if kafka.Error(code) == kafka.GroupIdNotFound {
			return 0
		}
		return code
	})
	return found, err
}
