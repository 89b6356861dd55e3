package broker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/compress"
	"github.com/twmb/franz-go/pkg/kmsg"
)

const (
	maxBatchBytes       = 900 << 10 // under Kafka's default limit even if nothing compresses
	brokerTimeoutMillis = 10_000    // under requestTimeout, so that the broker gives up first
	keptBytes           = 8 << 20   // of buffers for one topic, however many partitions share them
	outputRefresh       = 30 * time.Second
)

var errMadeAnew = errors.New("was made anew with fewer partitions")

// producer writes with acks=all. It numbers each partition's records and keeps
// one batch in flight there, so a retry neither repeats nor reorders. It serves
// one goroutine, and is spent once flush has failed.
type producer struct {
	client      *Client
	codec       compress.Codec
	identity    identity
	transaction *transaction // nil unless writing exactly once
	// permit is asked before each attempt to send.
	permit func(context.Context) error

	names     []string
	topics    map[string]*outTopic
	refreshed time.Time
	queued    []*queue
}

// outTopic is a topic being written.
type outTopic struct {
	producer *producer
	name     string
	limit    int // its max.message.bytes, or 0 if unknown
	indexes  []int
	queues   []*queue
	spare    int // where records without a key go
	refusals []refusal
}

// queue holds the records that wait for one partition.
type queue struct {
	Partition
	topic    *outTopic
	identity identity
	sequence int32
	records  []*Record
	most     int // lowered while looking for a record that the broker refuses
	batch    []byte
	inBatch  int // records in batch; a retry sends the same bytes
	err      error
}

// refusal is a record that its topic will never take.
type refusal struct {
	record *Record
	err    error
}

// newProducer writes to topics that are known to exist.
func (c *Client) newProducer(ctx context.Context, compression Compression, t *transaction, topics ...string) (p *producer, err error) {
	p = &producer{client: c, transaction: t, names: topics, topics: map[string]*outTopic{}, permit: func(context.Context) error { return nil }}
	if p.codec, err = compression.codec(); err != nil {
		return nil, err
	}
	if t != nil {
		p.identity = t.identity
	} else if err = c.retry(ctx, "registering as a producer", func() error { return p.renewIdentity(ctx) }); err != nil {
		return nil, err
	}
	for _, name := range topics {
		p.topics[name] = &outTopic{producer: p, name: name}
	}
	p.refresh(ctx)
	return p, nil
}

func (p *producer) renewIdentity(ctx context.Context) error {
	response, err := sendToAny[*kmsg.InitProducerIDResponse](ctx, p.client, kmsg.NewPtrInitProducerIDRequest())
	if err == nil {
		err = codeError(response.ErrorCode)
	}
	if err == nil {
		p.identity = identity{id: response.ProducerID, epoch: response.ProducerEpoch}
	}
	return err
}

// refresh picks up added partitions and changed limits.
func (p *producer) refresh(ctx context.Context) {
	p.refreshed = time.Now()
	p.client.refresh(ctx, p.names...)
	for name, t := range p.topics {
		t.limit = cmp.Or(p.client.messageLimit(ctx, name), t.limit)
		for i := len(t.queues); i < p.client.partitionCount(name); i++ {
			t.indexes = append(t.indexes, i)
			t.queues = append(t.queues, &queue{Partition: Partition{name, int32(i)}, topic: t, identity: p.identity})
		}
	}
}

// add queues a record, which must not change until flush returns.
func (t *outTopic) add(record *Record) {
	if size := batchHeaderBytes + record.size(); t.limit > 0 && size > t.limit {
		t.refuse(record, fmt.Errorf("%d bytes are over its max.message.bytes of %d", size, t.limit))
		return
	}
	index := t.spare % len(t.queues)
	if record.Key != nil {
		index = kafka.Murmur2Balancer{}.Balance(kafka.Message{Key: record.Key}, t.indexes...)
	}
	q := t.queues[index]
	if len(q.records) == 0 {
		q.most = math.MaxInt32
		t.producer.queued = append(t.producer.queued, q)
	}
	q.records = append(q.records, record)
}

func (t *outTopic) refuse(record *Record, cause error) {
	t.refusals = append(t.refusals, refusal{record, fmt.Errorf("topic %s refuses the record: %w", t.name, cause)})
}

// takeRefusals returns the records refused since the last call.
func (t *outTopic) takeRefusals() []refusal {
	refusals := t.refusals
	t.refusals = nil
	return refusals
}

// flush returns once each queued record is acknowledged or refused.
func (p *producer) flush(ctx context.Context) error {
	if len(p.queued) == 0 {
		return nil
	}
	if p.transaction != nil {
		if err := p.transaction.include(ctx, p.queued); err != nil {
			return err
		}
	}
	err := p.client.retry(ctx, "writing to "+strings.Join(p.names, ", "), func() error {
		for len(p.queued) > 0 {
			if err := p.sendRound(ctx); err != nil {
				p.client.refresh(ctx, p.names...)
				return err
			}
		}
		return nil
	})
	for _, t := range p.topics {
		t.spare++
	}
	if err == nil && time.Since(p.refreshed) > outputRefresh {
		p.refresh(ctx)
	}
	return err
}

