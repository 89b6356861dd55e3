package stream

import (
	"strconv"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/stream/payload"
)

const timeLayout = "2006-01-02T15:04:05.000Z"

// appendRecord appends the result record that docs/record.schema.json describes.
func appendRecord(b []byte, post *payload.Post, r *detector.Result, place Place, explain bool) []byte {
	b = appendString(append(b, `{"id":`...), post.ID)
	b = appendOptional(append(b, `,"platform":`...), post.Platform)
	if b = append(b, `,"created_at":`...); post.CreatedAt.IsZero() {
		b = append(b, "null"...)
	} else {
		b = append(post.CreatedAt.UTC().AppendFormat(append(b, '"'), timeLayout), '"')
	}
	b = appendOptional(append(b, `,"lang":`...), r.Lang)
	b = appendOptional(append(b, `,"author_id":`...), post.AuthorID)
	b = appendOptional(append(b, `,"author":`...), post.Author)
	b = appendOptional(append(b, `,"reply_to":`...), post.ReplyTo)
	b = appendOptional(append(b, `,"quote_of":`...), post.QuoteOf)
	b = appendOptional(append(b, `,"retweet_of":`...), post.RetweetOf)
	b = appendOptional(append(b, `,"edit_of":`...), post.EditOf)
	b = appendString(append(b, `,"text":`...), r.Text)
	b = appendString(append(b, `,"label":`...), string(r.Label))
	b = appendOptional(append(b, `,"decided_by":`...), string(r.DecidedBy))
	b = appendOptional(append(b, `,"hashtag_label":`...), string(r.HashtagLabel))
	if r.Scored {
		b = appendReal(append(b, `,"score":`...), r.Score)
		b = appendReal(append(b, `,"threshold":`...), r.Threshold)
	} else {
		b = append(b, `,"score":null,"threshold":null`...)
	}
	b = appendString(append(b, `,"route":`...), string(r.Route))
	b = appendList(append(b, `,"hashtags":`...), r.Hashtags, appendString)
	b = appendList(append(b, `,"mentions":`...), r.Mentions, appendString)
	b = appendList(append(b, `,"numbers":`...), r.Numbers, appendNumber)
	b = appendFlags(append(b, `,"flags":`...), post, r)
	b = appendOptional(append(b, `,"model":`...), r.Model)
	b = appendString(append(b, `,"source":`...), place.Prefix)
	b = append(strconv.AppendInt(b[:len(b)-1], place.Number, 10), '"')
	if explain {
		b = appendList(append(b, `,"evidence":`...), r.Evidence, appendEvidence)
	}
	return append(b, '}')
}

func appendFlags(b []byte, post *payload.Post, r *detector.Result) []byte {
	flags := make([]string, 0, 5)
	add := func(set bool, name string) {
		if set {
			flags = append(flags, name)
		}
	}
	add(post.Retweet, "retweet")
	add(post.Truncated, "truncated")
	add(post.BadDate, "bad_date")
	add(r.NoText, "no_text")
	add(r.UnsupportedLanguage, "unsupported_language")
	return appendList(b, flags, appendString)
}

func appendNumber(b []byte, n detector.Number) []byte {
	b = appendString(append(b, `{"text":`...), n.Text)
	b = appendReal(append(b, `,"value":`...), n.Value)
	b = appendOptional(append(b, `,"unit":`...), n.Unit)
	return append(b, '}')
}

func appendEvidence(b []byte, e detector.Evidence) []byte {
	b = appendString(append(b, `{"text":`...), e.Text)
	b = strconv.AppendInt(append(b, `,"start":`...), int64(e.Start), 10)
	b = strconv.AppendInt(append(b, `,"end":`...), int64(e.End), 10)
	b = appendReal(append(b, `,"weight":`...), e.Weight)
	if e.Usual == nil {
		return append(b, `,"usual":null}`...)
	}
	b = appendString(append(b, `,"usual":{"topic":`...), e.Usual.Topic)
	b = appendReal(append(b, `,"low":`...), e.Usual.Low)
	b = appendReal(append(b, `,"high":`...), e.Usual.High)
	b = appendOptional(append(b, `,"unit":`...), e.Usual.Unit)
	return append(b, "}}"...)
}
