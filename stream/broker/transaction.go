package broker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kmsg"
	"golang.org/x/sync/errgroup"
)

var errCommitUnknown = errors.New("a transaction's outcome is unknown")

// transaction ties results, dead letters and offsets together. One follows
// another under the same id.
type transaction struct {
	coordinator
	identity identity
	opened   time.Time // zero between transactions
	included map[Partition]bool
}

func transactionalID(group string, p Partition) string {
	return fmt.Sprintf("%s.%s.%d", group, p.Topic, p.Index)
}

// takeOver claims a transactional id for each input partition, and writes under
// the first. Every worker's id thus belongs to a partition, whose next owner
// fences that worker and aborts its open transaction at once, where waiting for
// the timeout would hold up every reader of the output.
func (c *Client) takeOver(ctx context.Context, group string, partitions []Partition, timeout time.Duration) (*transaction, error) {
	claims, ctx := errgroup.WithContext(ctx)
	claims.SetLimit(16)
	transactions := make([]transaction, len(partitions))
	for i, p := range partitions {
		claims.Go(func() error {
			t := &transactions[i]
			t.client, t.kind, t.key = c, kafka.CoordinatorKeyTypeTransaction, transactionalID(group, p)
			request := kmsg.NewPtrInitProducerIDRequest()
			request.TransactionalID, request.TransactionTimeoutMillis = &t.key, int32(timeout.Milliseconds())
			response, err := insist(ctx, &t.coordinator, "claiming transactional ids", request,
				func(r *kmsg.InitProducerIDResponse) int16 { return r.ErrorCode })
			if err == nil {
				t.identity, t.included = identity{response.ProducerID, response.ProducerEpoch, true}, map[Partition]bool{}
			}
			return err
		})
	}
	return &transactions[0], claims.Wait()
}

func (t *transaction) open() {
	if t.opened.IsZero() {
		t.opened = time.Now()
	}
}

// include adds the queues' partitions to the transaction, before they are written.
func (t *transaction) include(ctx context.Context, queues []*queue) error {
	var added []Partition
	for _, q := range queues {
		if !t.included[q.Partition] {
			t.included[q.Partition] = true
			added = append(added, q.Partition)
		}
	}
	if len(added) == 0 {
		return nil
	}
	t.open()
	request := &kmsg.AddPartitionsToTxnRequest{TransactionalID: t.key, ProducerID: t.identity.id, ProducerEpoch: t.identity.epoch}
	for topic, indexes := range byTopic(added, partitionIndex) {
		request.Topics = append(request.Topics, kmsg.AddPartitionsToTxnRequestTopic{Topic: topic, Partitions: indexes})
	}
	_, err := insist(ctx, &t.coordinator, "opening a transaction", request, func(r *kmsg.AddPartitionsToTxnResponse) (code int16) {
		const notAttempted = 55 // given to the other partitions when one fails
		for _, topic := range r.Topics {
			for _, p := range topic.Partitions {
				if p.ErrorCode != 0 && (code == 0 || code == notAttempted) {
					code = p.ErrorCode
				}
			}
		}
		return code
	})
	return err
}

// commit ends the transaction with the input's offsets in it. The group refuses
// those from a member that it has replaced.
func (t *transaction) commit(ctx context.Context, m *member, reached offsets) error {
	const activity = "committing a transaction"
	t.open()
	_, err := insist(ctx, &t.coordinator, activity,
		&kmsg.AddOffsetsToTxnRequest{TransactionalID: t.key, ProducerID: t.identity.id, ProducerEpoch: t.identity.epoch, Group: m.group.key},
		func(r *kmsg.AddOffsetsToTxnResponse) int16 { return r.ErrorCode })
	if err != nil {
		return err
	}
	request := &kmsg.TxnOffsetCommitRequest{
		TransactionalID: t.key, ProducerID: t.identity.id, ProducerEpoch: t.identity.epoch,
		Group: m.group.key, Generation: m.generation, MemberID: m.id,
	}
	for topic, partitions := range byTopic(reached.partitions(), func(p Partition) kmsg.TxnOffsetCommitRequestTopicPartition {
		return kmsg.TxnOffsetCommitRequestTopicPartition{Partition: p.Index, Offset: reached[p], LeaderEpoch: -1}
	}) {
		request.Topics = append(request.Topics, kmsg.TxnOffsetCommitRequestTopic{Topic: topic, Partitions: partitions})
	}
	_, err = insist(ctx, m.group, activity, request, func(r *kmsg.TxnOffsetCommitResponse) (code int16) {
		for _, topic := range r.Topics {
			for _, p := range topic.Partitions {
				code = cmp.Or(code, p.ErrorCode)
			}
		}
		return code
	})
	if err != nil {
		return err
	}
	return t.client.retry(ctx, activity, func() error {
		err := t.end(ctx, true)
		// An unanswered request may yet arrive and end the next transaction
		// halfway. Only a new epoch rules that out.
		if err != nil && !isType[kafka.Error](err) {
			return permanent{fmt.Errorf("%w: %w", errCommitUnknown, err)}
		}
		return err
	})
}

func (t *transaction) end(ctx context.Context, commit bool) error {
	_, err := ask(ctx, &t.coordinator,
		&kmsg.EndTxnRequest{TransactionalID: t.key, ProducerID: t.identity.id, ProducerEpoch: t.identity.epoch, Commit: commit},
		func(r *kmsg.EndTxnResponse) int16 { return r.ErrorCode })
	if err == nil {
		t.opened = time.Time{}
		clear(t.included)
	}
	return err
}

// abandon aborts an open transaction if it can. If not, the next owner will.
func (t *transaction) abandon() {
	if !t.opened.IsZero() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = t.end(ctx, false)
	}
}
