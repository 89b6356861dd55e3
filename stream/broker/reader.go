package broker

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"
)

// ReadOptions say what ReadTopic reads.
type ReadOptions struct {
	Topic string
	Start Position
	// Until, if not nil, ends the reading there. Otherwise the topic is
	// followed, with any partitions that are added to it.
	Until *Position
	// OnState, if not nil, is called from another goroutine with nil once the
	// topic is being read, and with the reason while it cannot be.
	OnState func(trouble error)
}

// How often a topic is checked for new partitions.
const watchInterval = 2 * time.Second

var errPartitionsChanged = errors.New("the number of partitions changed")

// ReadTopic hands a topic's committed records to handle, each partition in
// order, without a consumer group. The slice is reused, but the bytes in it are
// not. Outages are waited out. It returns nil at Until, or else the error of
// ctx, of handle, or one that waiting cannot mend.
func (c *Client) ReadTopic(ctx context.Context, options ReadOptions, handle func([]Record) error) error {
	ctx, cancel := context.WithCancel(ctx)
	var watchers sync.WaitGroup
	defer watchers.Wait()
	defer cancel()
	connected := make(chan struct{})
	if options.OnState != nil {
		watchers.Go(func() { c.reportState(ctx, connected, options.OnState) })
	}

	if err := c.requireTopics(ctx, []string{options.Topic}, nil); err != nil {
		return err
	}
	next, err := c.locate(ctx, c.partitions(options.Topic), options.Start)
	if err != nil {
		return err
	}
	close(connected)
	if options.Until == nil {
		return c.follow(ctx, options.Topic, next, handle)
	}
	stop, err := c.locate(ctx, next.partitions(), *options.Until)
	if err != nil {
		return err
	}
	return c.readRange(ctx, options.Topic, next, stop, handle)
}

func (c *Client) follow(ctx context.Context, topic string, next offsets, handle func([]Record) error) error {
	for {
		reading, restart := context.WithCancelCause(ctx)
		known := len(next)
		go func() {
			for sleep(reading, watchInterval) == nil {
				if c.refresh(reading, topic); c.partitionCount(topic) != known {
					restart(errPartitionsChanged)
				}
			}
		}()
		err := c.readRange(reading, topic, next, nil, handle)
		restart(nil)
		if !errors.Is(err, context.Canceled) || !errors.Is(context.Cause(reading), errPartitionsChanged) {
			return err
		}
		previous := next
		next = offsets{}
		for _, p := range c.partitions(topic) {
			next[p] = previous[p]
		}
	}
}

// readRange advances next as it reads.
func (c *Client) readRange(ctx context.Context, topic string, next, stop offsets, handle func([]Record) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	f := c.newFetcher("reading topic "+topic, next, stop)
	defer f.close()
	var records []Record
	for {
		var err error
		if records, err = f.read(ctx, records[:0], next); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil && len(records) > 0 {
			err = handle(records)
		}
		if err != nil {
			return err
		}
	}
}

func (c *Client) reportState(ctx context.Context, connected <-chan struct{}, onState func(error)) {
	reported := "nothing"
	for {
		select {
		case <-ctx.Done():
			return
		case <-connected:
			connected = nil
		case <-time.After(troubleGrace / 2):
		}
		trouble, state := c.Trouble(), ""
		if trouble != nil {
			state = trouble.Error()
		}
		if state != reported && (trouble != nil || connected == nil) {
			reported = state
			onState(trouble)
		}
	}
}
