package broker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kmsg"
	"go.uber.org/zap"
)

const (
	// One fetch from each broker is in flight, however many partitions it leads.
	fetchBytes          = 2 << 20
	fetchPartitionBytes = 1 << 20
	fetchWait           = 500 * time.Millisecond

	noStop = math.MaxInt64
)

// cursor is the place reached in one partition.
type cursor struct {
	Partition
	next, stop int64
	end        int64     // of the committed records, when last fetched
	served     time.Time // when it last got records
	failures   int
	err        error
}

// errand is the outcome of one fetch, or of one attempt at recovery. An errand
// owns its cursors until it is collected.
type errand struct {
	leader  string // empty for a recovery
	cursors []*cursor
	batches []packed
	fetched time.Time
}

// fetcher reads the committed records of some partitions, each in order.
type fetcher struct {
	client    *Client
	activity  string
	onExpired func(count int64)

	idle    []*cursor
	busy    map[string]bool // leaders with a fetch in flight
	away    int             // errands in flight
	back    chan errand
	failing map[*cursor]bool
	behind  map[*cursor]bool

	fetched time.Time // when the waiting batches arrived
	waiting []packed
	current unpacker
}

// newFetcher reads from the offsets in start up to those in stop, if not nil.
// A partition that stop leaves out has nothing to read.
func (c *Client) newFetcher(activity string, start, stop offsets) *fetcher {
	f := &fetcher{
		client: c, activity: activity, onExpired: func(int64) {},
		busy: map[string]bool{}, back: make(chan errand), failing: map[*cursor]bool{}, behind: map[*cursor]bool{},
	}
	for _, p := range start.partitions() {
		next := &cursor{Partition: p, next: start[p], stop: noStop}
		if stop != nil {
			next.stop = stop[p]
		}
		f.idle = append(f.idle, next)
	}
	return f
}

// readLimits bound one read. A batch is in flight for each core, so they shrink
// as the cores grow, and memory stays the same.
func readLimits() (records, bytes int) {
	shares := min(max(runtime.GOMAXPROCS(0), 8), 128)
	return 16384 / shares, 8 << 20 / shares
}

// read appends the records at hand, waiting only if there is no progress at
// all, and notes in reached where reading would go on. Markers and gaps are
// progress without records. It returns io.EOF once every cursor has stopped.
// Every call takes the same ctx, whose end releases the fetches in flight.
func (f *fetcher) read(ctx context.Context, records []Record, reached offsets) ([]Record, error) {
	for ctx.Err() == nil && !f.holding() {
		if err := f.collect(ctx); err != nil {
			return records, err
		}
	}
	if err := ctx.Err(); err != nil {
		return records, err
	}
	var record Record
	readRecords, readBytes := readLimits()
	for size := 0; f.holding() && size < readBytes && len(records) < readRecords; {
		if f.current.left == 0 {
			f.current, f.waiting = f.waiting[0].open(), f.waiting[1:]
		}
		for size < readBytes && len(records) < readRecords && f.current.next(&record) {
			records = append(records, record)
			size += record.size()
		}
		if f.current.left > 0 {
			reached[f.current.partition] = f.current.from
		} else {
			reached[f.current.partition] = f.current.to
		}
	}
	return records, nil
}

func (f *fetcher) holding() bool { return f.current.left > 0 || len(f.waiting) > 0 }

// caughtUp reports whether all that the brokers last offered has been read.
func (f *fetcher) caughtUp() bool { return !f.holding() && len(f.behind) == 0 }

func (f *fetcher) close() { f.client.troubles.end(f.activity, false) }

// collect waits for one errand and sends its cursors out again.
func (f *fetcher) collect(ctx context.Context) error {
	if f.dispatch(ctx); f.away == 0 {
		return io.EOF
	}
	var done errand
	select {
	case done = <-f.back:
	case <-ctx.Done():
		return ctx.Err()
	}
	f.away--
	delete(f.busy, done.leader)
	f.waiting, f.fetched = done.batches, done.fetched

	var failed []*cursor
	for _, c := range done.cursors {
		delete(f.behind, c)
		switch {
		case c.err == nil:
			f.idle = append(f.idle, c)
			if done.leader != "" || c.next >= c.stop {
				c.failures = 0
				delete(f.failing, c)
			}
			if c.next < min(c.end, c.stop) {
				f.behind[c] = true
			}
		case mendable(c.err) || errors.Is(c.err, kafka.OffsetOutOfRange):
			f.failing[c] = true
			f.client.troubles.report(f.activity, c.err)
			failed = append(failed, c)
		default:
			return fmt.Errorf("%s: %w", f.activity, c.err)
		}
	}
	if len(f.failing) == 0 {
		f.client.troubles.end(f.activity, true)
	}
	if len(failed) > 0 {
		f.start(ctx, errand{cursors: failed}, f.mend)
	}
	f.dispatch(ctx)
	return nil
}

