package broker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/segmentio/kafka-go"
	"go.uber.org/zap"

	"github.com/deadpan/deadpan/stream"
)

const (
	rebalanceTimeout = 30 * time.Second
	joinPause        = 250 * time.Millisecond
	// Together these stay under the 10 s after which Docker kills.
	drainTimeout = 5 * time.Second
	leaveTimeout = 2 * time.Second
)

// Worker labels the posts of some topics, as one member of a consumer group.
type Worker struct {
	client   *Client
	pipeline *stream.Pipeline
	options  WorkerOptions
	group    *coordinator
	balancer balancer
	status   status

	start offsets // for partitions without a commit; one left out starts at its earliest
	stop  offsets // nil until options.Until has been located
}

// NewWorker checks the options. It does not connect yet.
func (c *Client) NewWorker(pipeline *stream.Pipeline, options WorkerOptions) (*Worker, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	options.In = slices.Compact(slices.Sorted(slices.Values(options.In)))
	options.SessionTimeout = cmp.Or(options.SessionTimeout, DefaultSessionTimeout)
	w := &Worker{client: c, pipeline: pipeline, options: options, group: c.groupCoordinator(options.Group)}
	w.status.setPhase(errors.New("connecting to Kafka"))
	return w, nil
}

// Run works until ctx ends, then drains, commits and returns nil. It also
// returns nil at options.Until. Outages are waited out, so an error is one that
// waiting cannot mend.
func (w *Worker) Run(ctx context.Context) error {
	defer w.status.setPhase(errors.New("stopped"))
	err := w.client.requireTopics(ctx, append(w.options.outputs(), w.options.In...), w.options.creatable())
	if err == nil {
		err = w.locateStart(ctx)
	}
	if err == nil {
		err = w.locateStop(ctx)
	}
	if err == nil {
		err = w.takePart(ctx)
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// locateStart fixes the start before joining, so that "latest" does not move
// on while the group forms.
func (w *Worker) locateStart(ctx context.Context) error {
	if w.options.Start == Earliest {
		return nil
	}
	partitions := w.client.partitions(w.options.In...)
	known, err := committed(ctx, w.group, partitions, false)
	if err != nil {
		return err
	}
	if len(known) > 0 {
		w.client.log.Warn("the group resumes from its committed offsets; --start applies only to a new group", zap.String("group", w.options.Group))
	}
	// A partition without a commit in a topic that has some was added while the
	// group was away, and all that it holds is new.
	begun := byTopic(known.partitions(), partitionIndex)
	partitions = slices.DeleteFunc(partitions, func(p Partition) bool { return w.options.Start == End && begun[p.Topic] != nil })
	w.start, err = w.client.locate(ctx, partitions, w.options.Start)
	return err
}

// locateStop does nothing while options.Until lies in the future.
func (w *Worker) locateStop(ctx context.Context) (err error) {
	if until := w.options.Until; until != nil && w.stop == nil && !until.at.After(time.Now()) {
		w.stop, err = w.client.locate(ctx, w.client.partitions(w.options.In...), *until)
	}
	return err
}

// takePart works through one generation of the group after another.
func (w *Worker) takePart(ctx context.Context) error {
	transport := w.client.transport
	group, err := kafka.NewConsumerGroup(kafka.ConsumerGroupConfig{
		ID: w.options.Group, Brokers: w.client.config.Brokers, Topics: w.options.In,
		Dialer:         &kafka.Dialer{ClientID: transport.ClientID, Timeout: dialTimeout, TLS: transport.TLS, SASLMechanism: transport.SASL},
		GroupBalancers: []kafka.GroupBalancer{&w.balancer},
		SessionTimeout: w.options.SessionTimeout, RebalanceTimeout: rebalanceTimeout, JoinGroupBackoff: joinPause,
		// A heartbeat is also how a member learns that another has died.
		HeartbeatInterval: min(w.options.SessionTimeout/12, time.Second),
	})
	if err != nil {
		return err
	}
	defer leave(group)
	for {
		generation, err := w.join(ctx, group)
		if err != nil {
			return err
		}
		done := make(chan error)
		generation.Start(func(lasting context.Context) { done <- w.work(ctx, lasting, generation) })
		switch err := <-done; {
		case errors.Is(err, errReachedUntil):
			return nil
		case err != nil && (displaced(err) || mendable(err)):
			w.client.log.Warn("joining again; work since the last commit will be done again", zap.Error(err))
			_ = sleep(ctx, joinPause) // join reports the end of ctx
		case err != nil:
			return err
		}
	}
}

func (w *Worker) join(ctx context.Context, group *kafka.ConsumerGroup) (generation *kafka.Generation, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	activity := "joining group " + w.options.Group
	w.status.setPhase(errors.New(activity))
	refused := false
	err = w.client.retry(ctx, activity, func() error {
		generation, err = group.Next(ctx)
		refusedBefore := refused
		refused = errors.Is(err, kafka.SASLAuthenticationFailed) // believed the second time, as in send
		if displaced(err) || refused && !refusedBefore {
			return errors.New(err.Error()) // without its code, so that it is tried again
		}
		return err
	})
	return generation, err
}

// leave does not wait for a join in progress, which kafka-go cannot interrupt.
func leave(group *kafka.ConsumerGroup) {
	left := make(chan struct{})
	go func() {
		_ = group.Close()
		close(left)
	}()
	select {
	case <-left:
	case <-time.After(leaveTimeout):
	}
}

var errReachedUntil = errors.New("reached the end of the range")

// work serves one generation. Intake stops when ctx or the generation ends;
// what was read is then written and committed. Only ctx puts a time limit on
// that: otherwise it goes on for as long as the group keeps this member.
func (w *Worker) work(ctx, lasting context.Context, generation *kafka.Generation) error {
	intake, stopIntake := context.WithCancel(ctx)
	defer stopIntake()
	defer context.AfterFunc(lasting, stopIntake)()
	if lasting.Err() != nil {
		return nil
	}
	output, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(drainTimeout, abandon) })()

	var partitions []Partition
	for topic, assignments := range generation.Assignments {
		for _, assignment := range assignments {
			partitions = append(partitions, Partition{topic, int32(assignment.ID)})
		}
	}
	slices.SortFunc(partitions, comparePartitions)
	w.client.log.Info("joined the group", zap.String("group", w.options.Group), zap.Int32("generation", generation.ID), zap.Stringers("partitions", partitions))
	if err := w.locateStop(intake); err != nil {
		return unlessStopped(intake, err)
	}
	if w.options.Until != nil && w.stop == nil {
		defer time.AfterFunc(time.Until(w.options.Until.at), stopIntake).Stop()
	}
	go func() {
		defer stopIntake()
		w.watch(intake, partitions)
	}()
	if len(partitions) == 0 {
		return w.standBy(intake)
	}

	m := &member{group: w.group, id: generation.MemberID, generation: generation.ID, lease: w.options.SessionTimeout / 3}
	s, err := w.newSession(intake, m, partitions)
	if err != nil {
		return unlessStopped(intake, err)
	}
	err = s.run(output)
	if err != nil && output.Err() != nil {
		w.client.log.Warn("stopped before Kafka took everything; the rest will be read again", zap.Error(err))
		return nil
	}
	return err
}

func unlessStopped(intake context.Context, err error) error {
	if intake.Err() != nil {
		return nil
	}
	return err
}

// standBy is the work of a member for which no partition was left.
func (w *Worker) standBy(intake context.Context) error {
	if w.stop != nil {
		return errReachedUntil
	}
	w.status.setPhase(nil)
	<-intake.Done()
	return nil
}

// watch keeps the lag current even while the output is blocked. It returns when
// ctx ends, or when this member leads and there are new partitions to deal out.
func (w *Worker) watch(ctx context.Context, partitions []Partition) {
	for sleep(ctx, watchInterval) == nil {
		if ends, err := w.client.listOffsets(ctx, partitions, listEnd, readCommitted); err == nil {
			w.status.noteEnds(ends)
		}
		dealt := w.balancer.dealt.Load()
		if dealt == nil {
			continue
		}
		w.client.refresh(ctx, slices.Collect(maps.Keys(*dealt))...)
		for topic, count := range *dealt {
			if now := w.client.partitionCount(topic); now != count && ctx.Err() == nil {
				w.client.log.Info(fmt.Sprintf("topic %s now has %d partitions", topic, now))
				return
			}
		}
	}
}
