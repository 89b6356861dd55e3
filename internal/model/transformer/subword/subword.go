// Package subword cuts text into the pieces of BERT's WordPiece and RoBERTa's
// byte-level BPE, with the ids that Hugging Face's tokenizers give.
package subword

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// The kinds of tokeniser.
const (
	WordPiece = "wordpiece"
	BytePair  = "bpe"
)

// Spec is all that defines a tokeniser. Model files hold it as JSON.
type Spec struct {
	Kind   string   `json:"kind"`
	Pieces []string `json:"pieces"` // by id
	Added  []Added  `json:"added"`
	First  int32    `json:"first"` // opens every text
	Last   int32    `json:"last"`  // closes it

	Unknown      int32 `json:"unknown,omitempty"` // this and the next three are WordPiece's
	Lowercase    bool  `json:"lowercase,omitempty"`
	StripAccents bool  `json:"strip_accents,omitempty"`
	SplitChinese bool  `json:"split_chinese,omitempty"`

	Merges      [][2]int32 `json:"merges,omitempty"` // this and the next are BytePair's
	PrefixSpace bool       `json:"prefix_space,omitempty"`
}

// Added is a piece that is found in the text before any other cutting.
type Added struct {
	Text      string `json:"text"`
	ID        int32  `json:"id"`
	TrimLeft  bool   `json:"trim_left,omitempty"`
	TrimRight bool   `json:"trim_right,omitempty"`
}

// Tokenizer is safe for any number of goroutines.
type Tokenizer struct {
	Spec

	ids    map[string]int32
	bytes  [256]int32
	merges map[[2]int32]merge
}

// New checks spec and builds its tables.
func New(spec Spec) (*Tokenizer, error) {
	t := &Tokenizer{Spec: spec, ids: make(map[string]int32, len(spec.Pieces))}
	for id, piece := range spec.Pieces {
		t.ids[piece] = int32(id)
	}
	if !t.known(spec.First) || !t.known(spec.Last) || !t.known(spec.Unknown) ||
		slices.ContainsFunc(spec.Added, func(a Added) bool { return a.Text == "" || !t.known(a.ID) }) {
		return nil, errors.New("a special token is not in the vocabulary")
	}
	switch spec.Kind {
	case WordPiece:
		return t, nil
	case BytePair:
		return t, t.indexMerges()
	}
	return nil, fmt.Errorf("tokeniser %q is not supported", spec.Kind)
}

func (t *Tokenizer) known(id int32) bool { return id >= 0 && int(id) < len(t.Pieces) }

// Append appends text's ids between First and Last, limit of them at most.
func (t *Tokenizer) Append(ids []int32, text string, limit int) []int32 {
	end := len(ids) + limit - 1
	ids = append(ids, t.First)
	for text != "" && len(ids) < end {
		plain, added, rest := t.cutAtAdded(text)
		if ids, text = t.AppendPlain(ids, plain), rest; added != nil {
			ids = append(ids, added.ID)
		}
	}
	return append(ids[:min(len(ids), end)], t.Last)
}

// AppendPlain appends the ids of text's pieces alone.
func (t *Tokenizer) AppendPlain(ids []int32, text string) []int32 {
	if t.Kind == WordPiece {
		return t.appendWordPieces(ids, text)
	}
	return t.appendBytePairs(ids, text)
}

// cutAtAdded cuts text around the first, and then longest, added piece.
func (t *Tokenizer) cutAtAdded(text string) (before string, found *Added, after string) {
	at := len(text)
	for i := range t.Added {
		added := &t.Added[i]
		if j := strings.Index(text, added.Text); j >= 0 && (j < at || j == at && len(added.Text) > len(found.Text)) {
			at, found = j, added
		}
	}
	if found == nil {
		return text, nil, ""
	}
	before, after = text[:at], text[at+len(found.Text):]
	if found.TrimLeft {
		before = strings.TrimRightFunc(before, unicode.IsSpace)
	}
	if found.TrimRight {
		after = strings.TrimLeftFunc(after, unicode.IsSpace)
	}
	return before, found, after
}
