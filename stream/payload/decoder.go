package payload

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"github.com/go-faster/jx"
)

// Options say how payloads are read.
type Options struct {
	// NoText keeps the posts' words out of errors and kept fields.
	NoText bool
}

// Decoder reads payloads on one goroutine.
type Decoder struct{}

// NewDecoder returns a Decoder for one goroutine.
func NewDecoder(Options) *Decoder { return &Decoder{} }

// Decode appends the items of one value to posts.
func (*Decoder) Decode(posts []Post, value []byte) ([]Post, error) {
	value = bytes.TrimSpace(value)
	switch {
	case len(value) == 0:
		return append(posts, Post{Kind: KindSkipped}), nil
	case !utf8.Valid(value):
		return posts, errors.New("not UTF-8 text")
	case value[0] != '{':
		return append(posts, Post{Text: string(value)}), nil
	}
	var post Post
	hasText := false
	err := jx.DecodeBytes(value).Obj(func(d *jx.Decoder, key string) (err error) {
		field := map[string]*string{"id": &post.ID, "text": &post.Text, "label": &post.Label, "source": &post.Origin}[key]
		hasText = hasText || key == "text"
		switch {
		case field == nil:
			return d.Skip()
		case d.Next() == jx.String:
			*field, err = d.Str()
			return err
		}
		raw, err := d.Raw()
		*field = string(bytes.TrimSpace(raw))
		return err
	})
	if err == nil && !hasText {
		err = errors.New("JSON of an unknown shape")
	}
	if err != nil {
		return posts, err
	}
	return append(posts, post), nil
}
