// Package api answers POST /v1/classify with the records that the worker writes.
package api

import (
	"context"
	_ "embed" // the OpenAPI description
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/web"
)

// The default limits of one request.
const (
	DefaultMaxBody  = 16 << 20
	DefaultMaxPosts = 10_000
)

// Requests past this many wait for their turn before their body is read, which
// bounds memory. Small ones need no turn, so slow uploads cannot starve them.
const (
	maxLargeRequests = 8
	smallBody        = 64 << 10
)

// Options hold the limits of one request.
type Options struct {
	MaxBody  int64 // bytes
	MaxPosts int   // posts of a batch, those within pages included
	Timeout  time.Duration
	// Observe is given each finished batch, with the time since its request began.
	Observe func(*stream.Batch, time.Duration)
}

//go:embed openapi.json
var description []byte

type handler struct {
	Options
	pipeline *stream.Pipeline
	turns    chan struct{}
}

// Mount adds /v1/classify, and its description at /openapi.json.
func Mount(mux *http.ServeMux, pipeline *stream.Pipeline, options Options) {
	h := &handler{options, pipeline, make(chan struct{}, maxLargeRequests)}
	mux.HandleFunc("POST /v1/classify", h.classify)
	mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(description)
	})
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		web.WriteJSON(w, http.StatusOK, map[string]string{"classify": "POST /v1/classify", "description": "GET /openapi.json"})
	})
}

func (h *handler) classify(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), h.Timeout)
	defer cancel()
	reply := &reply{began: time.Now(), observe: h.Observe, room: h.MaxPosts}
	if encoding := r.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		web.Errorf(w, http.StatusUnsupportedMediaType, "send the body uncompressed, not as %q", encoding)
		return
	}
	if r.ContentLength > h.MaxBody {
		h.fail(w, &http.MaxBytesError{})
		return
	}
	if r.ContentLength < 0 || r.ContentLength > smallBody {
		select {
		case h.turns <- struct{}{}:
			defer func() { <-h.turns }()
		case <-ctx.Done():
			h.fail(w, ctx.Err())
			return
		}
	}
	if err := h.process(ctx, http.MaxBytesReader(w, r.Body, h.MaxBody), r.Header.Get("Content-Type"), reply); err != nil {
		h.fail(w, err)
		return
	}
	reply.send(w)
}

func (h *handler) process(ctx context.Context, body io.Reader, contentType string, reply *reply) error {
	content, err := io.ReadAll(body)
	if err != nil {
		return badRequest{err}
	}
	items, err := split(content, contentType, h.MaxPosts)
	if err != nil {
		return err
	}
	return h.pipeline.Run(ctx, items, reply)
}

// badRequest is an error that lies in the request's body.
type badRequest struct{ error }

func (e badRequest) Unwrap() error { return e.error }

func (h *handler) fail(w http.ResponseWriter, err error) {
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	_, bad := errors.AsType[badRequest](err)
	switch {
	case tooLarge:
		web.Errorf(w, http.StatusRequestEntityTooLarge, "the body is over %d bytes; send smaller batches, or raise --max-body", h.MaxBody)
	case errors.Is(err, errTooMany):
		web.Errorf(w, http.StatusRequestEntityTooLarge, "the batch has over %d posts; send smaller batches, or raise --max-posts", h.MaxPosts)
	case errors.Is(err, os.ErrDeadlineExceeded):
		web.Errorf(w, http.StatusRequestTimeout, "the body did not arrive within %v (--timeout)", h.Timeout)
	case bad:
		web.Errorf(w, http.StatusBadRequest, "%v", err)
	case errors.Is(err, context.DeadlineExceeded):
		web.Errorf(w, http.StatusServiceUnavailable, "not finished within %v; send smaller batches, or raise --timeout", h.Timeout)
	default:
		web.Errorf(w, http.StatusServiceUnavailable, "%v", err)
	}
}
