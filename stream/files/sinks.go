package files

import (
	"context"
	"encoding/json"
	"io"
	"unicode/utf8"

	"github.com/deadpan/deadpan/stream"
)

// RecordSink writes the records as JSON Lines.
func RecordSink(w io.Writer) stream.Sink {
	return stream.SinkFunc(func(_ context.Context, batch *stream.Batch) error {
		_, err := w.Write(batch.Records)
		return err
	})
}

// DeletionSink writes the id of each deleted post on a line.
func DeletionSink(w io.Writer) stream.Sink {
	var lines []byte
	return stream.SinkFunc(func(_ context.Context, batch *stream.Batch) error {
		lines = lines[:0]
		for i := range batch.Outcomes {
			if outcome := &batch.Outcomes[i]; outcome.Kind == stream.Deleted {
				lines = append(append(lines, outcome.Post.ID...), '\n')
			}
		}
		if len(lines) == 0 {
			return nil
		}
		_, err := w.Write(lines)
		return err
	})
}

type reject struct {
	Source string `json:"source"`
	Error  string `json:"error"`
	Value  string `json:"value,omitempty"`
	Bytes  []byte `json:"value_base64,omitempty"` // where the value is not UTF-8
}

// RejectSink writes a line of JSON for each message that could not be read.
// With noText the message itself is left out.
func RejectSink(w io.Writer, noText bool) stream.Sink {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return stream.SinkFunc(func(_ context.Context, batch *stream.Batch) error {
		for message, cause := range batch.Rejects() {
			line := reject{Source: message.Place.String(), Error: cause.Error()}
			switch {
			case noText:
			case utf8.Valid(message.Value):
				line.Value = string(message.Value)
			default:
				line.Bytes = message.Value
			}
			if err := encoder.Encode(line); err != nil {
				return err
			}
		}
		return nil
	})
}
