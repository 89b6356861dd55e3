package broker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/deadpan/deadpan/stream"
)

// Finding is the result of one test of a worker's settings.
type Finding struct {
	Subject string
	Detail  string
	Err     error // nil if it passed
}

const checkStepTimeout = 10 * time.Second

// Check tests whether a worker with these options could run, without joining
// its group or writing a record. With a nil pipeline, no input is read.
func (c *Client) Check(ctx context.Context, pipeline *stream.Pipeline, options WorkerOptions) (findings []Finding) {
	if err := c.connect(ctx); err != nil {
		return []Finding{{Subject: "connection", Err: err}}
	}
	test := func(subject string, step func(context.Context) (string, error)) bool {
		ctx, cancel := context.WithTimeout(ctx, checkStepTimeout)
		defer cancel()
		detail, err := step(ctx)
		findings = append(findings, Finding{subject, detail, err})
		return err == nil
	}
	test("connection", c.checkBrokers)
	var readable []string
	for _, topic := range options.In {
		if test("topic "+topic, func(ctx context.Context) (string, error) {
			return c.checkTopic(ctx, topic, kmsg.ACLOperationRead, options.Out.CreateTopics)
		}) {
			readable = append(readable, topic)
		}
	}
	for _, topic := range options.outputs() {
		test("topic "+topic, func(ctx context.Context) (string, error) {
			detail, err := c.checkTopic(ctx, topic, kmsg.ACLOperationWrite, options.Out.CreateTopics)
			if errors.Is(err, errMissingTopic) && !options.Out.CreateTopics && slices.Contains(options.creatable(), topic) {
				if err = c.mayCreate(ctx, topic); err == nil {
					detail = "missing; the worker will create it"
				}
			}
			return detail, err
		})
	}
	test("group "+options.Group, func(ctx context.Context) (string, error) { return c.checkGroup(ctx, options.Group) })
	test("producer", func(ctx context.Context) (string, error) { return c.checkProducer(ctx, &options) })
	if pipeline != nil {
		for _, topic := range readable {
			test("records of "+topic, func(ctx context.Context) (string, error) { return c.checkRecords(ctx, pipeline, topic) })
		}
	}
	return findings
}

// checkBrokers tries each address that the cluster advertises, which may differ
// from those given.
func (c *Client) checkBrokers(ctx context.Context) (string, error) {
	cluster, err := c.describe(ctx, nil, false)
	if err != nil {
		return "", err
	}
	var addresses []string
	for _, b := range cluster.Brokers {
		address := hostPort(b.Host, b.Port)
		if _, err := send[*kmsg.MetadataResponse](ctx, c, address, &kmsg.MetadataRequest{Topics: []kmsg.MetadataRequestTopic{}}); err != nil {
			return "", err
		}
		addresses = append(addresses, address)
	}
	slices.Sort(addresses)
	detail := "reached " + strings.Join(addresses, ", ")
	if c.transport.TLS != nil {
		detail += " over TLS"
	}
	if c.transport.SASL != nil {
		detail += "; logged in with " + c.transport.SASL.Name()
	}
	return detail, nil
}

// allows reads a set of authorised operations, which is negative where the
// broker does not tell.
func allows(operations int32, operation kmsg.ACLOperation) bool {
	return operations < 0 || operations&(1<<operation) != 0
}

func (c *Client) checkTopic(ctx context.Context, topic string, needed kmsg.ACLOperation, create bool) (string, error) {
	if create {
		if err := c.requireTopics(ctx, []string{topic}, []string{topic}); err != nil {
			return "", err
		}
	}
	response, err := c.describe(ctx, []string{topic}, true)
	if err != nil || len(response.Topics) == 0 {
		return "", cmp.Or(err, errNoAnswer)
	}
	described := response.Topics[0]
	switch err := codeError(described.ErrorCode); {
	case errors.Is(err, kafka.UnknownTopicOrPartition):
		return "", fmt.Errorf("topic %q %w", topic, errMissingTopic)
	case err != nil:
		return "", err
	case !allows(described.AuthorizedOperations, needed):
		return "", fmt.Errorf("no %s permission: %w", needed, kafka.TopicAuthorizationFailed)
	}
	for _, p := range c.partitions(topic) {
		if _, err := c.leader(p); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("may %s; partitions: %d", strings.ToLower(needed.String()), len(described.Partitions)), nil
}

func (c *Client) mayCreate(ctx context.Context, topic string) error {
	cluster, err := c.describe(ctx, nil, false)
	if err != nil {
		return err
	}
	return c.createTopic(ctx, cluster.ControllerID, topic, true)
}

func (c *Client) checkGroup(ctx context.Context, group string) (string, error) {
	var described kmsg.DescribeGroupsResponseGroup
	_, err := insist(ctx, c.groupCoordinator(group), "describing the group",
		&kmsg.DescribeGroupsRequest{Groups: []string{group}, IncludeAuthorizedOperations: true},
		func(r *kmsg.DescribeGroupsResponse) int16 {
			if len(r.Groups) > 0 {
				described = r.Groups[0]
			}
			return described.ErrorCode
		})
	if err == nil && !allows(described.AuthorizedOperations, kmsg.ACLOperationRead) {
		err = kafka.GroupAuthorizationFailed
	}
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("may join; members now: %d", len(described.Members)), nil
}

func (c *Client) checkProducer(ctx context.Context, options *WorkerOptions) (string, error) {
	if !options.ExactlyOnce {
		_, err := c.newProducer(ctx, options.Out.Compression, nil)
		return "may write idempotently", err
	}
	// No partition has this index, so no running worker is fenced.
	_, err := c.takeOver(ctx, options.Group, []Partition{{options.In[0], -1}}, time.Minute)
	return "may write transactions", err
}

// checkRecords reads the newest records. It fails if none of them can be read;
// a few bad ones are what the dead-letter topic is for.
func (c *Client) checkRecords(ctx context.Context, pipeline *stream.Pipeline, topic string) (string, error) {
	const wanted = 50
	partitions := c.partitions(topic)
	start, err := c.locate(ctx, partitions, Earliest)
	if err != nil {
		return "", err
	}
	end, err := c.locate(ctx, partitions, End)
	if err != nil {
		return "", err
	}
	for p := range start {
		start[p] = max(start[p], end[p]-int64(max(3, wanted/len(partitions))))
	}
	var counts stream.Counts
	var rejection error
	err = c.readRange(ctx, topic, start, end, func(records []Record) error {
		batch := stream.Batch{Messages: appendMessages(nil, records)}
		if err := pipeline.Prepare(ctx, &batch); err != nil {
			return err
		}
		pipeline.Process(&batch)
		counts.Add(&batch)
		for _, outcome := range batch.Outcomes {
			if outcome.Kind == stream.Rejected && rejection == nil {
				rejection = fmt.Errorf("%s: %w", batch.Messages[outcome.Message].Place, outcome.Err)
			}
		}
		return nil
	})
	detail := fmt.Sprintf("%d labelled, %d deleted, %d skipped, %d rejected", counts[stream.Labelled], counts[stream.Deleted], counts[stream.Skipped], counts[stream.Rejected])
	switch {
	case err != nil:
		return "", err
	case counts == stream.Counts{}:
		return "none yet", nil
	case rejection == nil:
		return detail, nil
	case counts[stream.Labelled] == 0:
		return "", fmt.Errorf("%w, as at %w", errNoPost, rejection)
	}
	return fmt.Sprintf("%s, as at %v", detail, rejection), nil
}

var errNoPost = errors.New("none of the newest records holds a readable post")
