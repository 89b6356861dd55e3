// Package payload reads posts from the shapes in which platforms deliver them.
package payload

import "time"

// Kind says what a payload held.
type Kind uint8

// The kinds of item.
const (
	KindPost     Kind = iota
	KindDeletion      // only ID is set
	KindSkipped       // a notice, a blank line or a private post
	KindRejected      // the part of a page that could not be read; only Problem is set
)

// Post is one item of a payload. An empty string means "not given". It shares
// no memory with the payload.
type Post struct {
	ID        string
	Platform  string
	CreatedAt time.Time // zero when absent or unreadable
	Lang      string
	AuthorID  string
	Author    string
	ReplyTo   string
	QuoteOf   string
	RetweetOf string
	EditOf    string
	Text      string

	Label  string // as the input spells it, for training and evaluation
	Origin string // the sub-corpus that a "source" field or column names
	Extra  string // a JSON object with the fields that Options.Keep names

	// Problem is why an item was rejected. On a post it is a warning about its
	// date or id, which a Decoder gives once for each errors.Unwrap(Problem).
	Problem error

	Kind    Kind
	Literal bool // Text holds no HTML entities

	Retweet, Truncated, BadDate bool
}
