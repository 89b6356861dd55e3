package broker

import (
	"bytes"
	"encoding/binary"
	"testing"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// packAt returns a batch as a broker would hold it at an offset.
func packAt(t testing.TB, offset int64, compression Compression, values ...string) []byte {
	var records []*Record
	for _, value := range values {
		records = append(records, &Record{Value: []byte(value), Time: time.UnixMilli(1), Headers: NewHeaders(Header{"k", []byte("v")})})
	}
	codec, err := compression.codec()
	require.NoError(t, err)
	batch, err := pack(nil, records, codec, identity{id: -1}, 0)
	require.NoError(t, err)
	binary.BigEndian.PutUint64(batch, uint64(offset))
	return batch
}

func seal(batch []byte) []byte {
	binary.BigEndian.PutUint32(batch[batchLengthAt:], uint32(len(batch)-batchLengthEnd))
	binary.BigEndian.PutUint32(batch[batchChecksumAt:], batchChecksum(batch))
	return batch
}

func unpackAll(log []byte, next, stop int64) (records []Record, reached int64, err error) {
	batches, err := splitBatches(Partition{}, &kmsg.FetchResponseTopicPartition{RecordBatches: log}, next, stop)
	for _, batch := range batches {
		var record Record
		for u := batch.open(); u.next(&record); {
			records = append(records, record)
		}
		next = batch.to
	}
	return records, next, err
}

func TestOnlyTheWantedOffsetsAreUnpacked(t *testing.T) {
	log := append(packAt(t, 10, "lz4", "a", "b", "c"), packAt(t, 20, "none", "d", "e")...)
	records, reached, err := unpackAll(log, 12, 21)
	require.NoError(t, err)
	require.Len(t, records, 2)
	assert.Equal(t, []any{"c", int64(12), "d", int64(20)}, []any{string(records[0].Value), records[0].Offset, string(records[1].Value), records[1].Offset})
	assert.EqualValues(t, 21, reached)

	_, reached, err = unpackAll(log[:len(log)-1], 10, noStop)
	require.NoError(t, err)
	assert.EqualValues(t, 13, reached, "a batch that was cut short is left for the next fetch")
}

func TestBatchesThatCompactionEmptiedAreSteppedOver(t *testing.T) {
	emptied := func(offset int64) []byte {
		batch := packAt(t, offset, "none", "a", "b")[:batchHeaderBytes]
		clear(batch[batchHeaderBytes-4:]) // the count of records
		return seal(batch)
	}
	records, reached, err := unpackAll(append(emptied(0), emptied(2)...), 0, noStop)
	require.NoError(t, err)
	assert.Empty(t, records)
	assert.EqualValues(t, 4, reached)
}

func TestDamageIsNeverPassedOver(t *testing.T) {
	batch := packAt(t, 5, "gzip", "a", "b")
	batch[batchHeaderBytes] ^= 1
	_, _, err := unpackAll(batch, 5, noStop)
	require.ErrorContains(t, err, "offset 5 fails its checksum")

	records, reached, err := unpackAll(seal(batch), 5, noStop)
	require.NoError(t, err)
	require.Len(t, records, 1)
	require.ErrorContains(t, records[0].Err, "offsets 5 to 6")
	assert.Equal(t, batch, records[0].Value)
	assert.EqualValues(t, 7, reached)
}

func FuzzUnpack(f *testing.F) {
	for _, compression := range []Compression{"none", "gzip", "snappy", "lz4", "zstd"} {
		f.Add(packAt(f, 3, compression, "one", "two"))
	}
	f.Fuzz(func(t *testing.T, batch []byte) {
		if len(batch) >= batchHeaderBytes {
			batch = seal(bytes.Clone(batch))
		}
		records, reached, _ := unpackAll(batch, 2, 1000)
		previous := int64(1)
		for _, record := range records {
			require.Greater(t, record.Offset, previous)
			require.Less(t, record.Offset, reached)
			previous = record.Offset
			ParseDeadLetter(&record)
		}
	})
}

func TestPartitionsOfAllTopicsAreDealtInOneRound(t *testing.T) {
	var b balancer
	assignments := b.AssignGroups(
		[]kafka.GroupMember{{ID: "y", Topics: []string{"a", "b"}}, {ID: "x", Topics: []string{"a", "b", "c", "missing"}}},
		[]kafka.Partition{{Topic: "a"}, {Topic: "b"}, {Topic: "c"}, {Topic: "c", ID: 1}})
	assert.Equal(t, kafka.GroupMemberAssignments{"x": {"a": {0}, "c": {0, 1}}, "y": {"b": {0}}}, assignments)
	assert.Equal(t, map[string]int{"a": 1, "b": 1, "c": 2, "missing": 0}, *b.dealt.Load())
}
