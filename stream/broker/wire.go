package broker

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/twmb/franz-go/pkg/kbin"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// requestVersions are spoken by every Kafka from 2.5 to 4.
var requestVersions = [...]int16{
	kmsg.Produce: 8, kmsg.Fetch: 11, kmsg.ListOffsets: 4, kmsg.Metadata: 8,
	kmsg.OffsetCommit: 7, kmsg.OffsetFetch: 7, kmsg.FindCoordinator: 2, kmsg.Heartbeat: 3,
	kmsg.DescribeGroups: 3, kmsg.CreateTopics: 4, kmsg.DescribeConfigs: 2,
	kmsg.InitProducerID: 4, kmsg.AddPartitionsToTxn: 2, kmsg.AddOffsetsToTxn: 2, kmsg.EndTxn: 2, kmsg.TxnOffsetCommit: 3,
}

const maxResponseBytes = 128 << 20

var scratchBuffers = sync.Pool{New: func() any { return new([]byte) }}

// send makes one request of the broker at address. Kafka's own error codes
// are left in the response.
func send[Response kmsg.Response](ctx context.Context, c *Client, address string, request kmsg.Request) (response Response, err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request.SetVersion(requestVersions[request.Key()])
	// The request is encoded here because the transport may still be writing
	// it after ctx has ended and the caller has reused its memory.
	buffer := scratchBuffers.Get().(*[]byte)
	*buffer = kmsg.NewRequestFormatter(kmsg.FormatterClientID(c.transport.ClientID)).AppendRequest((*buffer)[:0], request, 0)
	message := &frame{key: protocol.ApiKey(request.Key()), bytes: *buffer}
	answer, err := c.roundTrip(ctx, address, message)
	// A broker that stops during a login looks like one that refuses it, so a
	// refusal is believed the second time.
	if errors.Is(err, kafka.SASLAuthenticationFailed) && sleep(ctx, 250*time.Millisecond) == nil {
		answer, err = c.roundTrip(ctx, address, message)
	}
	if err == nil {
		scratchBuffers.Put(buffer) // only now is the transport surely done with it
		response = request.ResponseKind().(Response)
		body := kbin.Reader{Src: answer.(*frame).bytes}
		body.Int32() // the correlation id: a connection carries one request at a time
		if response.IsFlexible() {
			kmsg.SkipTags(&body)
		}
		err = response.ReadFrom(body.Src)
	}
	if err != nil {
		err = fmt.Errorf("broker %s: %w", address, err)
	}
	return response, err
}

// roundTrip takes a hang-up in the middle of a login for a refusal, which is
// how some brokers give one.
func (c *Client) roundTrip(ctx context.Context, address string, request *frame) (protocol.Message, error) {
	var loggingIn atomic.Bool
	answer, err := c.transport.RoundTrip(context.WithValue(ctx, loggingInKey{}, &loggingIn), kafka.TCP(address), request)
	if loggingIn.Load() && errors.Is(err, io.ErrUnexpectedEOF) {
		err = kafka.SASLAuthenticationFailed
	}
	return answer, err
}

// frame is an encoded request or response. kafka-go's own types lack stable
// offset reads and hide the bounds of record batches.
type frame struct {
	key   protocol.ApiKey
	bytes []byte
}

func (f *frame) ApiKey() protocol.ApiKey { return f.key }

func (*frame) Required(map[protocol.ApiKey]int16) bool { return true }

func (f *frame) RawExchange(conn io.ReadWriter) (protocol.Message, error) {
	if _, err := conn.Write(f.bytes); err != nil {
		return nil, err
	}
	var size uint32
	if err := binary.Read(conn, binary.BigEndian, &size); err != nil {
		return nil, err
	}
	if size > maxResponseBytes {
		return nil, permanent{fmt.Errorf("an answer of %d bytes is over the limit of %d", size, maxResponseBytes)}
	}
	response := &frame{key: f.key, bytes: make([]byte, size)}
	_, err := io.ReadFull(conn, response.bytes)
	return response, err
}
