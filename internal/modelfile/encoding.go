package modelfile

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"slices"

	"github.com/deadpan/deadpan/internal/safefile"
)

// Version is the newest format that this build reads, and the one it writes.
const Version = 1

// MaxSize is the largest file that Read opens.
const MaxSize = 2 << 30

const (
	magic     = "DEADPAN\x00"
	alignment = 64 // arrays start on a cache line
)

// preamble opens every file. The checksum covers all that follows it.
type preamble struct {
	Magic     [len(magic)]byte
	Version   uint32
	Checksum  uint32
	Size      uint64
	IndexSize uint64
}

const preambleSize, checksumEnd = 32, 16

type index struct {
	Header
	Arrays []arrayEntry `json:"arrays"`
}

type arrayEntry struct {
	Name string `json:"name"`
	Size int    `json:"size"`
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func aligned(offset int) int { return (offset + alignment - 1) / alignment * alignment }

// Bytes encodes the file. Equal contents give equal bytes.
func (f *File) Bytes() ([]byte, error) {
	contents := index{Header: f.Header}
	for _, name := range slices.Sorted(maps.Keys(f.arrays)) {
		contents.Arrays = append(contents.Arrays, arrayEntry{name, len(f.arrays[name])})
	}
	encoded, err := json.Marshal(contents)
	if err != nil {
		return nil, fmt.Errorf("model header: %w", err)
	}
	data := append(make([]byte, preambleSize), encoded...)
	for _, entry := range contents.Arrays {
		data = append(data, make([]byte, aligned(len(data))-len(data))...)
		data = append(data, f.arrays[entry.Name]...)
	}
	copy(data, magic)
	binary.LittleEndian.PutUint32(data[8:], Version)
	binary.LittleEndian.PutUint64(data[16:], uint64(len(data)))
	binary.LittleEndian.PutUint64(data[24:], uint64(len(encoded)))
	binary.LittleEndian.PutUint32(data[12:], crc32.Checksum(data[checksumEnd:], castagnoli))
	return data, nil
}

// Parse checks data and returns a File that shares its memory.
func Parse(data []byte) (*File, error) {
	if !bytes.HasPrefix(data, []byte(magic)) {
		return nil, errors.New("not a deadpan model file")
	}
	var head preamble
	if _, err := binary.Decode(data, binary.LittleEndian, &head); err != nil {
		return nil, fmt.Errorf("cut short: it has only %d bytes", len(data))
	}
	switch size := uint64(len(data)); {
	case head.Version > Version:
		return nil, fmt.Errorf("format version %d is newer than this deadpan reads (%d): upgrade deadpan", head.Version, Version)
	case size < head.Size:
		return nil, fmt.Errorf("cut short: it has %d of %d bytes", size, head.Size)
	case head.Version == 0, head.IndexSize > size-preambleSize, crc32.Checksum(data[checksumEnd:], castagnoli) != head.Checksum:
		return nil, errors.New("damaged: its checksum does not match")
	}
	offset := preambleSize + int(head.IndexSize)
	var contents index
	if err := json.Unmarshal(data[preambleSize:offset], &contents); err != nil {
		return nil, fmt.Errorf("damaged header: %w", err)
	}
	file := &File{Header: contents.Header, arrays: map[string][]byte{}, checksum: head.Checksum}
	for _, entry := range contents.Arrays {
		offset = aligned(offset)
		if entry.Size < 0 || entry.Size > len(data)-offset {
			return nil, fmt.Errorf("damaged: array %q runs past the end", entry.Name)
		}
		file.arrays[entry.Name] = data[offset : offset+entry.Size : offset+entry.Size]
		offset += entry.Size
	}
	return file, nil
}

// Read parses the file at path. Its errors name the file.
func Read(path string) (*File, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > MaxSize {
		return nil, fmt.Errorf("%s: larger than the %d GiB that a model file may be", path, MaxSize>>30)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// Write replaces the file at path, or leaves the old one whole.
func (f *File) Write(path string) error {
	data, err := f.Bytes()
	if err != nil {
		return err
	}
	return safefile.Write(path, data)
}
