// Package tokenize is the one text parser: training, routing, rules and
// serving all read a post through it.
package tokenize

// Version changes whenever the same text would give other tokens or hashes,
// because stored models depend on both.
const Version = 1

// Kind says what a token is.
type Kind uint8

// The kinds of token.
const (
	Word Kind = iota
	Hashtag
	Mention
	Link
	Emoji
	Emoticon
	Number
	Punctuation
)

// Case is the letter case of a word as it was typed.
type Case uint8

// The letter cases. Tokens without cased letters are Uncased.
const (
	Uncased     Case = iota
	Lower            // starts with a lower-case letter
	Capitalised      // starts with a capital
	Upper            // two or more letters, all capitals
)

// Token is a span of Doc.Text.
type Token struct {
	Hash       uint64 // Hash of the token's Form
	Start, End int32  // byte offsets
	Kind       Kind
	Case       Case
	NonASCII   bool
}

// Quantity is a number with its unit.
type Quantity struct {
	Start, End int32 // byte offsets of the number with its unit
	Token      int32 // index of its Number token
	Value      float64
	Unit       string // normalised; empty for a bare number
}

// Doc is a parsed text. Parse reuses its slices.
type Doc struct {
	Text       string
	Tokens     []Token
	Quantities []Quantity

	form          []byte
	absorbed      []int
	mayHoldNumber bool
}

// Parse returns a new Doc for text whose entities are already decoded.
func Parse(text string) *Doc {
	doc := new(Doc)
	doc.Parse(text)
	return doc
}

// Raw returns token i as it was typed.
func (d *Doc) Raw(i int) string {
	return d.Text[d.Tokens[i].Start:d.Tokens[i].End]
}

// Form returns token i normalised: see AppendForm.
func (d *Doc) Form(i int) string {
	return string(d.AppendForm(nil, i))
}

// CopyWithout makes d a copy of src that lacks the tokens for which drop is
// true, and their quantities. d may be src.
func (d *Doc) CopyWithout(src *Doc, drop func(token int) bool) {
	tokens, quantities := src.Tokens, src.Quantities
	d.Text, d.Tokens, d.Quantities = src.Text, d.Tokens[:0], d.Quantities[:0]
	for i, token := range tokens {
		keep := !drop(i)
		if len(quantities) > 0 && int(quantities[0].Token) == i {
			if quantity := quantities[0]; keep {
				quantity.Token = int32(len(d.Tokens))
				d.Quantities = append(d.Quantities, quantity)
			}
			quantities = quantities[1:]
		}
		if keep {
			d.Tokens = append(d.Tokens, token)
		}
	}
}
