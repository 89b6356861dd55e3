package broker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kmsg"
	"go.uber.org/zap"
)

var errMissingTopic = errors.New("does not exist")

// A topic that was just created takes a moment to reach every broker.
const topicGrace = 5 * time.Second

// connect waits for the cluster's first answer.
func (c *Client) connect(ctx context.Context) error {
	limited := ctx
	if c.config.ConnectTimeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, c.config.ConnectTimeout)
		defer cancel()
	}
	return c.retry(limited, "connecting to "+strings.Join(c.config.Brokers, ","), func() error {
		_, err := c.describe(limited, nil, false)
		return err
	})
}

// requireTopics connects, and fails unless all the topics exist. Those that
// are missing and listed in creatable are created first.
func (c *Client) requireTopics(ctx context.Context, topics, creatable []string) error {
	if err := c.connect(ctx); err != nil {
		return err
	}
	missing := map[string]time.Time{}
	return c.retry(ctx, "looking up topics", func() error {
		response, err := c.describe(ctx, topics, false)
		if err != nil {
			return err
		}
		var absent []string
		for _, topic := range response.Topics {
			switch err := codeError(topic.ErrorCode); {
			case errors.Is(err, kafka.UnknownTopicOrPartition):
				absent = append(absent, *topic.Topic)
			case err != nil:
				return fmt.Errorf("topic %q: %w", *topic.Topic, err)
			}
		}
		// A mistyped name is reported before anything is created.
		required := slices.DeleteFunc(slices.Clone(absent), func(topic string) bool { return slices.Contains(creatable, topic) })
		if len(required) > 0 {
			return missingError(required, missing)
		}
		for _, topic := range absent {
			if err := c.createTopic(ctx, response.ControllerID, topic, false); err != nil {
				return err
			}
		}
		if len(absent) > 0 {
			return fmt.Errorf("topic %q is still being created", absent[0])
		}
		return nil
	})
}

// missingError names the topics, and turns permanent once the first has been
// missing for topicGrace.
func missingError(topics []string, since map[string]time.Time) error {
	var errs []error
	for _, topic := range topics {
		errs = append(errs, fmt.Errorf("topic %q %w", topic, errMissingTopic))
	}
	if since[topics[0]].IsZero() {
		since[topics[0]] = time.Now()
	}
	if time.Since(since[topics[0]]) >= topicGrace {
		return permanent{errors.Join(errs...)}
	}
	return errors.Join(errs...)
}

// createTopic leaves the numbers of partitions and replicas to the cluster.
func (c *Client) createTopic(ctx context.Context, controller int32, topic string, dryRun bool) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("topic %q %w, and cannot be created: %w", topic, errMissingTopic, err)
		}
	}()
	c.layout.mutex.Lock()
	address, known := c.layout.brokers[controller]
	c.layout.mutex.Unlock()
	if !known {
		return kafka.NotController
	}
	response, err := send[*kmsg.CreateTopicsResponse](ctx, c, address, &kmsg.CreateTopicsRequest{
		Topics:        []kmsg.CreateTopicsRequestTopic{{Topic: topic, NumPartitions: -1, ReplicationFactor: -1}},
		TimeoutMillis: brokerTimeoutMillis,
		ValidateOnly:  dryRun,
	})
	if err != nil {
		return err
	}
	for _, created := range response.Topics {
		if err = codeError(created.ErrorCode); err == nil && !dryRun {
			c.log.Info("created topic", zap.String("topic", topic))
		} else if err != nil && !errors.Is(err, kafka.TopicAlreadyExists) {
			return err
		}
	}
	return nil
}

// messageLimit returns a topic's max.message.bytes, or 0 where the cluster
// does not tell: reading it takes a permission that writing does not.
func (c *Client) messageLimit(ctx context.Context, topic string) int {
	const setting = "max.message.bytes"
	response, err := sendToAny[*kmsg.DescribeConfigsResponse](ctx, c, &kmsg.DescribeConfigsRequest{
		Resources: []kmsg.DescribeConfigsRequestResource{{ResourceType: kmsg.ConfigResourceTypeTopic, ResourceName: topic, ConfigNames: []string{setting}}},
	})
	if err != nil {
		return 0
	}
	for _, resource := range response.Resources {
		for _, config := range resource.Configs {
			if config.Name == setting && config.Value != nil {
				limit, _ := strconv.Atoi(*config.Value)
				return limit
			}
		}
	}
	return 0
}
