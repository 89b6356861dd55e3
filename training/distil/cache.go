package distil

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"slices"
)

// A cache file is this line and then records: a key, log-odds, and the CRC-32
// of both, little-endian. It only grows, so a crash spoils at most its end.
const (
	cacheMagic = "deadpan scores1\n"
	recordSize = 16
)

type cache struct {
	logits map[uint64]float32
	file   *os.File // nil where scores are not kept
}

func openCache(path string) (c *cache, err error) {
	c = &cache{logits: map[uint64]float32{}}
	if path == "" {
		return c, nil
	}
	if c.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666); err != nil {
		return nil, fmt.Errorf("the teacher's cache: %w", err)
	}
	if err := c.read(); err != nil {
		return nil, errors.Join(fmt.Errorf("the teacher's cache %s: %w", path, err), c.close())
	}
	return c, nil
}

// read leaves the file's offset after the last whole record.
func (c *cache) read() error {
	opening, err := io.ReadAll(io.LimitReader(c.file, int64(len(cacheMagic))))
	switch {
	case err != nil:
		return err
	case len(opening) == 0:
		_, err := c.file.WriteString(cacheMagic)
		return err
	case string(opening) != cacheMagic:
		return errors.New("it holds something else: name a new file")
	}
	data, err := io.ReadAll(c.file)
	if err != nil {
		return err
	}
	torn := len(data) % recordSize
	for record := range slices.Chunk(data[:len(data)-torn], recordSize) {
		if crc32.ChecksumIEEE(record[:12]) == binary.LittleEndian.Uint32(record[12:]) {
			c.logits[binary.LittleEndian.Uint64(record)] = math.Float32frombits(binary.LittleEndian.Uint32(record[8:]))
		}
	}
	_, err = c.file.Seek(int64(-torn), io.SeekCurrent)
	return err
}

func (c *cache) add(questions []question, logits []float32) error {
	var records []byte
	for i, q := range questions {
		c.logits[q.key] = logits[i]
		records = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(records, q.key), math.Float32bits(logits[i]))
		records = binary.LittleEndian.AppendUint32(records, crc32.ChecksumIEEE(records[i*recordSize:]))
	}
	if c.file == nil {
		return nil
	}
	_, err := c.file.Write(records)
	return err
}

func (c *cache) close() error {
	if c.file == nil {
		return nil
	}
	return c.file.Close()
}
