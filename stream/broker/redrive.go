package broker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"go.uber.org/zap"
)

// RedriveOptions say which dead letters are sent back, and where.
type RedriveOptions struct {
	Topic string // of the dead letters
	To    string // if empty, each goes to the topic that it came from
	// Group remembers how far earlier redrives got. Again ignores that.
	Group string
	Again bool
	Since Position
}

// Redriven counts what became of the dead letters.
type Redriven struct {
	Sent int `json:"sent"`
	Left int `json:"left"` // they could not be sent, and each was logged
}

// Redrive sends the dead letters that are there now back to be read again.
func (c *Client) Redrive(ctx context.Context, options RedriveOptions) (Redriven, error) {
	if err := c.requireTopics(ctx, []string{options.Topic}, nil); err != nil {
		return Redriven{}, err
	}
	partitions := c.partitions(options.Topic)
	next, err := c.locate(ctx, partitions, options.Since)
	if err != nil {
		return Redriven{}, err
	}
	// Letters that fail again land beyond this end, so they make no loop.
	end, err := c.locate(ctx, partitions, End)
	if err != nil {
		return Redriven{}, err
	}
	progress := &member{group: c.groupCoordinator(options.Group), generation: -1} // commits without joining
	done, err := committed(ctx, progress.group, partitions, false)
	if err != nil {
		return Redriven{}, err
	}
	for p, offset := range done {
		if !options.Again && offset <= end[p] {
			next[p] = max(next[p], offset)
		}
	}
	r := redrive{client: c, to: options.To, sinks: map[string]*Sink{}}
	err = c.readRange(ctx, options.Topic, next, end, func(records []Record) error {
		if err := r.send(ctx, records); err != nil {
			return err
		}
		return progress.commit(ctx, next)
	})
	return r.Redriven, err
}

type redrive struct {
	Redriven
	client *Client
	to     string
	sinks  map[string]*Sink
}

func (r *redrive) send(ctx context.Context, letters []Record) error {
	originals := map[string][]Record{}
	for i := range letters {
		original, err := r.original(ctx, ParseDeadLetter(&letters[i]))
		if errors.Is(err, errBeyondRecall) {
			r.Left++
			r.client.log.Error("dead letter not sent", zap.String("at", fmt.Sprintf("%s/%d", letters[i].Partition, letters[i].Offset)), zap.Error(err))
			continue
		} else if err != nil {
			return err
		}
		topic := cmp.Or(r.to, original.Partition.Topic)
		originals[topic] = append(originals[topic], Record{Key: original.Key, Value: original.Value, Headers: original.Headers})
	}
	for topic, records := range originals {
		if r.sinks[topic] == nil {
			sink, err := r.client.NewSink(ctx, SinkOptions{Topic: topic})
			if err != nil {
				return err
			}
			r.sinks[topic] = sink
		}
		if err := r.sinks[topic].Produce(ctx, records); err != nil {
			return err
		}
		r.Sent += len(records)
	}
	return nil
}

var errBeyondRecall = errors.New("the original is not to be had")

// original rebuilds the record behind a letter. Where the letter lacks part of
// it, it is read again from its source.
func (r *redrive) original(ctx context.Context, letter DeadLetter) (Record, error) {
	partition, offset, ok := parseSource(letter.Source)
	if !ok {
		return Record{}, fmt.Errorf("%w: the record has no %s header", errBeyondRecall, sourceHeader)
	}
	if !letter.Partial {
		return Record{Partition: partition, Key: letter.Key, Value: letter.Value, Headers: NewHeaders(letter.Headers...)}, nil
	}
	gone := fmt.Errorf("%w: the letter is partial, and %s is gone", errBeyondRecall, letter.Source)
	c := r.client
	if err := c.requireTopics(ctx, []string{partition.Topic}, nil); err != nil {
		return Record{}, err
	}
	if int(partition.Index) >= c.partitionCount(partition.Topic) {
		return Record{}, gone
	}
	end, err := c.locate(ctx, []Partition{partition}, End)
	if err != nil {
		return Record{}, err
	}
	var original *Record
	err = c.readRange(ctx, partition.Topic, offsets{partition: offset}, offsets{partition: min(offset+1, end[partition])}, func(records []Record) error {
		original = new(records[0])
		return nil
	})
	switch {
	case err != nil:
		return Record{}, err
	case original == nil || original.Err != nil || len(original.Value) != letter.Size:
		return Record{}, gone
	}
	return *original, nil
}

func parseSource(source string) (partition Partition, offset int64, ok bool) {
	parts := strings.Split(source, "/")
	if len(parts) != 3 {
		return Partition{}, 0, false
	}
	index, indexErr := strconv.ParseUint(parts[1], 10, 31)
	number, offsetErr := strconv.ParseUint(parts[2], 10, 62)
	return Partition{parts[0], int32(index)}, int64(number), parts[0] != "" && indexErr == nil && offsetErr == nil
}
