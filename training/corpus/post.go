// Package corpus turns posts into examples to learn from: it parses them,
// finds duplicates, splits, and builds training sets from hashtags.
package corpus

import (
	"fmt"
	"iter"
	"strings"

	"github.com/deadpan/deadpan/internal/labeltag"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// Post is a post of the input. An empty string means "not given".
type Post struct {
	ID      string
	Text    string
	Literal bool // Text holds no HTML entities
	Lang    string
	Retweet bool
	Class   Class
	Origin  string // the corpus that it is from
	Place   fmt.Stringer
}

// Posts is an input. It ends after an error.
type Posts = iter.Seq2[Post, error]

// Name returns the post's id or, where it has none, its place.
func (p *Post) Name() string {
	if p.ID != "" {
		return p.ID
	}
	return p.Place.String()
}

// Decoded returns the text without HTML entities.
func (p *Post) Decoded() string {
	if p.Literal {
		return p.Text
	}
	return tokenize.DecodeEntities(p.Text)
}

// Parse reads the post into doc as a detector.Session does, and returns what
// its label tags said.
func (p *Post) Parse(doc *tokenize.Doc, tags *labeltag.Set) labeltag.Verdict {
	doc.Parse(p.Decoded())
	return tags.Strip(doc)
}

// Escape returns decoded text as it must stand in a file whose reader decodes
// entities. Nearly every text stays as it is.
func Escape(text string) string {
	if tokenize.DecodeEntities(text) == text {
		return text
	}
	return strings.ReplaceAll(text, "&", "&amp;")
}

// Class is what a post's label says.
type Class uint8

// The classes.
const (
	Unlabelled Class = iota
	Sarcastic
	NotSarcastic
)

// Gaps counts the posts that lack a label.
type Gaps struct {
	Count int
	First string // the place of the first
}

// Add counts a post.
func (g *Gaps) Add(post *Post) {
	if g.Count++; g.Count == 1 {
		g.First = post.Place.String()
	}
}
