// Package files reads posts from archives, tables and folders, and writes
// results to files.
package files

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"os"
	"strings"

	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/payload"
)

// Options say how files are read.
type Options struct {
	Payload payload.Options
	// Stdin is read for the path "-".
	Stdin io.Reader
}

// Source is a stream.Source over files, in the order given.
type Source struct {
	paths   []string
	options Options
	file    io.Closer
	lines   *bufio.Scanner
	place   stream.Place
}

// Open checks that every path exists. Close the Source after use.
func Open(paths []string, options Options) (*Source, error) {
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil && path != "-" {
			return nil, err
		}
	}
	return &Source{paths: paths, options: options}, nil
}

// Read appends the next messages to batch.
func (s *Source) Read(ctx context.Context, batch *stream.Batch) error {
	for len(batch.Messages) < 512 && ctx.Err() == nil {
		if s.lines != nil && s.lines.Scan() {
			s.place.Number++
			batch.Messages = append(batch.Messages, stream.Message{Place: s.place, Value: bytes.Clone(s.lines.Bytes())})
		} else if len(batch.Messages) > 0 {
			break
		} else if err := s.nextFile(); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (s *Source) nextFile() error {
	if s.lines != nil && s.lines.Err() != nil {
		return s.lines.Err()
	}
	if len(s.paths) == 0 {
		return io.EOF
	}
	s.Close()
	path, reader := s.paths[0], s.options.Stdin
	if s.paths = s.paths[1:]; path != "-" {
		file, err := os.Open(path)
		if s.file, reader = file, file; err == nil && strings.HasSuffix(path, ".gz") {
			reader, err = gzip.NewReader(file)
		}
		if err != nil {
			return err
		}
	}
	s.lines, s.place = bufio.NewScanner(reader), stream.Place{Prefix: path + ":"}
	s.lines.Buffer(nil, 16<<20)
	return nil
}

// Close releases the open file.
func (s *Source) Close() {
	if s.file != nil {
		_ = s.file.Close()
	}
}
