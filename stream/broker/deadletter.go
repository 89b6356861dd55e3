package broker

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/deadpan/deadpan/stream"
)

// The headers of a dead letter, which follow the input's own.
const (
	headerPrefix = "deadpan."
	sourceHeader = headerPrefix + "source"
	reasonHeader = headerPrefix + "reason"
	// sizeHeader is present when the value is not whole, and gives its true size.
	sizeHeader = headerPrefix + "original-size"
)

const maxReasonBytes = 500

// DeadLetter is a record that the worker could not label.
type DeadLetter struct {
	Source  string // topic/partition/offset
	Reason  string
	Time    time.Time
	Key     []byte
	Value   []byte
	Headers []Header // the input's own
	// Partial says that Value was cut to fit the topic, or withheld. Size is
	// the length of the whole.
	Partial bool
	Size    int
}

// ParseDeadLetter reads a record of a dead-letter topic. Source is empty if it
// is not a dead letter.
func ParseDeadLetter(record *Record) DeadLetter {
	letter := DeadLetter{Time: record.Time, Key: record.Key, Value: record.Value, Size: len(record.Value)}
	for _, header := range record.Headers.List() {
		switch header.Key {
		case sourceHeader:
			letter.Source = string(header.Value)
		case reasonHeader:
			letter.Reason = string(header.Value)
		case sizeHeader:
			letter.Partial = true
			letter.Size, _ = strconv.Atoi(string(header.Value))
		default:
			letter.Headers = append(letter.Headers, header)
		}
	}
	return letter
}

func (d *DeadLetter) record() Record {
	headers := append(slices.Clip(d.Headers), Header{sourceHeader, []byte(d.Source)}, Header{reasonHeader, []byte(d.Reason)})
	if d.Partial {
		headers = append(headers, Header{sizeHeader, []byte(strconv.Itoa(d.Size))})
	}
	return Record{Key: d.Key, Value: d.Value, Headers: NewHeaders(headers...)}
}

// shrink gives up part of a letter that its topic refused, or returns false if
// nothing is left to give up. The source always stays.
func (d *DeadLetter) shrink() bool {
	const shortReason = 60
	switch {
	case len(d.Value) > 0:
		d.Value = d.Value[:len(d.Value)/2]
	case len(d.Headers) > 0 || string(d.Key) != d.Source:
		d.Headers, d.Key = nil, []byte(d.Source)
	case len(d.Reason) > shortReason:
		d.Reason = clip(d.Reason, shortReason)
	default:
		return false
	}
	d.Partial = true
	return true
}

func clip(text string, limit int) string {
	return strings.ToValidUTF8(text[:min(len(text), limit)], "")
}

// writeDeadLetters writes one letter for each message with a rejected outcome.
func (s *session) writeDeadLetters(ctx context.Context, batch *stream.Batch, inputs []Record) error {
	var letters []*DeadLetter
	previous := -1
	for i := range batch.Outcomes {
		outcome := &batch.Outcomes[i]
		if outcome.Kind != stream.Rejected || outcome.Message == previous {
			continue
		}
		previous = outcome.Message
		letter := ParseDeadLetter(&inputs[previous]) // drops the headers of an earlier rejection
		letter.Source, letter.Reason = batch.Messages[previous].Place.String(), clip(outcome.Err.Error(), maxReasonBytes)
		letter.Partial, letter.Size = s.pipeline.NoText() || inputs[previous].Err != nil, len(letter.Value)
		if s.pipeline.NoText() {
			letter.Value = []byte{}
		}
		letters = append(letters, &letter)
	}
	if len(letters) == 0 {
		return nil
	}
	summary := []zap.Field{zap.Int("count", len(letters)), zap.String("first", letters[0].Source), zap.String("reason", letters[0].Reason)}

	topic := s.sink.producer.topics[s.options.deadLetterTopic()]
	for len(letters) > 0 {
		sent := make(map[*Record]*DeadLetter, len(letters))
		for _, letter := range letters {
			record := letter.record()
			sent[&record] = letter
			topic.add(&record)
		}
		if err := s.sink.producer.flush(ctx); err != nil {
			return err
		}
		letters = letters[:0]
		for _, refused := range topic.takeRefusals() {
			if !sent[refused.record].shrink() {
				return permanent{refused.err}
			}
			letters = append(letters, sent[refused.record])
		}
	}
	s.client.log.Warn("wrote dead letters", append(summary, zap.String("topic", topic.name))...)
	return nil
}
