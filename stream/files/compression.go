package files

import (
	"bufio"
	"bytes"
	stdbzip2 "compress/bzip2"
	"io"

	"github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// compression is told from a file's first bytes when reading, and from its name
// when writing. Each format allows streams to be joined end to end.
type compression struct {
	endings []string
	matches func(head []byte) bool
	reader  func(io.Reader) (io.ReadCloser, error)
	writer  func(io.Writer) (io.WriteCloser, error)
}

const maxZstdWindow = 256 << 20

var compressions = [...]compression{
	{
		endings: []string{".gz", ".gzip", ".tgz"},
		matches: func(head []byte) bool { return bytes.HasPrefix(head, []byte("\x1f\x8b")) },
		reader:  func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(bufio.NewReaderSize(r, 64<<10)) },
		writer:  func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriterLevel(w, 3) },
	},
	{
		endings: []string{".zst", ".zstd", ".tzst"},
		matches: func(head []byte) bool { // pzstd opens with a frame to skip
			return bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")) || bytes.HasPrefix(head, []byte("\x50\x2a\x4d\x18"))
		},
		reader: func(r io.Reader) (io.ReadCloser, error) {
			decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
			if err != nil {
				return nil, err
			}
			return decoder.IOReadCloser(), nil
		},
		writer: func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w, zstd.WithZeroFrames(true)) },
	},
	{
		endings: []string{".bz2", ".tbz2"},
		matches: func(head []byte) bool {
			return len(head) >= 10 && string(head[:3]) == "BZh" && (string(head[4:10]) == "1AY&SY" || head[4] == 0x17)
		},
		reader: func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(stdbzip2.NewReader(r)), nil },
		writer: func(w io.Writer) (io.WriteCloser, error) { return bzip2.NewWriter(w, nil) },
	},
}
