package api

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/deadpan/deadpan/stream"
)

// reply gathers a request's outcomes, as a stream.Sink.
type reply struct {
	began   time.Time
	observe func(*stream.Batch, time.Duration)
	room    int // for more outcomes

	records [][]byte // of each batch, with a comma before every record
	others
}

// others is all of a reply but its results.
type others struct {
	Rejected []rejection `json:"rejected"`
	Deleted  []string    `json:"deleted"`
	Skipped  int         `json:"skipped"`
	Error    string      `json:"error,omitempty"`
}

type rejection struct {
	Source string `json:"source"`
	Error  string `json:"error"`
}

func (r *reply) Write(ctx context.Context, batch *stream.Batch) error {
	if r.room -= len(batch.Outcomes); r.room < 0 {
		return errTooMany
	}
	records := make([]byte, 0, len(batch.Records))
	for i := range batch.Outcomes {
		switch o := &batch.Outcomes[i]; o.Kind {
		case stream.Labelled:
			records = append(append(records, ','), batch.Record(o)...)
		case stream.Deleted:
			r.Deleted = append(r.Deleted, strings.Clone(o.Post.ID))
		case stream.Skipped:
			r.Skipped++
		case stream.Rejected:
			r.Rejected = append(r.Rejected, rejection{batch.Messages[o.Message].Place.String(), o.Err.Error()})
		}
	}
	if len(records) > 0 {
		r.records = append(r.records, records)
	}
	r.observe(batch, time.Since(r.began))
	return ctx.Err()
}

// send fails the request only if all of it was rejected.
func (r *reply) send(w http.ResponseWriter) {
	status := http.StatusOK
	if len(r.records) > 0 {
		r.records[0] = r.records[0][1:]
	} else if len(r.Rejected) > 0 && len(r.Deleted) == 0 {
		status, r.Error = http.StatusUnprocessableEntity, r.Rejected[0].Error
	}
	// Empty lists are [], not null.
	r.Rejected, r.Deleted = append([]rejection{}, r.Rejected...), append([]string{}, r.Deleted...)
	rest, _ := json.Marshal(r.others) // strings and numbers only

	pieces := append(append([][]byte{[]byte(`{"results":[`)}, r.records...), []byte("],"), rest[1:], []byte("\n"))
	length := 0
	for _, piece := range pieces {
		length += len(piece)
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(length))
	w.WriteHeader(status)
	for _, piece := range pieces {
		_, _ = w.Write(piece) // fails only when the caller has gone
	}
}