// sendRound sends the next batch of every queue, to all leaders at once.
func (p *producer) sendRound(ctx context.Context) (failure error) {
	if err := p.permit(ctx); err != nil {
		return err
	}
	byLeader := map[string][]*queue{}
	for _, q := range p.queued {
		var leader string
		if leader, q.err = p.client.leader(q.Partition); q.err == nil {
			byLeader[leader] = append(byLeader[leader], q)
		} else if int(q.Index) >= p.client.partitionCount(q.Topic) {
			return permanent{fmt.Errorf("topic %s %w", q.Topic, errMadeAnew)}
		}
	}
	var requests sync.WaitGroup
	for leader, queues := range byLeader {
		requests.Go(func() { p.sendTo(ctx, leader, queues) })
	}
	requests.Wait()

	for _, q := range p.queued {
		if err := p.settle(ctx, q); err != nil && (failure == nil || mendable(failure)) {
			failure = err
		}
	}
	p.queued = slices.DeleteFunc(p.queued, func(q *queue) bool { return len(q.records) == 0 })
	return failure
}

// sendTo leaves the outcome in each queue's err.
func (p *producer) sendTo(ctx context.Context, leader string, queues []*queue) {
	request := &kmsg.ProduceRequest{Acks: -1, TimeoutMillis: brokerTimeoutMillis}
	if p.transaction != nil {
		request.TransactionID = &p.transaction.key
	}
	var response *kmsg.ProduceResponse
	var err error
	batches := map[string][]kmsg.ProduceRequestTopicPartition{}
	for _, q := range queues {
		err = cmp.Or(err, q.pack(p.codec))
		batches[q.Topic] = append(batches[q.Topic], kmsg.ProduceRequestTopicPartition{Partition: q.Index, Records: q.batch})
	}
	for topic, partitions := range batches {
		request.Topics = append(request.Topics, kmsg.ProduceRequestTopic{Topic: topic, Partitions: partitions})
	}
	if err == nil {
		response, err = send[*kmsg.ProduceResponse](ctx, p.client, leader, request)
	}
	answers := map[Partition]int16{}
	if err == nil {
		for _, topic := range response.Topics {
			for _, answer := range topic.Partitions {
				answers[Partition{topic.Topic, answer.Partition}] = answer.ErrorCode
			}
		}
	}
	for _, q := range queues {
		if code, answered := answers[q.Partition]; !answered {
			q.err = cmp.Or(err, errNoAnswer)
		} else if q.err = codeError(code); q.err != nil {
			q.err = fmt.Errorf("partition %s: %w", q.Partition, q.err)
		}
	}
}

func (q *queue) pack(codec compress.Codec) (err error) {
	if q.inBatch > 0 {
		return nil
	}
	room := min(maxBatchBytes, cmp.Or(q.topic.limit, maxBatchBytes)) - batchHeaderBytes
	for _, record := range q.records[:min(len(q.records), q.most)] {
		if room -= record.size(); room < 0 && q.inBatch > 0 {
			break
		}
		q.inBatch++
	}
	if q.batch, err = pack(q.batch, q.records[:q.inBatch], codec, q.identity, q.sequence); err != nil {
		return permanent{err}
	}
	return nil
}

// settle acts on the broker's answer to a queue's batch.
func (p *producer) settle(ctx context.Context, q *queue) error {
	switch {
	case q.err == nil || errors.Is(q.err, kafka.DuplicateSequenceNumber):
		q.sequence = (q.sequence + int32(q.inBatch)) & math.MaxInt32
		q.most = max(q.most, 2*q.inBatch)
		q.drop(q.inBatch)
	case isAny(q.err, kafka.MessageSizeTooLarge, kafka.RecordListTooLarge, kafka.InvalidRecord, kafka.InvalidTimestamp):
		// One record fails its whole batch, so halve it until that one is alone.
		if q.inBatch == 1 {
			q.topic.refuse(q.records[0], errors.Unwrap(q.err))
			q.drop(1)
		} else {
			q.most, q.inBatch = q.inBatch/2, 0
		}
	case p.transaction == nil && isAny(q.err, kafka.OutOfOrderSequenceNumber, kafka.UnknownProducerId, kafka.InvalidProducerEpoch):
		// The partition has forgotten this producer. The others have not, and
		// keep the old identity for their own retries.
		if q.identity == p.identity {
			if err := p.renewIdentity(ctx); err != nil {
				return err
			}
		}
		q.identity, q.sequence, q.inBatch = p.identity, 0, 0
		return errors.New("partition " + q.String() + " has forgotten this producer")
	default:
		return q.err
	}
	return nil
}

func (q *queue) drop(count int) {
	q.records, q.inBatch = slices.Delete(q.records, 0, count), 0
	if len(q.records) == 0 && cap(q.batch) > keptBytes/len(q.topic.queues) {
		q.records, q.batch = nil, nil
	}
}
