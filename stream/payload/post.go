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
)

// Post is one item of a payload. An empty string means "not given".
type Post struct {
	Kind      Kind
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
	Literal   bool // Text holds no HTML entities

	Retweet, Truncated, BadDate bool

	Label  string // as the input spells it, for training and evaluation
	Origin string // the sub-corpus that a "source" field or column names
}
