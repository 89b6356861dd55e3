package broker

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"
	"sync"

	"github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// Partition names one partition of a topic.
type Partition struct {
	Topic string
	Index int32
}

func (p Partition) String() string { return p.Topic + "/" + strconv.Itoa(int(p.Index)) }

func comparePartitions(a, b Partition) int {
	return cmp.Or(cmp.Compare(a.Topic, b.Topic), cmp.Compare(a.Index, b.Index))
}

// byTopic groups values as Kafka's requests list them.
func byTopic[T any](partitions []Partition, value func(Partition) T) map[string][]T {
	topics := map[string][]T{}
	for _, p := range partitions {
		topics[p.Topic] = append(topics[p.Topic], value(p))
	}
	return topics
}

func partitionIndex(p Partition) int32 { return p.Index }

// layout is the cluster as last seen. It is refreshed when a request fails.
type layout struct {
	mutex     sync.Mutex
	brokers   map[int32]string
	leaders   map[string][]string // by topic and partition; empty where there is none
	preferred string              // the broker that answered last
}

func hostPort(host string, port int32) string { return net.JoinHostPort(host, strconv.Itoa(int(port))) }

// sendToAny tries the brokers in turn until one answers.
func sendToAny[Response kmsg.Response](ctx context.Context, c *Client, request kmsg.Request) (response Response, err error) {
	c.layout.mutex.Lock()
	addresses := slices.AppendSeq(slices.Clone(c.config.Brokers), maps.Values(c.layout.brokers))
	slices.Sort(addresses)
	addresses = slices.Compact(addresses)
	first := max(0, slices.Index(addresses, c.layout.preferred))
	c.layout.mutex.Unlock()

	for i := range addresses {
		address := addresses[(first+i)%len(addresses)]
		if response, err = send[Response](ctx, c, address, request); err == nil {
			c.layout.mutex.Lock()
			c.layout.preferred = address
			c.layout.mutex.Unlock()
		}
		if err == nil || !mendable(err) || ctx.Err() != nil {
			break
		}
	}
	return response, err
}

// describe asks for the topics' layout and remembers it. A topic's own error
// is left in the response.
func (c *Client) describe(ctx context.Context, topics []string, withPermissions bool) (*kmsg.MetadataResponse, error) {
	request := &kmsg.MetadataRequest{Topics: []kmsg.MetadataRequestTopic{}, IncludeTopicAuthorizedOperations: withPermissions}
	for _, topic := range slices.Compact(slices.Sorted(slices.Values(topics))) {
		request.Topics = append(request.Topics, kmsg.MetadataRequestTopic{Topic: &topic})
	}
	response, err := sendToAny[*kmsg.MetadataResponse](ctx, c, request)
	if err != nil {
		return nil, err
	}
	l := &c.layout
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.brokers = map[int32]string{}
	for _, b := range response.Brokers {
		l.brokers[b.NodeID] = hostPort(b.Host, b.Port)
	}
	if l.leaders == nil {
		l.leaders = map[string][]string{}
	}
	for _, topic := range response.Topics {
		if topic.ErrorCode != 0 || topic.Topic == nil || len(topic.Partitions) == 0 {
			continue
		}
		leaders := make([]string, len(topic.Partitions))
		for _, p := range topic.Partitions {
			if int(p.Partition) < len(leaders) {
				leaders[p.Partition] = l.brokers[p.Leader]
			}
		}
		l.leaders[*topic.Topic] = leaders
	}
	return response, nil
}

// refresh renews the layout of topics. A failure shows in the next request.
func (c *Client) refresh(ctx context.Context, topics ...string) {
	_, _ = c.describe(ctx, topics, false)
}

func (c *Client) leader(p Partition) (string, error) {
	c.layout.mutex.Lock()
	defer c.layout.mutex.Unlock()
	if leaders := c.layout.leaders[p.Topic]; int(p.Index) < len(leaders) && leaders[p.Index] != "" {
		return leaders[p.Index], nil
	}
	return "", fmt.Errorf("partition %s: %w", p, kafka.LeaderNotAvailable)
}

func (c *Client) partitionCount(topic string) int {
	c.layout.mutex.Lock()
	defer c.layout.mutex.Unlock()
	return len(c.layout.leaders[topic])
}

func (c *Client) partitions(topics ...string) (partitions []Partition) {
	for _, topic := range topics {
		for i := range c.partitionCount(topic) {
			partitions = append(partitions, Partition{topic, int32(i)})
		}
	}
	return partitions
}
