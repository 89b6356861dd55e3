package broker

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"
)

// Position is a place in every partition of a topic. The zero value is
// Earliest.
type Position struct {
	end bool
	at  time.Time
}

// The two ends of a topic. End lies after the last committed record.
var (
	Earliest = Position{}
	End      = Position{end: true}
)

// At is the place of each partition's first record stamped t or later.
func At(t time.Time) Position { return Position{at: t} }

// ParsePosition reads "earliest", "latest" or "end", a time in RFC 3339, a
// date in UTC, or a duration that counts back from now.
func ParsePosition(text string) (Position, error) {
	switch text {
	case "earliest":
		return Earliest, nil
	case "latest", "end":
		return End, nil
	}
	if ago, err := time.ParseDuration(text); err == nil {
		return At(time.Now().Add(-ago.Abs())), nil
	}
	const fromYAML = "2006-01-02 15:04:05 -0700 MST" // how a config file's unquoted time arrives
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", time.DateOnly, fromYAML} {
		if t, err := time.Parse(layout, text); err == nil {
			return At(t), nil
		}
	}
	return Position{}, fmt.Errorf("%q is not earliest, latest, end, a time such as 2026-03-05T08:00:00Z, a date, or an age such as 36h", text)
}

// offsets holds an offset for each of some partitions.
type offsets map[Partition]int64

func (o offsets) partitions() []Partition { return slices.SortedFunc(maps.Keys(o), comparePartitions) }

// Values that ListOffsets takes in place of a time, and isolation levels.
const (
	listEnd, listEarliest          = -1, -2
	readUncommitted, readCommitted = 0, 1
)

// locate finds a position's offsets, waiting out failures.
func (c *Client) locate(ctx context.Context, partitions []Partition, position Position) (found offsets, err error) {
	err = c.retry(ctx, "looking up offsets", func() error {
		if position == Earliest {
			found, err = c.listOffsets(ctx, partitions, listEarliest, readCommitted)
			return err
		}
		// The end comes first: it stands where no record is as late as the time.
		if found, err = c.listOffsets(ctx, partitions, listEnd, readCommitted); err != nil || position.end {
			return err
		}
		timed, err := c.listOffsets(ctx, partitions, max(0, position.at.UnixMilli()), readCommitted)
		for p, offset := range timed {
			if offset >= 0 {
				found[p] = offset
			}
		}
		return err
	})
	return found, err
}

func (c *Client) listOffsets(ctx context.Context, partitions []Partition, timestamp int64, isolation int8) (found offsets, err error) {
	defer func() {
		if err != nil {
			c.refresh(ctx, slices.Collect(maps.Keys(byTopic(partitions, partitionIndex)))...)
		}
	}()
	byLeader := map[string][]Partition{}
	for _, p := range partitions {
		leader, err := c.leader(p)
		if err != nil {
			return nil, err
		}
		byLeader[leader] = append(byLeader[leader], p)
	}
	found = offsets{}
	for leader, led := range byLeader {
		request := &kmsg.ListOffsetsRequest{ReplicaID: -1, IsolationLevel: isolation}
		for topic, asked := range byTopic(led, func(p Partition) kmsg.ListOffsetsRequestTopicPartition {
			return kmsg.ListOffsetsRequestTopicPartition{Partition: p.Index, CurrentLeaderEpoch: -1, Timestamp: timestamp}
		}) {
			request.Topics = append(request.Topics, kmsg.ListOffsetsRequestTopic{Topic: topic, Partitions: asked})
		}
		response, err := send[*kmsg.ListOffsetsResponse](ctx, c, leader, request)
		if err != nil {
			return nil, err
		}
		for _, topic := range response.Topics {
			for _, answer := range topic.Partitions {
				p := Partition{topic.Topic, answer.Partition}
				if err := codeError(answer.ErrorCode); err != nil {
					return nil, fmt.Errorf("partition %s: %w", p, err)
				}
				found[p] = answer.Offset
			}
		}
	}
	if len(found) < len(partitions) {
		return nil, errNoAnswer
	}
	return found, nil
}
