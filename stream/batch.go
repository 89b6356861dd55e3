// Package stream is the one loop behind every interface: read a batch,
// classify it, write it, commit it. Kafka, archives, HTTP and classify differ
// only in their Source and Sink.
package stream

import (
	"context"
	"iter"
	"strconv"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/stream/payload"
)

// Source fills batches, in order.
type Source interface {
	// Read appends messages to an empty batch, without waiting for more than
	// the first. It returns io.EOF, and no messages, at the end.
	Read(ctx context.Context, batch *Batch) error
}

// Sink takes classified batches, in the order in which they were read.
type Sink interface {
	// Write returns once the batch is safe, and keeps none of its memory.
	Write(ctx context.Context, batch *Batch) error
}

// SinkFunc is a function as a Sink.
type SinkFunc func(context.Context, *Batch) error

func (f SinkFunc) Write(ctx context.Context, batch *Batch) error { return f(ctx, batch) }

// Sinks gives each batch to several sinks in turn.
type Sinks []Sink

func (s Sinks) Write(ctx context.Context, batch *Batch) error {
	for _, sink := range s {
		if err := sink.Write(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

// Batch carries messages from a Source to a Sink. Its memory is reused.
type Batch struct {
	Messages []Message
	// Outcomes follow the order of Messages. A page of posts gives several.
	Outcomes []Outcome
	// Records holds the result records as JSON Lines.
	Records []byte
	// Receipt is the source's own note for the sink, such as the offsets to
	// commit. It survives reuse, so that a source can recycle buffers in it.
	Receipt any

	posts []payload.Post // one message's items
}

// Reset empties the batch for reuse.
func (b *Batch) Reset() {
	b.Messages, b.Outcomes, b.Records = b.Messages[:0], b.Outcomes[:0], b.Records[:0]
}

// Record returns an outcome's result record, without its line end.
func (b *Batch) Record(o *Outcome) []byte { return b.Records[o.recordStart:o.recordEnd] }

// Rejects yields each rejected message with the reason.
func (b *Batch) Rejects() iter.Seq2[*Message, error] {
	return func(yield func(*Message, error) bool) {
		for i := range b.Outcomes {
			if o := &b.Outcomes[i]; o.Kind == Rejected && !yield(&b.Messages[o.Message], o.Err) {
				return
			}
		}
	}
}

// Message is one unit of input.
type Message struct {
	Place Place
	Value []byte        // the original bytes
	Post  *payload.Post // set where the source has read it already, as from a table
	Err   error         // set where the source could not read it
	Text  bool          // Value is a post's text, even if it looks like JSON
}

// Place is where a message came from: "tweets/3/" and an offset, or
// "posts.jsonl:" and a line.
type Place struct {
	Prefix string
	Number int64
	Column int64 // set where another message starts earlier on the same line
}

// Append appends the place as records show it.
func (p Place) Append(dst []byte) []byte {
	return p.appendNumbers(append(dst, p.Prefix...))
}

func (p Place) appendNumbers(dst []byte) []byte {
	if dst = strconv.AppendInt(dst, p.Number, 10); p.Column > 0 {
		dst = strconv.AppendInt(append(dst, ':'), p.Column, 10)
	}
	return dst
}

func (p Place) String() string { return string(p.Append(nil)) }

// OutcomeKind says what became of an item.
type OutcomeKind uint8

// The kinds of outcome.
const (
	Labelled OutcomeKind = iota
	Deleted
	Skipped
	Rejected
)

// Outcome is what became of one item of a message.
type Outcome struct {
	Kind    OutcomeKind
	Message int          // index into Batch.Messages
	Post    payload.Post // its ID is set when Labelled or Deleted
	Err     error        // why it was Rejected

	// A summary of the record, when Labelled.
	Label  detector.Label
	Route  detector.Route
	Lang   string
	Scored bool
	Score  float64

	recordStart, recordEnd int
}

// Counts totals outcomes by kind.
type Counts [Rejected + 1]int64

// Add counts a batch's outcomes.
func (c *Counts) Add(batch *Batch) {
	for i := range batch.Outcomes {
		c[batch.Outcomes[i].Kind]++
	}
}
