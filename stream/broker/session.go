package broker

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/deadpan/deadpan/stream"
)

const (
	commitInterval = 250 * time.Millisecond
	// Once the input is caught up, a transaction stays open this long at most
	// for batches that are already on their way.
	transactionLinger = 10 * time.Millisecond
)

// session is the stream.Source and stream.Sink of one generation.
type session struct {
	*Worker
	member      *member
	intake      context.Context
	stopIntake  context.CancelFunc
	fetcher     *fetcher
	finished    bool // every partition was read up to its stop
	unwritten   atomic.Int32
	sink        *Sink
	transaction *transaction

	// mutex guards uncommitted. With a transaction it is held through each
	// write, so that no commit can split a batch.
	mutex       sync.Mutex
	uncommitted offsets
	failure     error // of a write or commit; no transaction commits after one
}

// receipt travels with a batch.
type receipt struct {
	records  []Record // beside the batch's messages
	reached  offsets
	fetched  time.Time
	caughtUp bool
}

func (w *Worker) newSession(intake context.Context, m *member, partitions []Partition) (s *session, err error) {
	c, o := w.client, &w.options
	s = &session{Worker: w, member: m, intake: intake, uncommitted: offsets{}}
	c.refresh(intake, o.In...)
	if o.ExactlyOnce {
		if s.transaction, err = c.takeOver(intake, o.Group, partitions, min(max(o.SessionTimeout, 30*time.Second), 15*time.Minute)); err != nil {
			return nil, err
		}
	}
	start, err := s.resume(intake, partitions)
	if err != nil {
		return nil, err
	}
	p, err := c.newProducer(intake, o.Out.Compression, s.transaction, o.outputs()...)
	if err != nil {
		return nil, err
	}
	p.permit = m.confirm
	s.sink = &Sink{options: o.Out, producer: p}
	s.fetcher = c.newFetcher("reading the input", start, w.stop)
	s.fetcher.onExpired = func(count int64) { w.status.expired.Add(count) }
	w.status.setPhase(nil)
	w.status.noteWritten(start)
	if ends, err := c.listOffsets(intake, partitions, listEnd, readCommitted); err == nil {
		w.status.noteEnds(ends)
	}
	return s, nil
}

// resume returns where each partition is read from. A first offset is committed
// at once, or a successor would locate "latest" again and skip what came between.
func (s *session) resume(ctx context.Context, partitions []Partition) (offsets, error) {
	start, err := committed(ctx, s.group, partitions, true)
	if err != nil {
		return nil, err
	}
	fresh := slices.DeleteFunc(slices.Clone(partitions), func(p Partition) bool { _, known := start[p]; return known })
	if len(fresh) == 0 {
		return start, nil
	}
	first, err := s.client.locate(ctx, fresh, Earliest)
	if err != nil {
		return nil, err
	}
	for p := range first {
		first[p] = max(first[p], s.start[p])
	}
	maps.Copy(start, first)
	return start, s.member.commit(ctx, first)
}

func (s *session) run(ctx context.Context) error {
	defer s.fetcher.close()
	writing, fail := context.WithCancel(ctx)
	defer fail()
	s.intake, s.stopIntake = context.WithCancel(s.intake)
	defer s.stopIntake()

	drained, committer := make(chan struct{}), make(chan error, 1)
	go func() {
		err := s.keepCommitting(ctx, drained)
		fail()
		committer <- err
	}()
	err := s.pipeline.Run(writing, s, s)
	close(drained)
	commitErr := <-committer
	if s.transaction != nil {
		s.transaction.abandon()
	}
	switch {
	case errors.Is(err, context.Canceled):
		return cmp.Or(commitErr, err)
	case err == nil && commitErr == nil && s.finished:
		return errReachedUntil
	}
	return cmp.Or(err, commitErr)
}

