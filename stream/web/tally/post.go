package tally

import (
	"strings"
	"sync/atomic"
	"time"
	"unique"

	"github.com/deadpan/deadpan/detector"
)

// Kind is what many posts have in common.
type Kind struct {
	Label     detector.Label
	DecidedBy detector.Decider
	Route     detector.Route
	Lang      string
	Model     string // empty when no model read the post
	Threshold float64
	Retweet   bool
}

// The strings of a post, which share one allocation.
const (
	idField = iota
	authorField
	termsField // " #tag @mention %unit ", each once
	evidenceField
	textField
)

// The signs of terms.
const (
	hashtagSign = '#'
	mentionSign = '@'
	unitSign    = '%'
)

// Post is a stored result. Queries read it without a lock: it never changes,
// but for being marked as gone.
type Post struct {
	key, original uint64 // hashes of id and retweet_of
	at            int64  // the post's own time, in Unix milliseconds
	added         int64  // when the Store took it, likewise
	sequence      int64
	kind          unique.Handle[Kind]
	fields        string
	ends          [textField]uint32
	score         float32
	gone          atomic.Bool
	nextRetweet   *Post // of the same original; only the Store uses it
}

// postOverhead is a Post with its share of the Store's slice and maps.
const postOverhead = 150

func (p *Post) size() int { return postOverhead + len(p.fields) }

func (p *Post) field(i int) string {
	switch i {
	case 0:
		return p.fields[:p.ends[0]]
	case textField:
		return p.fields[p.ends[i-1]:]
	}
	return p.fields[p.ends[i-1]:p.ends[i]]
}

// ID is the record's id.
func (p *Post) ID() string { return p.field(idField) }

// Author is the handle or, without one, the author's id.
func (p *Post) Author() string { return p.field(authorField) }

// Text is empty where the worker withheld it.
func (p *Post) Text() string { return p.field(textField) }

// Evidence is the record's own evidence as JSON, kept for sarcastic posts.
func (p *Post) Evidence() string { return p.field(evidenceField) }

// Time is when the post was written.
func (p *Post) Time() time.Time { return time.UnixMilli(p.at) }

// Kind holds the label and the model.
func (p *Post) Kind() Kind { return p.kind.Value() }

// Score means nothing where Kind names no model.
func (p *Post) Score() float32 { return p.score }

func (p *Post) sarcastic() bool { return p.kind.Value().Label == detector.Sarcastic }

func (p *Post) hasTerm(spaced string) bool { return strings.Contains(p.field(termsField), spaced) }
