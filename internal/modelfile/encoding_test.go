package modelfile

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sample(tb testing.TB) []byte {
	file := &File{Header: Header{Recipe: "toy", Kind: "toy", Threshold: 0.25}}
	Put(file, "weights", []float32{1.5, -2})
	Put(file, "empty", []int16{})
	require.NoError(tb, PutJSON(file, "words", []string{"a", "b"}))
	data, err := file.Bytes()
	require.NoError(tb, err)
	return data
}

func TestRoundTripAtAnyAlignment(t *testing.T) {
	for shift := range 4 {
		file, err := Parse(append(make([]byte, shift), sample(t)...)[shift:])
		require.NoError(t, err)
		r := &Reader{File: file}
		var words []string
		r.JSON("words", &words)
		assert.Equal(t, []float32{1.5, -2}, Get[float32](r, "weights", 2))
		assert.Empty(t, Get[int16](r, "empty", 0))
		assert.Equal(t, []string{"a", "b"}, words)
		require.NoError(t, r.Err)
		assert.Regexp(t, `^toy@[0-9a-f]{8}$`, file.Name())

		Get[float32](r, "weights", 3)
		require.ErrorContains(t, r.Err, `"weights"`)
	}
}

func TestEveryCutAndEveryChangedByteIsRefused(t *testing.T) {
	data := sample(t)
	for at := range data {
		_, err := Parse(data[:at])
		require.Error(t, err, "cut at %d", at)
		changed := slices.Clone(data)
		changed[at] ^= 0x10
		_, err = Parse(changed)
		require.Error(t, err, "changed at %d", at)
	}
}

func TestErrorsNameTheFileAndTheCause(t *testing.T) {
	data := sample(t)
	newer, damaged := slices.Clone(data), slices.Clone(data)
	newer[8]++
	damaged[len(data)-1]++
	for cause, contents := range map[string][]byte{"newer": newer, "damaged": damaged, "cut short": data[:100], "not a deadpan model": []byte("id,text")} {
		path := filepath.Join(t.TempDir(), "m.model")
		require.NoError(t, os.WriteFile(path, contents, 0o600))
		_, err := Read(path)
		require.ErrorContains(t, err, path)
		require.ErrorContains(t, err, cause)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(data) >= preambleSize { // get past the checksum
			data = slices.Clone(data)
			binary.LittleEndian.PutUint32(data[12:], crc32.Checksum(data[checksumEnd:], castagnoli))
		}
		if file, err := Parse(data); err == nil {
			for _, array := range file.arrays {
				require.LessOrEqual(t, len(array), len(data))
			}
		}
	})
}
