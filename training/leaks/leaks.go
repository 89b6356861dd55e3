// Package leaks mends the marks that a corpus's own cleaning left in its
// texts. They tell a model which corpus a post is from, and so its likely label.
package leaks

import (
	"regexp"
	"strings"

	"github.com/deadpan/deadpan/internal/labeltag"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/recipe"
)

type repair struct {
	pattern     *regexp.Regexp
	replacement string
}

// repairs returns what an origin needs.
func repairs(origin string) []repair {
	const lostApostrophe = `(?i)\b(\w+)\\? (t|s|m|d|ll|re|ve)\b`
	switch origin {
	case "dubey2019": // its tags lost their sign, and its ordinals were split
		return []repair{
			{regexp.MustCompile(`\b\w*(sarcas|irony)\w*`), ""},
			{regexp.MustCompile(`\bnot(\W*(\s\w{8,})*\W*)$`), "$1"},
			{regexp.MustCompile(`(\d) (st|nd|rd|th)\b`), "$1$2"},
		}
	case "swadhin2015":
		return []repair{{regexp.MustCompile(lostApostrophe), "$1'$2"}}
	case "sign2017":
		return []repair{{regexp.MustCompile(`\bamp\b`), "&"}}
	}
	return nil
}

// Repair returns the examples with their origin's marks mended. It leaves its
// argument unchanged.
func Repair(examples []recipe.Example) []recipe.Example {
	byOrigin := map[string][]repair{}
	mended := make([]recipe.Example, len(examples))
	for i, example := range examples {
		needed, known := byOrigin[example.Origin]
		if !known {
			needed = repairs(example.Origin)
			byOrigin[example.Origin] = needed
		}
		text := example.Doc.Text
		for _, r := range needed {
			text = r.pattern.ReplaceAllString(text, r.replacement)
		}
		if text != example.Doc.Text && strings.TrimSpace(text) != "" {
			example.Doc = tokenize.Parse(text)
			labeltag.Default.Strip(example.Doc)
		}
		mended[i] = example
	}
	return mended
}
