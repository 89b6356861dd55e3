package files

import (
	"context"
	"io"
)

// interruptible returns a reader that hands over the batch before it waits for
// more, and stops waiting when the Source does.
func (s *Source) interruptible(r io.Reader) io.ReadCloser {
	reader, writer := io.Pipe()
	go func() {
		defer context.AfterFunc(s.ctx, func() { writer.CloseWithError(s.ctx.Err()) })()
		_, err := io.CopyBuffer(writer, struct{ io.Reader }{r}, make([]byte, readBytes))
		writer.CloseWithError(err)
	}()
	return flushingReader{reader, s}
}

type flushingReader struct {
	*io.PipeReader
	source *Source
}

func (r flushingReader) Read(p []byte) (int, error) {
	r.source.flush()
	return r.PipeReader.Read(p)
}
