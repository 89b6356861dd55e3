package files

import (
	"compress/gzip"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/internal/sharedtest"
	"github.com/deadpan/deadpan/stream"
)

// BenchmarkReplay is for profiles of the whole path; bench/formats times the binary.
func BenchmarkReplay(b *testing.B) {
	d, err := detector.Load(detector.Options{})
	require.NoError(b, err)
	pipeline := stream.NewPipeline(d, stream.Options{})
	for name, sample := range map[string]string{"short": "data/en/ordinary-dev.jsonl.gz", "v1.1": "formats/v1_stream/archive_grab_2017.jsonl"} {
		b.Run(name, func(b *testing.B) {
			content := readSample(b, sharedtest.Path(b, sample))
			content = strings.Repeat(content, 50<<20/len(content))
			path := filepath.Join(b.TempDir(), "posts.jsonl")
			require.NoError(b, os.WriteFile(path, []byte(content), 0o600))
			b.SetBytes(int64(len(content)))
			b.ReportAllocs()
			var counts stream.Counts
			for b.Loop() {
				source, err := Open([]string{path}, Options{})
				require.NoError(b, err)
				require.NoError(b, pipeline.Run(b.Context(), source, stream.SinkFunc(func(_ context.Context, batch *stream.Batch) error {
					counts.Add(batch)
					return nil
				})))
				source.Close()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(counts[stream.Labelled]), "ns/post")
		})
	}
}

func readSample(b *testing.B, path string) string {
	b.Helper()
	content, err := os.ReadFile(path)
	require.NoError(b, err)
	if unpacker, err := gzip.NewReader(strings.NewReader(string(content))); err == nil {
		content, err = io.ReadAll(unpacker)
		require.NoError(b, err)
	}
	return string(content)
}
