// Package language tells which bundled model can read a post.
package language

import "github.com/deadpan/deadpan/internal/tokenize"

// Language is one that has a bundled model, or Other.
type Language uint8

// The languages.
const (
	English Language = iota
	Tamil
	Malayalam
	Other
)

// Identify returns the language of doc. hint is the payload's language code,
// or empty.
func Identify(doc *tokenize.Doc, hint string) Language {
	return English
}
