package api

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"

	"github.com/go-faster/jx"

	"github.com/deadpan/deadpan/stream"
)

const (
	placePrefix = "request:"
	batchSize   = 256
	// An item may be a page of many posts, which are counted only once decoded.
	batchBytes = 256 << 10
)

var errTooMany = errors.New("too many posts")

// request is a body's items, as a stream.Source. Their shapes are left to the pipeline.
type request struct {
	messages []stream.Message
	limit    int
}

// split cuts a body into items. Clients often send JSON under a default type,
// as curl does, so the content decides unless the type is a JSON one.
func split(body []byte, contentType string, limit int) (*request, error) {
	r := &request{limit: limit}
	body = bytes.TrimPrefix(body, []byte("\uFEFF"))
	content := bytes.TrimSpace(body)
	if len(content) == 0 {
		return nil, badRequest{errors.New(`the body is empty; send a post, such as {"text": "Wonderful, more rain"}`)}
	}
	switch mediaType, _, _ := mime.ParseMediaType(contentType); mediaType {
	case "application/x-ndjson", "application/jsonl", "application/jsonlines", "application/x-jsonlines":
		return r, r.addLines(body)
	case "application/json":
		return r, r.addJSON(content)
	case "multipart/form-data":
		return nil, badRequest{errors.New("send the posts as the body itself, not as a form: curl --data-binary @FILE")}
	}
	if opensJSON(content) {
		return r, r.addJSON(content)
	}
	return r, r.add(stream.Message{Value: body})
}

// opensJSON tells `["a"]` and `[{…}]` from "[sigh] more rain".
func opensJSON(content []byte) bool {
	inner, isArray := bytes.CutPrefix(content, []byte("["))
	inner = bytes.TrimSpace(inner)
	return content[0] == '{' || isArray && bytes.IndexAny(inner, `{"]`) == 0
}

func (r *request) add(message stream.Message) error {
	if len(r.messages) == r.limit {
		return errTooMany
	}
	message.Place = stream.Place{Prefix: placePrefix, Number: int64(len(r.messages) + 1)}
	r.messages = append(r.messages, message)
	return nil
}

// addLines lets the lines around a damaged one through.
func (r *request) addLines(body []byte) error {
	for line := range bytes.Lines(body) {
		if err := r.add(stream.Message{Value: bytes.TrimRight(line, "\r\n")}); err != nil {
			return err
		}
	}
	return nil
}

// addJSON takes any number of values, and the items of those that are arrays.
func (r *request) addJSON(content []byte) (err error) {
	d := jx.DecodeBytes(content)
	for err == nil && d.Next() != jx.Invalid {
		if d.Next() == jx.Array {
			err = d.Arr(r.addValue)
		} else {
			err = r.addValue(d)
		}
	}
	if err == nil {
		if err = d.Skip(); errors.Is(err, io.EOF) {
			return nil
		}
	}
	if errors.Is(err, errTooMany) {
		return errTooMany
	}
	return badRequest{fmt.Errorf("the body is not valid JSON, at item %d: %w", len(r.messages)+1, err)}
}

func (r *request) addValue(d *jx.Decoder) (err error) {
	var message stream.Message
	switch kind := d.Next(); kind {
	case jx.Object:
		message.Value, err = d.Raw()
	case jx.String:
		message.Text = true
		message.Value, err = d.StrAppend(nil)
	default:
		message.Err, err = fmt.Errorf("a post is an object or a string, not a JSON %s", kind), d.Skip()
	}
	if err != nil {
		return err
	}
	return r.add(message)
}

func (r *request) Read(_ context.Context, batch *stream.Batch) error {
	if len(r.messages) == 0 {
		return io.EOF
	}
	size := 0
	for length := 0; size < min(batchSize, len(r.messages)) && length < batchBytes; size++ {
		length += len(r.messages[size].Value)
	}
	batch.Messages, r.messages = append(batch.Messages, r.messages[:size]...), r.messages[size:]
	return nil
}
