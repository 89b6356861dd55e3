// Package files reads posts from archives, tables and folders, and writes
// results to files.
package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"sync/atomic"

	"golang.org/x/text/encoding"

	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/payload"
)

// Options say how files are read.
type Options struct {
	Payload payload.Options
	// Encoding, from ParseEncoding, is that of files without a byte-order mark. Nil means UTF-8.
	Encoding encoding.Encoding
	// Stdin is read for the path "-".
	Stdin io.Reader
	// Lines takes each line as a text, blank or not, and looks for no other format.
	Lines bool
	// MaxExpansion replaces DefaultMaxExpansion if it is not 0.
	MaxExpansion int64
	// BatchSize, if not 0, lowers the number of messages in a batch.
	BatchSize int
	// After leaves out the messages up to a position that an earlier Source reached.
	After Position
}

// Position is a point in the input: so many messages into the n-th file on disk.
type Position struct {
	File     int   `json:"file"`
	Messages int64 `json:"messages"`
}

// PositionOf returns the position after the last message of a Source's batch.
func PositionOf(batch *stream.Batch) Position { return batch.Receipt.(*receipt).position }

type receipt struct {
	position Position
	values   []byte
}

// Batches are small enough to stay in the cache beside the model.
const (
	batchMessages = 256
	batchBytes    = 256 << 10
)

// Source is a stream.Source over files, folders and standard input, in the
// order given. Input that cannot be read becomes a message with Err set.
type Source struct {
	options      Options
	decoder      *payload.Decoder // for headers
	plainDecoder *payload.Decoder // for matching notes to tweets

	// The readers run as a coroutine, which pauses whenever the batch is to go.
	resume    func() (struct{}, bool)
	stop      func()
	pause     func(struct{}) bool
	ctx       context.Context // ends when the readers must stop
	cancel    context.CancelFunc
	batch     *stream.Batch
	receipt   *receipt
	batchSize int

	position   Position
	buffer     []byte // the window's, kept from file to file
	bytesRead  atomic.Int64
	passedOver atomic.Int64
}

// Open checks that every path can be read. Close the Source after use.
func Open(paths []string, options Options) (*Source, error) {
	for _, path := range paths {
		if err := checkReadable(path); err != nil {
			return nil, err
		}
	}
	s := &Source{options: options, decoder: payload.NewDecoder(options.Payload)}
	s.batchSize = min(cmp.Or(options.BatchSize, batchMessages), batchMessages)
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.resume, s.stop = iter.Pull(func(pause func(struct{}) bool) {
		s.pause = pause
		s.readPaths(paths)
		s.flush()
	})
	return s, nil
}

func checkReadable(path string) error {
	if path == stdinPath {
		return nil
	}
	info, err := os.Stat(path)
	if err == nil && (info.Mode().IsRegular() || info.IsDir()) { // opening a pipe would use it up
		var file *os.File
		if file, err = os.Open(path); err == nil {
			return file.Close()
		}
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	}
	return nil
}

// Read appends the next messages to batch. It never waits for a pipe once it has one.
func (s *Source) Read(ctx context.Context, batch *stream.Batch) error {
	if s.receipt, _ = batch.Receipt.(*receipt); s.receipt == nil {
		s.receipt = new(receipt)
		batch.Receipt = s.receipt
	}
	s.batch, s.receipt.values = batch, s.receipt.values[:0]
	defer context.AfterFunc(ctx, s.cancel)()
	_, more := s.resume()
	if err := ctx.Err(); err != nil {
		return err
	}
	if !more {
		return cmp.Or(s.ctx.Err(), io.EOF)
	}
	return nil
}

// Close releases the open files.
func (s *Source) Close() {
	s.cancel()
	s.stop()
}

// BytesRead tells how far into the files on disk the Source is.
func (s *Source) BytesRead() int64 { return s.bytesRead.Load() }

// PassedOver counts the files in folders and archives that are of no kind that holds posts.
func (s *Source) PassedOver() int64 { return s.passedOver.Load() }

func (s *Source) stopped() bool { return s.ctx.Err() != nil }

// emit adds a copy of value to the batch.
func (s *Source) emit(place stream.Place, value []byte, text bool, err error) {
	s.position.Messages++
	if after := s.options.After; s.batch == nil ||
		s.position.File < after.File || s.position.File == after.File && s.position.Messages <= after.Messages {
		return
	}
	r, start := s.receipt, len(s.receipt.values)
	r.position, r.values = s.position, append(r.values, value...)
	s.batch.Messages = append(s.batch.Messages, stream.Message{Place: place, Value: r.values[start:], Text: text, Err: err})
	if len(s.batch.Messages) >= s.batchSize || len(r.values) >= batchBytes {
		s.flush()
	}
}

func (s *Source) skip(place stream.Place) { s.emit(place, nil, false, nil) }

// rejectFile reports a file, or the rest of one, that cannot be read at all.
func (s *Source) rejectFile(name string, err error) {
	if !s.stopped() {
		s.emit(firstLine(name), nil, false, err)
	}
}

func (s *Source) flush() {
	if s.batch != nil && len(s.batch.Messages) > 0 && (s.stopped() || !s.pause(struct{}{})) {
		s.batch = nil
	}
}
