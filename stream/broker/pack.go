package broker

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/segmentio/kafka-go/compress"
	"github.com/segmentio/kafka-go/compress/snappy"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/twmb/franz-go/pkg/kbin"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// Compression names a codec: none, gzip, snappy, lz4 or zstd. The zero value
// is snappy, which costs the least time.
type Compression string

// codec is nil for none.
func (c Compression) codec() (compress.Codec, error) {
	switch strings.ToLower(string(c)) {
	case "none":
		return nil, nil
	case "", "snappy":
		return &snappy.Codec{Compression: snappy.FasterCompression}, nil
	case "gzip":
		return &compress.GzipCodec, nil
	case "lz4":
		return &compress.Lz4Codec, nil
	case "zstd":
		return &compress.ZstdCodec, nil
	}
	return nil, fmt.Errorf("compression %q is not none, gzip, snappy, lz4 or zstd", string(c))
}

// identity lets the broker tell a retry from a new batch.
type identity struct {
	id            int64
	epoch         int16
	transactional bool
}

// pack encodes records as one batch, in dst's memory.
func pack(dst []byte, records []*Record, codec compress.Codec, producer identity, sequence int32) ([]byte, error) {
	header := kmsg.RecordBatch{
		PartitionLeaderEpoch: -1, Magic: 2, MaxTimestamp: math.MinInt64,
		LastOffsetDelta: int32(len(records) - 1), NumRecords: int32(len(records)),
		ProducerID: producer.id, ProducerEpoch: producer.epoch, FirstSequence: sequence,
	}
	scratch := scratchBuffers.Get().(*[]byte)
	defer scratchBuffers.Put(scratch)
	plain, now := (*scratch)[:0], time.Now().UnixMilli()
	for i, record := range records {
		millis := now
		if !record.Time.IsZero() {
			millis = record.Time.UnixMilli()
		}
		if i == 0 {
			header.FirstTimestamp = millis
		}
		header.MaxTimestamp = max(header.MaxTimestamp, millis)
		plain = appendRecord(plain, record, millis-header.FirstTimestamp, int32(i))
	}
	*scratch = plain

	if producer.transactional {
		header.Attributes |= int16(protocol.Transactional)
	}
	if codec == nil {
		dst = append(header.AppendTo(dst[:0]), plain...)
	} else {
		header.Attributes |= int16(codec.Code())
		buffer := bytes.NewBuffer(header.AppendTo(dst[:0]))
		writer := codec.NewWriter(buffer)
		if _, err := writer.Write(plain); err != nil {
			return nil, err
		}
		if err := writer.Close(); err != nil {
			return nil, err
		}
		dst = buffer.Bytes()
	}
	binary.BigEndian.PutUint32(dst[batchLengthAt:], uint32(len(dst)-batchLengthEnd))
	binary.BigEndian.PutUint32(dst[batchChecksumAt:], batchChecksum(dst))
	return dst, nil
}

var noHeaders = Headers{0}

func appendRecord(dst []byte, record *Record, timeDelta int64, offsetDelta int32) []byte {
	headers := record.Headers
	if len(headers) == 0 {
		headers = noHeaders
	}
	length := 1 + kbin.VarlongLen(timeDelta) + kbin.VarintLen(offsetDelta) + fieldLength(record.Key) + fieldLength(record.Value) + len(headers)
	dst = append(kbin.AppendVarint(dst, int32(length)), 0) // no attributes
	dst = kbin.AppendVarint(kbin.AppendVarlong(dst, timeDelta), offsetDelta)
	dst = kbin.AppendVarintBytes(kbin.AppendVarintBytes(dst, record.Key), record.Value)
	return append(dst, headers...)
}

func fieldLength(field []byte) int { return kbin.VarintLen(int32(len(field))) + len(field) }
