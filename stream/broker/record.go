package broker

import (
	"time"

	"github.com/twmb/franz-go/pkg/kbin"

	"github.com/deadpan/deadpan/stream"
)

// Record is one Kafka record. A nil Value is a tombstone.
type Record struct {
	Key, Value []byte
	Headers    Headers
	Time       time.Time // when writing, zero means now

	// Set on records that were read.
	Partition Partition
	Offset    int64
	// Err says that a whole batch of records could not be unpacked. Value then
	// holds that batch as the broker sent it.
	Err error
}

// Header is one header of a record.
type Header struct {
	Key   string
	Value []byte
}

// Headers are a record's headers as Kafka encodes them, since most are only
// passed on.
type Headers []byte

// NewHeaders encodes a list of headers.
func NewHeaders(list ...Header) Headers {
	encoded := kbin.AppendVarint(nil, int32(len(list)))
	for _, header := range list {
		encoded = kbin.AppendVarintBytes(kbin.AppendVarintString(encoded, header.Key), header.Value)
	}
	return encoded
}

// List decodes the headers.
func (h Headers) List() (list []Header) {
	reader := kbin.Reader{Src: h}
	for range reader.Varint() {
		header := Header{reader.VarintString(), reader.VarintBytes()}
		if !reader.Ok() {
			break
		}
		list = append(list, header)
	}
	return list
}

// size is an upper bound on the record's encoded length.
func (r *Record) size() int {
	const framing = 32
	return framing + len(r.Key) + len(r.Value) + len(r.Headers)
}

func appendMessages(messages []stream.Message, records []Record) []stream.Message {
	var prefix string
	for i := range records {
		record := &records[i]
		if i == 0 || record.Partition != records[i-1].Partition {
			prefix = record.Partition.String() + "/"
		}
		messages = append(messages, stream.Message{Place: stream.Place{Prefix: prefix, Number: record.Offset}, Value: record.Value, Err: record.Err})
	}
	return messages
}