// keepCommitting commits at intervals, and a last time when drained closes.
func (s *session) keepCommitting(ctx context.Context, drained <-chan struct{}) error {
	ticker := time.NewTicker(commitInterval)
	defer ticker.Stop()
	for {
		select {
		case <-drained:
			return s.commit(ctx)
		case <-ticker.C:
			if err := s.commit(ctx); err != nil {
				return err
			}
		}
	}
}

func (s *session) commit(ctx context.Context) error {
	s.mutex.Lock()
	if s.transaction != nil {
		defer s.mutex.Unlock()
		return s.commitTransaction(ctx)
	}
	reached := s.uncommitted
	s.uncommitted = offsets{}
	s.mutex.Unlock()
	if len(reached) == 0 {
		return nil
	}
	return s.member.commit(ctx, reached)
}

func (s *session) commitTransaction(ctx context.Context) error {
	if s.failure == nil && len(s.uncommitted) > 0 {
		s.failure = s.transaction.commit(ctx, s.member, s.uncommitted)
		clear(s.uncommitted)
	}
	return s.failure
}

// Read ends the stream, and so drains it, when intake stops.
func (s *session) Read(ctx context.Context, batch *stream.Batch) (err error) {
	r, reused := batch.Receipt.(*receipt)
	if !reused {
		r = &receipt{reached: offsets{}}
		batch.Receipt = r
	}
	clear(r.reached)
	clear(r.records)
	defer context.AfterFunc(ctx, s.stopIntake)() // a failed write ends the wait for input
	if r.records, err = s.fetcher.read(s.intake, r.records[:0], r.reached); err == nil {
		r.fetched, r.caughtUp = s.fetcher.fetched, s.fetcher.caughtUp()
		batch.Messages = appendMessages(batch.Messages, r.records)
		err = s.client.retry(s.intake, "asking the Schema Registry", func() error { return s.pipeline.Prepare(s.intake, batch) })
	} else {
		s.finished = errors.Is(err, io.EOF)
	}
	if err == nil {
		s.unwritten.Add(1)
	} else if s.intake.Err() != nil {
		return io.EOF
	}
	return err
}

// Write makes the batch's offsets committable only once its results and dead
// letters are acknowledged.
func (s *session) Write(ctx context.Context, batch *stream.Batch) error {
	r := batch.Receipt.(*receipt)
	write := s.writeAtLeastOnce
	if s.transaction != nil {
		write = s.writeExactlyOnce
	}
	if err := write(ctx, batch, r); err != nil {
		return err
	}
	s.status.noteWritten(r.reached)
	if s.options.OnBatch != nil && len(batch.Messages) > 0 {
		s.options.OnBatch(batch, time.Since(r.fetched))
	}
	return nil
}

func (s *session) writeAtLeastOnce(ctx context.Context, batch *stream.Batch, r *receipt) error {
	if err := s.produce(ctx, batch, r.records); err != nil {
		return err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	maps.Copy(s.uncommitted, r.reached)
	return nil
}

func (s *session) writeExactlyOnce(ctx context.Context, batch *stream.Batch, r *receipt) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.failure == nil {
		s.failure = s.produce(ctx, batch, r.records)
	}
	maps.Copy(s.uncommitted, r.reached)
	if last := s.unwritten.Add(-1) == 0; r.caughtUp && (last || time.Since(s.transaction.opened) >= transactionLinger) {
		return s.commitTransaction(ctx)
	}
	return s.failure
}

func (s *session) produce(ctx context.Context, batch *stream.Batch, inputs []Record) error {
	err := s.sink.writeOutcomes(ctx, batch, func(record *Record, outcome *stream.Outcome) {
		input := &inputs[outcome.Message]
		record.Headers = input.Headers
		if s.options.KeepKey && outcome.Kind == stream.Labelled {
			record.Key = input.Key
		}
		if s.options.KeepTime {
			record.Time = input.Time
		}
	})
	if err != nil {
		return err
	}
	return s.writeDeadLetters(ctx, batch, inputs)
}