// dispatch starts a fetch from each free leader of an idle cursor.
func (f *fetcher) dispatch(ctx context.Context) {
	byLeader := map[string][]*cursor{}
	var leaderless []*cursor
	f.idle = slices.DeleteFunc(f.idle, func(c *cursor) bool {
		leader, err := f.client.leader(c.Partition)
		switch {
		case c.next >= c.stop:
		case err != nil:
			c.err = err
			leaderless = append(leaderless, c)
		case f.busy[leader]:
			return false
		default:
			byLeader[leader] = append(byLeader[leader], c)
		}
		return true
	})
	for leader, cursors := range byLeader {
		f.busy[leader] = true
		f.start(ctx, errand{leader: leader, cursors: cursors}, f.fetch)
	}
	if len(leaderless) > 0 {
		f.start(ctx, errand{cursors: leaderless}, func(context.Context, *errand) {})
	}
}

func (f *fetcher) start(ctx context.Context, e errand, run func(context.Context, *errand)) {
	f.away++
	go func() {
		run(ctx, &e)
		select {
		case f.back <- e:
		case <-ctx.Done():
		}
	}()
}

func (f *fetcher) fetch(ctx context.Context, e *errand) {
	// The broker fills its answer in the order asked, so those that have waited
	// longest go first.
	slices.SortStableFunc(e.cursors, func(a, b *cursor) int { return a.served.Compare(b.served) })
	request := kmsg.NewPtrFetchRequest()
	request.ReplicaID, request.SessionEpoch, request.IsolationLevel = -1, -1, readCommitted
	request.MinBytes, request.MaxBytes, request.MaxWaitMillis = 1, fetchBytes, int32(fetchWait.Milliseconds())
	asked := make(map[Partition]*cursor, len(e.cursors))
	for i, c := range e.cursors {
		asked[c.Partition] = c
		if i == 0 || c.Topic != e.cursors[i-1].Topic {
			request.Topics = append(request.Topics, kmsg.FetchRequestTopic{Topic: c.Topic})
		}
		topic := &request.Topics[len(request.Topics)-1]
		topic.Partitions = append(topic.Partitions, kmsg.FetchRequestTopicPartition{
			Partition: c.Index, FetchOffset: c.next, PartitionMaxBytes: fetchPartitionBytes, CurrentLeaderEpoch: -1, LogStartOffset: -1,
		})
	}
	response, err := send[*kmsg.FetchResponse](ctx, f.client, e.leader, request)
	if err == nil {
		err = codeError(response.ErrorCode)
	}
	if err != nil {
		for _, c := range e.cursors {
			c.err = err
		}
		return
	}
	e.fetched = time.Now()
	for _, topic := range response.Topics {
		for i := range topic.Partitions {
			if c := asked[Partition{topic.Topic, topic.Partitions[i].Partition}]; c != nil {
				e.take(c, &topic.Partitions[i])
			}
		}
	}
}

func (e *errand) take(c *cursor, answer *kmsg.FetchResponseTopicPartition) {
	if err := codeError(answer.ErrorCode); err != nil {
		c.err = fmt.Errorf("partition %s: %w", c.Partition, err)
		return
	}
	c.end = answer.LastStableOffset
	var batches []packed
	if batches, c.err = splitBatches(c.Partition, answer, c.next, c.stop); len(batches) > 0 {
		c.next, c.served = batches[len(batches)-1].to, e.fetched
		e.batches = append(e.batches, batches...)
	}
}

// mend waits, finds the leaders again, and moves cursors that have fallen
// outside their partitions.
func (f *fetcher) mend(ctx context.Context, e *errand) {
	var topics []string
	var outside []Partition
	for _, c := range e.cursors {
		c.failures++
		topics = append(topics, c.Topic)
		if errors.Is(c.err, kafka.OffsetOutOfRange) {
			outside = append(outside, c.Partition)
		}
		c.err = nil
	}
	if pause(ctx, e.cursors[0].failures) != nil {
		return
	}
	f.client.refresh(ctx, topics...)
	first, firstErr := f.client.listOffsets(ctx, outside, listEarliest, readUncommitted)
	end, endErr := f.client.listOffsets(ctx, outside, listEnd, readUncommitted)
	if cmp.Or(firstErr, endErr) != nil {
		return
	}
	e.fetched = time.Now()
	for _, c := range e.cursors {
		earliest, found := first[c.Partition]
		place := []zap.Field{zap.Stringer("partition", c.Partition), zap.Int64("offset", c.next), zap.Int64("resuming_at", earliest)}
		switch {
		case found && c.next < earliest:
			count := min(earliest, c.stop) - c.next
			f.client.log.Error("offsets expired: retention removed records before they were read", append(place, zap.Int64("count", count))...)
			f.onExpired(count)
		case found && c.next > end[c.Partition]:
			f.client.log.Error("offset is past the partition's end: it was truncated or made anew, and is read from its start", place...)
		default:
			continue
		}
		c.next = min(earliest, c.stop)
		e.batches = append(e.batches, packed{partition: c.Partition, to: c.next})
	}
}
