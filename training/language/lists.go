package main

import (
	"embed"
	"io/fs"
	"strings"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// The lists are model-written. Each file in words/ holds frequent words of a
// language, or of a few that share it, roughly the commonest first.
var (
	//go:embed words/*.txt
	wordFiles embed.FS
	//go:embed names.txt
	names string
)

// englishMarkers are frequent in English and rare in every other language.
const englishMarkers = `the and you that with this have just your what when it's don't i'm about from they
would there been their will but not are for my of it how who love like get can out know people today`

// wordList is one foreign language.
type wordList struct {
	forms           []string
	typed, stripped []use // with and without accents
}

func readLists(v *vocabulary) (lists []wordList) {
	stripAccents := transform.Chain(norm.NFD, runes.Remove(runes.In(unicode.Mn)), norm.NFC)
	paths, _ := fs.Glob(wordFiles, "words/*.txt") // embedded files cannot fail
	for _, path := range paths {
		text, _ := wordFiles.ReadFile(path)
		stripped, _, _ := transform.Bytes(stripAccents, text)
		lists = append(lists, wordList{strings.Fields(string(text)), v.read(string(text)), v.read(string(stripped))})
	}
	return lists
}
