// Package labeltag reads the hashtags with which authors label their own
// posts, and hides them from the models.
package labeltag

import (
	"fmt"
	"slices"
	"strings"

	"github.com/deadpan/deadpan/internal/tokenize"
)

// Verdict is what a post's tags say of it.
type Verdict uint8

// The verdicts.
const (
	Untagged Verdict = iota
	Sarcastic
	Sincere
)

// The default lists, without their sign.
var (
	DefaultSarcastic = []string{"sarcasm", "sarcastic", "beingsarcastic", "not"}
	DefaultSincere   = []string{"nonsarcasm", "notsarcastic"}
)

// Default is the Set of the default lists.
var Default, _ = NewSet(nil, nil)

// Set is an immutable pair of tag lists.
type Set struct {
	tags []tag
}

type tag struct {
	hash    uint64
	verdict Verdict
}

// NewSet checks the two lists. A nil list stands for its default.
func NewSet(sarcastic, sincere []string) (*Set, error) {
	if sarcastic == nil {
		sarcastic = DefaultSarcastic
	}
	if sincere == nil {
		sincere = DefaultSincere
	}
	set := new(Set)
	for i, name := range slices.Concat(sarcastic, sincere) {
		verdict := Sarcastic
		if i >= len(sarcastic) {
			verdict = Sincere
		}
		doc := tokenize.Parse("#" + strings.TrimPrefix(strings.TrimSpace(name), "#"))
		if len(doc.Tokens) != 1 || doc.Tokens[0].Kind != tokenize.Hashtag {
			return nil, fmt.Errorf("label tag %q is not one hashtag", name)
		}
		if known := set.verdict(doc.Tokens[0].Hash); known != Untagged && known != verdict {
			return nil, fmt.Errorf("label tag %q is in both lists", name)
		}
		set.tags = append(set.tags, tag{doc.Tokens[0].Hash, verdict})
	}
	return set, nil
}

func (s *Set) verdict(hash uint64) Verdict {
	for _, tag := range s.tags {
		if tag.hash == hash {
			return tag.verdict
		}
	}
	return Untagged
}
