package broker

import (
	"context"
	"slices"

	"github.com/deadpan/deadpan/stream"
)

// SinkOptions say where and how a batch's outcomes are written.
type SinkOptions struct {
	Topic string
	// A deletion is a tombstone on Topic, unless one of these is set.
	SkipDeletes  bool
	DeletesTopic string
	Compression  Compression
	CreateTopics bool
}

func (o SinkOptions) topics() []string {
	if o.DeletesTopic != "" {
		return []string{o.Topic, o.DeletesTopic}
	}
	return []string{o.Topic}
}

// Sink is a stream.Sink that writes to a topic, waiting out any outage.
type Sink struct {
	options  SinkOptions
	producer *producer
	records  []Record // beside the batch's outcomes
	keys     []byte
}

// NewSink connects, and fails if a topic is missing.
func (c *Client) NewSink(ctx context.Context, options SinkOptions) (*Sink, error) {
	var creatable []string
	if options.CreateTopics {
		creatable = options.topics()
	}
	if err := c.requireTopics(ctx, options.topics(), creatable); err != nil {
		return nil, err
	}
	p, err := c.newProducer(ctx, options.Compression, nil, options.topics()...)
	if err != nil {
		return nil, err
	}
	return &Sink{options: options, producer: p}, nil
}

// Write returns once the broker has acknowledged the batch. An outcome that the
// topic will never take, such as one that is too large, becomes Rejected.
func (s *Sink) Write(ctx context.Context, batch *stream.Batch) error {
	return s.writeOutcomes(ctx, batch, func(*Record, *stream.Outcome) {})
}

// writeOutcomes lets adjust change each record before it is queued.
func (s *Sink) writeOutcomes(ctx context.Context, batch *stream.Batch, adjust func(*Record, *stream.Outcome)) error {
	results := s.producer.topics[s.options.Topic]
	deletions := results
	if s.options.DeletesTopic != "" {
		deletions = s.producer.topics[s.options.DeletesTopic]
	}
	s.reset(len(batch.Outcomes))
	for i := range batch.Outcomes {
		outcome, record, topic := &batch.Outcomes[i], &s.records[i], results
		switch {
		case outcome.Kind == stream.Labelled, outcome.Kind == stream.Deleted && len(batch.Record(outcome)) > 0: // a notice passed on unread
			record.Value = batch.Record(outcome)
		case outcome.Kind == stream.Deleted && !s.options.SkipDeletes:
			topic = deletions
		default:
			continue
		}
		record.Key, record.Offset = s.key(outcome.Post.ID), int64(i)
		adjust(record, outcome)
		topic.add(record)
	}
	if err := s.producer.flush(ctx); err != nil {
		return err
	}
	for _, refused := range append(results.takeRefusals(), deletions.takeRefusals()...) {
		outcome := &batch.Outcomes[refused.record.Offset]
		outcome.Kind, outcome.Err = stream.Rejected, refused.err
	}
	return nil
}

// Produce writes records as they are, and fails if the topic refuses one.
func (s *Sink) Produce(ctx context.Context, records []Record) error {
	topic := s.producer.topics[s.options.Topic]
	for i := range records {
		topic.add(&records[i])
	}
	err := s.producer.flush(ctx)
	if refusals := topic.takeRefusals(); err == nil && len(refusals) > 0 {
		return refusals[0].err
	}
	return err
}

func (s *Sink) reset(count int) {
	s.records, s.keys = slices.Grow(s.records[:0], count)[:count], s.keys[:0]
	clear(s.records)
}

func (s *Sink) key(id string) []byte {
	s.keys = append(s.keys, id...)
	return s.keys[len(s.keys)-len(id):]
}
