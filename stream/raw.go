package stream

import (
	"bytes"
	"strings"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/stream/internal/jsonscan"
	"github.com/deadpan/deadpan/stream/payload"
)

// appendRaw appends outcome i as a payload of its own: the original, unless that
// holds other items too or cannot be read without our options.
func appendRaw(b []byte, batch *Batch, i int, options *payload.Options) []byte {
	outcome := &batch.Outcomes[i]
	message := &batch.Messages[outcome.Message]
	shared := i > 0 && batch.Outcomes[i-1].Message == outcome.Message ||
		i+1 < len(batch.Outcomes) && batch.Outcomes[i+1].Message == outcome.Message
	post := &outcome.Post
	switch {
	case !shared && !message.Text && bytes.HasPrefix(message.Value, []byte("{")) && !options.NamesFields():
		return jsonscan.AppendOneLine(b, message.Value)
	case outcome.Kind == Deleted:
		return append(appendString(append(b, `{"delete":{"status":{"id_str":`...), post.ID), "}}}"...)
	}
	text := post.Text
	if post.Literal {
		text = strings.ReplaceAll(text, "&", "&amp;")
	}
	b = appendString(append(appendPost(b, post, post.Lang), `,"text":`...), text)
	return append(appendFlags(b, post, &detector.Result{}), '}')
}
