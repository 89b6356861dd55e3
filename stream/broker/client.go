// Package broker connects the stream to Kafka: a worker that never loses a
// post, a producer, and a reader that needs no group.
//
// kafka-go supplies connections, logins, group membership, codecs and
// partitioning. Its Reader and Writer know neither idempotence nor
// transactions, so fetching and producing are built here on its Transport.
package broker

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/segmentio/kafka-go"
	"go.uber.org/zap"
)

const (
	dialTimeout    = 5 * time.Second
	requestTimeout = 15 * time.Second
)

// Config says how to reach a cluster.
type Config struct {
	Brokers  []string // host:port; the port defaults to 9092
	ClientID string
	TLS      TLSConfig
	SASL     SASLConfig
	// ConnectTimeout limits the wait for the cluster's first answer; zero means
	// no limit. Later outages are always waited out.
	ConnectTimeout time.Duration
	Log            *zap.Logger
}

// Client talks to one cluster. It is safe for concurrent use.
type Client struct {
	config    Config
	log       *zap.Logger
	transport *kafka.Transport
	layout    layout
	troubles  troubles
}

// NewClient checks the settings and reads the files that they name. It does
// not connect yet.
func NewClient(config Config) (*Client, error) {
	var err error
	if config.Brokers, err = brokerAddresses(config.Brokers); err != nil {
		return nil, err
	}
	transport := &kafka.Transport{
		ClientID:    cmp.Or(config.ClientID, "deadpan"),
		Dial:        new(net.Dialer).DialContext,
		DialTimeout: dialTimeout,
		// The transport's own view of the cluster cannot be refreshed on demand,
		// so it is left empty, and requests are addressed from Client.layout.
		MetadataTopics: []string{},
		MetadataTTL:    time.Minute,
	}
	if transport.TLS, err = config.TLS.load(); err != nil {
		return nil, err
	}
	if transport.SASL, err = config.SASL.mechanism(); err != nil {
		return nil, err
	} else if transport.SASL != nil {
		transport.SASL = watchedLogin{Mechanism: transport.SASL}
	}
	log := cmp.Or(config.Log, zap.NewNop())
	return &Client{config: config, log: log, transport: transport, troubles: troubles{log: log}}, nil
}

// Close releases the connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

func brokerAddresses(given []string) ([]string, error) {
	if len(given) == 0 {
		return nil, errors.New("no broker is named: give --brokers HOST:PORT")
	}
	addresses := make([]string, len(given))
	for i, address := range given {
		address = strings.TrimSpace(address)
		if address == "" || strings.Contains(address, "/") {
			return nil, fmt.Errorf("broker address %q is not HOST:PORT", address)
		}
		addresses[i] = kafka.TCP(address).String()
	}
	return addresses, nil
}
