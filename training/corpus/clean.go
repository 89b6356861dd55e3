package corpus

import (
	"strings"
	"unicode"

	"github.com/deadpan/deadpan/internal/tokenize"
)

// clean returns the text without links, user names and the tokens that
// stripped lacks, in single spaces: a gap where a tag stood would give the
// label away.
func clean(whole, stripped *tokenize.Doc) string {
	var text strings.Builder
	kept, at := stripped.Tokens, int32(0)
	for _, token := range whole.Tokens {
		keep := len(kept) > 0 && kept[0].Start == token.Start
		replacement := " "
		if keep {
			kind := kept[0].Kind
			kept = kept[1:]
			if kind != token.Kind {
				replacement = "not" // a #not inside the sentence
			} else if kind != tokenize.Link && kind != tokenize.Mention {
				continue
			}
		}
		text.WriteString(whole.Text[at:token.Start])
		text.WriteString(replacement)
		at = token.End
	}
	text.WriteString(whole.Text[at:])
	return singleSpaced(text.String())
}

// onlyASCII drops other characters. A symbol leaves a space, so that the words
// on its two sides stay apart.
func onlyASCII(text string) string {
	return singleSpaced(strings.Map(func(r rune) rune {
		switch {
		case r <= unicode.MaxASCII:
			return r
		case unicode.IsLetter(r), unicode.IsMark(r), r == '’':
			return -1
		}
		return ' '
	}, text))
}

func singleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }
