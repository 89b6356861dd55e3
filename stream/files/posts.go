package files

import (
	"context"
	"errors"
	"io"
	"iter"

	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/payload"
)

// Post is a post with the place where it stands. It may be kept.
type Post struct {
	payload.Post
	Place stream.Place
}

// RejectError is input that could not be read. What follows it can be.
type RejectError struct {
	Place stream.Place
	Err   error
}

func (e *RejectError) Error() string { return e.Place.String() + ": " + e.Err.Error() }

func (e *RejectError) Unwrap() error { return e.Err }

// Posts yields the posts of the files in order, without notices and deletions.
// Any error but a *RejectError is the last.
func Posts(ctx context.Context, paths []string, options Options) iter.Seq2[Post, error] {
	return func(yield func(Post, error) bool) {
		source, err := Open(paths, options)
		if err != nil {
			yield(Post{}, err)
			return
		}
		defer source.Close()
		decoder := payload.NewDecoder(options.Payload)
		var batch stream.Batch
		for {
			batch.Reset()
			if err := source.Read(ctx, &batch); err != nil {
				if !errors.Is(err, io.EOF) {
					yield(Post{}, err)
				}
				return
			}
			batch.Decode(decoder)
			if !yieldPosts(&batch, yield) {
				return
			}
		}
	}
}

func yieldPosts(batch *stream.Batch, yield func(Post, error) bool) bool {
	for i := range batch.Outcomes {
		outcome := &batch.Outcomes[i]
		place := batch.Messages[outcome.Message].Place
		if outcome.Kind == stream.Labelled && !yield(Post{outcome.Post, place}, nil) ||
			outcome.Kind == stream.Rejected && !yield(Post{}, &RejectError{place, outcome.Err}) {
			return false
		}
	}
	return true
}
