// Package demo holds what the demo needs besides the worker: a Kafka broker in
// this process, and a feed of sample tweets.
package demo

import (
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
)

// Broker speaks Kafka's protocol on loopback, and keeps its topics in memory.
type Broker struct{ *kfake.Cluster }

// StartBroker starts one broker, on a free port unless the options say otherwise.
func StartBroker(options ...kfake.Opt) (*Broker, error) {
	defaults := []kfake.Opt{kfake.NumBrokers(1), kfake.DefaultNumPartitions(3), kfake.GroupMinSessionTimeout(100 * time.Millisecond)}
	cluster, err := kfake.NewCluster(append(defaults, options...)...)
	if err != nil {
		return nil, fmt.Errorf("starting the embedded broker: %w", err)
	}
	return &Broker{cluster}, nil
}

// Address is the broker's host:port.
func (b *Broker) Address() string { return b.ListenAddrs()[0] }
