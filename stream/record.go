package stream

import (
	"strconv"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/stream/payload"
)

// Fields names the fields of the pipeline's records, in order.
func (p *Pipeline) Fields() []string {
	fields := []string{
		"id", "platform", "created_at", "lang", "author_id", "author", "reply_to", "quote_of", "retweet_of", "edit_of", "text",
		"label", "decided_by", "hashtag_label", "score", "threshold", "route", "hashtags", "mentions", "numbers", "flags", "model", "source",
	}
	if p.Detector().Explains() {
		fields = append(fields, "evidence")
	}
	if len(p.options.Payload.Keep) > 0 {
		fields = append(fields, "extra")
	}
	return fields
}

// recordWriter writes the result record that docs/record.schema.json describes.
type recordWriter struct {
	explain, noText bool

	threshold     remembered[float64]
	model, prefix remembered[string]
}

// remembered is the JSON of a value that seldom changes from record to record.
type remembered[T comparable] struct {
	value T
	json  []byte
}

func (m *remembered[T]) get(value T, appendValue func([]byte, T) []byte) []byte {
	if m.json == nil || value != m.value {
		m.value, m.json = value, appendValue(m.json[:0], value)
	}
	return m.json
}

func (w *recordWriter) append(b []byte, post *payload.Post, r *detector.Result, place *Place) []byte {
	b = appendPost(b, post, r.Lang)
	b = w.appendWords(append(b, `,"text":`...), r.Text)
	b = appendName(append(b, `,"label":`...), r.Label)
	b = appendName(append(b, `,"decided_by":`...), r.DecidedBy)
	b = appendName(append(b, `,"hashtag_label":`...), r.HashtagLabel)
	if r.Scored {
		b = appendReal(append(b, `,"score":`...), r.Score)
		b = append(append(b, `,"threshold":`...), w.threshold.get(r.Threshold, appendReal)...)
	} else {
		b = append(b, `,"score":null,"threshold":null`...)
	}
	b = appendName(append(b, `,"route":`...), r.Route)
	if w.noText || len(r.Hashtags)+len(r.Mentions) == 0 {
		b = append(b, `,"hashtags":[],"mentions":[]`...)
	} else {
		b = appendList(append(b, `,"hashtags":`...), r.Hashtags, appendString)
		b = appendList(append(b, `,"mentions":`...), r.Mentions, appendString)
	}
	b = appendList(append(b, `,"numbers":`...), r.Numbers, w.appendNumber)
	b = appendFlags(b, post, r)
	b = append(append(b, `,"model":`...), w.model.get(r.Model, appendOptional)...)
	b = append(append(b, `,"source":`...), w.prefix.get(place.Prefix, appendString)...)
	b = append(place.appendNumbers(b[:len(b)-1]), '"')
	if w.explain {
		b = appendList(append(b, `,"evidence":`...), r.Evidence, w.appendEvidence)
	}
	if post.Extra != "" {
		b = append(append(b, `,"extra":`...), post.Extra...)
	}
	return append(b, '}')
}

// appendPost opens a record with the fields that come from the payload.
func appendPost(b []byte, post *payload.Post, lang string) []byte {
	b = appendString(append(b, `{"id":`...), post.ID)
	b = appendOptional(append(b, `,"platform":`...), post.Platform)
	b = appendTime(append(b, `,"created_at":`...), post.CreatedAt)
	b = appendOptional(append(b, `,"lang":`...), lang)
	b = appendOptional(append(b, `,"author_id":`...), post.AuthorID)
	b = appendOptional(append(b, `,"author":`...), post.Author)
	if len(post.ReplyTo)+len(post.QuoteOf)+len(post.RetweetOf)+len(post.EditOf) == 0 {
		return append(b, `,"reply_to":null,"quote_of":null,"retweet_of":null,"edit_of":null`...)
	}
	b = appendOptional(append(b, `,"reply_to":`...), post.ReplyTo)
	b = appendOptional(append(b, `,"quote_of":`...), post.QuoteOf)
	b = appendOptional(append(b, `,"retweet_of":`...), post.RetweetOf)
	return appendOptional(append(b, `,"edit_of":`...), post.EditOf)
}

func appendFlags(b []byte, post *payload.Post, r *detector.Result) []byte {
	b = append(b, `,"flags":[`...)
	add := func(set bool, name string) {
		if set {
			b = append(appendName(b, name), ',')
		}
	}
	add(post.Retweet, "retweet")
	add(post.Truncated, "truncated")
	add(post.BadDate, "bad_date")
	add(r.NoText, "no_text")
	add(r.UnsupportedLanguage, "unsupported_language")
	if b[len(b)-1] == ',' {
		b = b[:len(b)-1]
	}
	return append(b, ']')
}

// appendWords appends a part of the post.
func (w *recordWriter) appendWords(b []byte, words string) []byte {
	if w.noText {
		return append(b, "null"...)
	}
	return appendString(b, words)
}

func (w *recordWriter) appendNumber(b []byte, n detector.Number) []byte {
	b = w.appendWords(append(b, `{"text":`...), n.Text)
	b = appendReal(append(b, `,"value":`...), n.Value)
	b = appendOptional(append(b, `,"unit":`...), n.Unit)
	return append(b, '}')
}

func (w *recordWriter) appendEvidence(b []byte, e detector.Evidence) []byte {
	b = w.appendWords(append(b, `{"text":`...), e.Text)
	b = strconv.AppendInt(append(b, `,"start":`...), int64(e.Start), 10)
	b = strconv.AppendInt(append(b, `,"end":`...), int64(e.End), 10)
	b = appendReal(append(b, `,"weight":`...), e.Weight)
	if e.Usual == nil {
		return append(b, `,"usual":null}`...)
	}
	b = w.appendWords(append(b, `,"usual":{"topic":`...), e.Usual.Topic)
	b = appendReal(append(b, `,"low":`...), e.Usual.Low)
	b = appendReal(append(b, `,"high":`...), e.Usual.High)
	b = appendOptional(append(b, `,"unit":`...), e.Usual.Unit)
	return append(b, "}}"...)
}
