package labeltag

import (
	"bytes"
	"strings"

	"github.com/deadpan/deadpan/internal/tokenize"
)

var (
	hashNot      = tokenize.Hash("not")
	hashSign     = tokenize.Hash("#")
	sentenceEnds = tokenize.NewWordSet(". .. ! !! ? ?? 。")
	questions    = tokenize.NewWordSet("? ??")
)

// Strip returns the author's verdict and removes from doc every tag that a
// model must not see. Where tags disagree, the last one decides.
//
// A tag labels only outside the sentence: in the opening or closing run of
// tags, links, mentions and emoji, or right after a sentence's end, and with
// no lower-case word straight after it. A #not that does not label becomes
// the word "not".
func (s *Set) Strip(doc *tokenize.Doc) Verdict {
	if !strings.Contains(doc.Text, "#") && !strings.Contains(doc.Text, "＃") {
		return Untagged
	}
	tokens := doc.Tokens
	closingRun := len(tokens)
	for closingRun > 0 && !inSentence(tokens[closingRun-1]) {
		closingRun--
	}

	verdict, outside, hidden := Untagged, true, false
	for i := range tokens {
		token := &tokens[i]
		switch {
		case inSentence(*token):
			outside = false
			// "fun#sarcasm" is no hashtag, but it would still give the label away.
			if doc.HashAt(i-1) == hashSign && doc.Glued(i) && token.Hash != hashNot && (s.verdict(token.Hash) != Untagged || isRelative(doc, i)) {
				tokens[i-1].Kind, token.Kind, hidden = hiddenKind, hiddenKind, true
			}
		case token.Kind == tokenize.Punctuation:
			outside = outside || sentenceEnds[token.Hash]
		case token.Kind == tokenize.Hashtag:
			tagged := s.verdict(token.Hash)
			labels := tagged != Untagged && (outside || i >= closingRun) && !continuesSentence(doc, i+1)
			if labels {
				verdict = tagged
			}
			if token.Hash == hashNot && !labels {
				token.Kind = tokenize.Word
			} else if tagged != Untagged || isRelative(doc, i) {
				token.Kind, hidden = hiddenKind, true
			}
		}
	}
	if hidden {
		doc.CopyWithout(doc, func(i int) bool { return tokens[i].Kind == hiddenKind })
	}
	return verdict
}

// hiddenKind marks tokens for removal, inside Strip only.
const hiddenKind = tokenize.Kind(0xff)

func inSentence(token tokenize.Token) bool {
	return token.Kind == tokenize.Word || token.Kind == tokenize.Number
}

// continuesSentence reports a lower-case word at token i, or the question mark
// of "Do you get #sarcasm?".
func continuesSentence(doc *tokenize.Doc, i int) bool {
	if i >= len(doc.Tokens) {
		return false
	}
	token := doc.Tokens[i]
	return token.Kind == tokenize.Word && token.Case == tokenize.Lower || doc.Glued(i) && questions[token.Hash]
}

// isRelative finds tags such as #irony and #sarcastictweet, by which corpora
// were collected too.
func isRelative(doc *tokenize.Doc, i int) bool {
	var buffer [64]byte
	form := doc.AppendForm(buffer[:0], i)
	if bytes.IndexByte(form, 'r') < 0 {
		return false
	}
	for _, stem := range [...]string{"sarcas", "sarcaz", "irony", "ironic"} {
		if bytes.Contains(form, []byte(stem)) {
			return true
		}
	}
	return false
}
