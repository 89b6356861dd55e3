package broker

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"
)

const (
	firstPause = 2 * time.Millisecond
	lastPause  = time.Second
	// Failures shorter than this are routine: a new leader, a closing transaction.
	troubleGrace   = 500 * time.Millisecond
	troubleLogRate = 15 * time.Second
)

// retry calls try until it succeeds, ctx ends, or it fails beyond mending.
// The activity reads as in "writing to topic x".
func (c *Client) retry(ctx context.Context, activity string, try func() error) error {
	var last error
	for failures := 0; ; failures++ {
		err := try()
		switch {
		case err == nil:
			c.troubles.end(activity, true)
			return nil
		case ctx.Err() != nil && last != nil:
			err = fmt.Errorf("%w: %w", ctx.Err(), last)
		case ctx.Err() == nil && mendable(err):
			last = err
			c.troubles.report(activity, err)
			if pause(ctx, failures) == nil {
				continue
			}
			err = fmt.Errorf("%w: %w", ctx.Err(), err)
		}
		c.troubles.end(activity, false)
		return fmt.Errorf("%s: %w", activity, err)
	}
}

// pause waits longer after each failure, with jitter so that workers spread out.
func pause(ctx context.Context, failures int) error {
	delay := min(firstPause<<min(failures, 16), lastPause)
	return sleep(ctx, delay/2+rand.N(delay/2))
}

func sleep(ctx context.Context, delay time.Duration) error {
	select {
	case <-time.After(delay):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// troubles holds the failures that are being waited out, by activity.
type troubles struct {
	log     *zap.Logger
	mutex   sync.Mutex
	current map[string]*trouble
}

type trouble struct {
	err           error
	since, logged time.Time
}

func (t *troubles) report(activity string, err error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.current == nil {
		t.current = map[string]*trouble{}
	}
	if t.current[activity] == nil {
		t.current[activity] = &trouble{since: time.Now()}
	}
	entry := t.current[activity]
	entry.err = err
	if time.Since(entry.since) >= troubleGrace && time.Since(entry.logged) >= troubleLogRate {
		entry.logged = time.Now()
		t.log.Warn("waiting out a failure", zap.String("while", activity), zap.Error(err))
	}
}

func (t *troubles) end(activity string, mended bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if entry := t.current[activity]; entry != nil && mended && !entry.logged.IsZero() {
		t.log.Info("working again", zap.String("while", activity), zap.Duration("after", time.Since(entry.since).Round(time.Millisecond)))
	}
	delete(t.current, activity)
}

// Trouble returns a failure that the client is waiting out, or nil.
func (c *Client) Trouble() error {
	t := &c.troubles
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, activity := range slices.Sorted(maps.Keys(t.current)) {
		if entry := t.current[activity]; time.Since(entry.since) >= troubleGrace {
			return fmt.Errorf("%s: %w", activity, entry.err)
		}
	}
	return nil
}
