package stream

import (
	"context"
	"time"
)

// Pace is a Sink that only waits, so that the sinks after it get about rate
// posts a second. It does not make up for a stall with a burst.
func Pace(rate float64) Sink {
	const catchUp = 100 * time.Millisecond
	var due time.Time
	return SinkFunc(func(ctx context.Context, batch *Batch) error {
		now := time.Now()
		if now.Sub(due) > catchUp {
			due = now
		}
		wait := due.Sub(now)
		var counts Counts
		counts.Add(batch)
		due = due.Add(time.Duration(float64(counts[Labelled]) / rate * float64(time.Second)))
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
			return nil
		}
	})
}
