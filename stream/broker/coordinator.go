package broker

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// coordinator finds the broker in charge of a group or a transactional id.
type coordinator struct {
	client  *Client
	kind    kafka.CoordinatorKeyType
	key     string
	address atomic.Pointer[string]
}

// ask makes one request of a coordinator. code picks the response's error.
func ask[Response kmsg.Response](ctx context.Context, c *coordinator, request kmsg.Request, code func(Response) int16) (response Response, err error) {
	address := c.address.Load()
	if address == nil {
		found, err := sendToAny[*kmsg.FindCoordinatorResponse](ctx, c.client, &kmsg.FindCoordinatorRequest{CoordinatorKey: c.key, CoordinatorType: int8(c.kind)})
		if err == nil {
			err = codeError(found.ErrorCode)
		}
		if err != nil {
			return response, err
		}
		address = new(hostPort(found.Host, found.Port))
		c.address.Store(address)
	}
	if response, err = send[Response](ctx, c.client, *address, request); err == nil {
		err = codeError(code(response))
	}
	if err != nil && !errors.Is(err, kafka.ConcurrentTransactions) {
		c.address.Store(nil)
	}
	return response, err
}

// insist asks until the coordinator agrees, or refuses for good.
func insist[Response kmsg.Response](ctx context.Context, c *coordinator, activity string, request kmsg.Request, code func(Response) int16) (response Response, err error) {
	err = c.client.retry(ctx, activity, func() error {
		response, err = ask(ctx, c, request, code)
		return err
	})
	return response, err
}
