package broker

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"time"

	"github.com/segmentio/kafka-go/protocol"
	"github.com/twmb/franz-go/pkg/kbin"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// Places in the header of a record batch.
const (
	batchLengthAt    = 8
	batchLengthEnd   = 12
	batchMagicAt     = 16
	batchChecksumAt  = 17
	batchChecksumEnd = 21
	batchHeaderBytes = 61
)

const (
	logAppendTime    = 1 << 3 // the attribute of a batch that the broker stamped
	maxUnpackedBytes = 64 << 20
)

func batchChecksum(batch []byte) uint32 {
	return crc32.Checksum(batch[batchChecksumEnd:], crc32.MakeTable(crc32.Castagnoli))
}

// packed is one fetched batch. It stays compressed until its turn, so that
// memory does not depend on how well the input compresses.
type packed struct {
	kmsg.RecordBatch
	raw       []byte
	partition Partition
	from, to  int64 // the offsets wanted from it; reading goes on at to
	hidden    bool  // it holds a transaction's marker, or aborted records
}

// splitBatches cuts one partition's answer into the batches that cover the
// offsets from next to stop.
func splitBatches(partition Partition, answer *kmsg.FetchResponseTopicPartition, next, stop int64) (batches []packed, err error) {
	aborted := answer.AbortedTransactions
	slices.SortFunc(aborted, func(a, b kmsg.FetchResponseTopicPartitionAbortedTransaction) int {
		return cmp.Compare(a.FirstOffset, b.FirstOffset)
	})
	aborting := map[int64]bool{} // by producer
	for rest := answer.RecordBatches; len(rest) > batchMagicAt && next < stop; {
		length := batchLengthEnd + int64(binary.BigEndian.Uint32(rest[batchLengthAt:]))
		if length > int64(len(rest)) {
			break // the broker cut the last batch short
		}
		batch := packed{raw: rest[:length], partition: partition, from: next}
		switch {
		case rest[batchMagicAt] < 2:
			return nil, permanent{fmt.Errorf("partition %s: offset %d is in a format from before Kafka 0.11", partition, next)}
		case length < batchHeaderBytes || batch.ReadFrom(batch.raw) != nil || uint32(batch.CRC) != batchChecksum(batch.raw):
			return nil, fmt.Errorf("partition %s: the batch at offset %d fails its checksum", partition, next)
		}
		rest = rest[length:]

		last := batch.FirstOffset + int64(batch.LastOffsetDelta)
		for ; len(aborted) > 0 && aborted[0].FirstOffset <= last; aborted = aborted[1:] {
			aborting[aborted[0].ProducerID] = true
		}
		attributes := protocol.Attributes(batch.Attributes)
		batch.hidden = attributes.Control() || attributes.Transactional() && aborting[batch.ProducerID]
		if attributes.Control() && isAbortMarker(batch.Records) {
			delete(aborting, batch.ProducerID)
		}
		// The header's last offset outlives compaction, so it steps over gaps.
		if last >= next {
			next = min(last+1, stop)
			batch.to = next
			batches = append(batches, batch)
		}
	}
	return batches, nil
}

// A marker's key is a version and then its type, which is 0 for an abort.
func isAbortMarker(records []byte) bool {
	var marker kmsg.Record
	return marker.ReadFrom(records) == nil && len(marker.Key) >= 4 && binary.BigEndian.Uint16(marker.Key[2:]) == 0
}

// unpacker yields the wanted records of one batch.
type unpacker struct {
	packed
	rest kbin.Reader
	left int32
	err  error
}

func (p *packed) open() unpacker {
	u := unpacker{packed: *p}
	if !p.hidden && p.NumRecords > 0 {
		u.left = p.NumRecords
		u.rest.Src, u.err = decompress(protocol.Attributes(p.Attributes), p.Records)
	}
	return u
}

// next fills record, or returns false at the batch's end.
func (u *unpacker) next(record *Record) bool {
	for u.left > 0 {
		u.left--
		fields := kbin.Reader{Src: u.rest.VarintBytes()}
		fields.Int8() // attributes, unused
		millis := u.FirstTimestamp + fields.Varlong()
		if u.Attributes&logAppendTime != 0 {
			millis = u.MaxTimestamp
		}
		*record = Record{Partition: u.partition, Offset: u.FirstOffset + int64(fields.Varint())}
		record.Key, record.Value = fields.VarintBytes(), fields.VarintBytes()
		record.Headers = fields.Src
		if millis >= 0 {
			record.Time = time.UnixMilli(millis)
		}
		if !fields.Ok() {
			u.left = 0
			cause := cmp.Or(u.err, errors.New("a record is cut short"))
			*record = Record{Partition: u.partition, Offset: u.from, Value: u.raw}
			record.Err = fmt.Errorf("cannot unpack offsets %d to %d: %w", u.from, u.to-1, cause)
			return true
		}
		if u.from <= record.Offset && record.Offset < u.to {
			u.from = record.Offset + 1
			return true
		}
	}
	return false
}

func decompress(attributes protocol.Attributes, data []byte) ([]byte, error) {
	if attributes.Compression() == 0 {
		return data, nil
	}
	codec := attributes.Compression().Codec()
	if codec == nil {
		return nil, fmt.Errorf("unknown compression %d", attributes.Compression())
	}
	reader := codec.NewReader(bytes.NewReader(data))
	defer func() { _ = reader.Close() }()
	plain := bytes.NewBuffer(make([]byte, 0, min(3*len(data), maxUnpackedBytes)+bytes.MinRead))
	if _, err := plain.ReadFrom(io.LimitReader(reader, maxUnpackedBytes+1)); err != nil {
		return nil, err
	}
	if plain.Len() > maxUnpackedBytes {
		return nil, fmt.Errorf("the batch unpacks to more than %d MiB", maxUnpackedBytes>>20)
	}
	return plain.Bytes(), nil
}
