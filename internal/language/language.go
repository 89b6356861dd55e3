// Package language tells which bundled model can read a post. It uses integer
// arithmetic alone, so every CPU agrees.
package language

import (
	_ "embed" // the bundled table
	"fmt"
	"sync"

	"github.com/deadpan/deadpan/internal/tokenize"
)

// Language is one that has a bundled model, or Other.
type Language uint8

// The languages.
const (
	English Language = iota
	Tamil
	Malayalam
	Other
)

func (l Language) String() string {
	return [...]string{"English", "Tamil", "Malayalam", "Other"}[l]
}

// training/language makes this file.
//
//go:embed gate.model
var bundledFile []byte

var bundled = sync.OnceValue(func() *Table {
	table, err := Load(bundledFile)
	if err != nil {
		panic(fmt.Sprintf("the language table of this build is broken: %v", err))
	}
	return table
})

// Identify returns the language of doc. hint is the payload's language code,
// or empty. It allocates nothing and is safe for concurrent use.
func Identify(doc *tokenize.Doc, hint string) Language {
	return bundled().Identify(doc, hint)
}
