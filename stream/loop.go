package stream

import (
	"context"
	"errors"
	"io"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Run moves batches from source to sink, classifying on every core and keeping
// their order, until the source ends or a step fails. A bounded number of
// batches is in flight, so a slow sink holds the source back.
//
// When the source returns an error, io.EOF included, every batch read before
// it is still written: a source drains the loop by ending. Cancelling ctx
// abandons the batches in flight.
func (p *Pipeline) Run(ctx context.Context, source Source, sink Sink) error {
	type job struct {
		batch Batch
		done  chan struct{}
	}
	inFlight := runtime.GOMAXPROCS(0) + 2 // one being read, one being written
	free, ordered := make(chan *job, inFlight), make(chan *job, inFlight)
	for range inFlight {
		free <- &job{done: make(chan struct{}, 1)}
	}

	group, ctx := errgroup.WithContext(ctx)
	var readErr error
	group.Go(func() error {
		defer close(ordered)
		for {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case next := <-free:
				next.batch.Reset()
				if readErr = source.Read(ctx, &next.batch); readErr != nil {
					return nil
				}
				if readErr = p.Prepare(ctx, &next.batch); readErr != nil {
					return nil
				}
				ordered <- next
				group.Go(func() error {
					p.Process(&next.batch)
					next.done <- struct{}{}
					return nil
				})
			}
		}
	})
	group.Go(func() error {
		for next := range ordered {
			<-next.done
			p.warn(&next.batch)
			if err := sink.Write(ctx, &next.batch); err != nil {
				return err
			}
			free <- next
		}
		return nil
	})
	if err := group.Wait(); err != nil || errors.Is(readErr, io.EOF) {
		return err
	}
	return readErr
}

func (p *Pipeline) warn(batch *Batch) {
	for i := range batch.Outcomes {
		if o := &batch.Outcomes[i]; o.Post.Problem != nil && p.options.Warn != nil {
			p.options.Warn(batch.Messages[o.Message].Place, o.Post.Problem)
		}
	}
}
