package transformer

import (
	"strings"
	"unicode/utf8"

	"github.com/deadpan/deadpan/internal/tokenize"
)

// maxTextSize is far more than an encoder reads, and bounds the tokeniser's work.
const maxTextSize = 4096

// plainMarks gives each mark one spelling, whatever keyboard typed it.
func plainMarks(r rune) rune {
	switch r {
	case '’', '‘', '`', '´':
		return '\''
	case '“', '”':
		return '"'
	case '\ufe0f', utf8.RuneError:
		return -1
	}
	return r
}

// Text rebuilds a post from its tokens, without links, mentions or a retweet's
// opening, and with one way of spacing. Corpora differ in all of these, and an
// encoder would learn the corpus in place of the label. Stored models depend on it.
func Text(doc *tokenize.Doc) string {
	var text strings.Builder
	var glued, quoting bool // glued: the last token takes no space after it
	last := -1
	for i, token := range doc.Tokens {
		raw := doc.Raw(i)
		raw = strings.Map(plainMarks, raw[:min(len(raw), maxTextSize-text.Len())])
		if token.Kind == tokenize.Word || token.Kind == tokenize.Punctuation {
			raw = strings.ReplaceAll(raw, " ", "") // the parser reads "it ' s" and "! !" as one token
		}
		if token.Kind == tokenize.Link || token.Kind == tokenize.Mention || raw == "" ||
			last < 0 && (strings.EqualFold(raw, "rt") || raw == ":" || raw == ".") {
			continue
		}
		spaced := last >= 0 && (doc.Tokens[last].End != token.Start || standsApart(doc, last) || token.Kind == tokenize.Emoji)
		opens := false
		switch {
		case token.Kind == tokenize.Emoji && last >= 0 && doc.Tokens[last].Kind == tokenize.Emoji:
			spaced = false
		case token.Kind != tokenize.Punctuation:
		case raw == `"`:
			quoting = !quoting
			spaced, opens = quoting, quoting
		case raw == "(", raw == "[":
			spaced, opens = true, true
		case strings.Trim(raw, closingMarks) == "":
			spaced = false
		}
		if spaced && !glued && last >= 0 {
			text.WriteByte(' ')
		}
		text.WriteString(raw)
		if glued, last = opens, i; text.Len() >= maxTextSize {
			break
		}
	}
	return text.String()
}

const closingMarks = ".,!?;:…)]%"

// standsApart reports whether token i is followed by a space even where its writer left none.
func standsApart(doc *tokenize.Doc, i int) bool {
	kind := doc.Tokens[i].Kind
	return kind == tokenize.Emoji || kind == tokenize.Punctuation && strings.Trim(doc.Raw(i), closingMarks) == ""
}
