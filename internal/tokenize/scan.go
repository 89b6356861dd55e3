package tokenize

import (
	"hash/fnv"
	"strings"
)

// Parse splits text at white space.
func (d *Doc) Parse(text string) {
	d.Text, d.Tokens, d.Quantities, d.form = text, d.Tokens[:0], d.Quantities[:0], d.form[:0]
	at := 0
	for word := range strings.FieldsSeq(text) {
		at += strings.Index(text[at:], word)
		d.Tokens = append(d.Tokens, Token{Hash: Hash(strings.ToLower(word)), Start: int32(at), End: int32(at + len(word))})
		at += len(word)
	}
}

// AppendForm appends token i in lower case.
func (d *Doc) AppendForm(dst []byte, i int) []byte {
	return append(dst, strings.ToLower(d.Raw(i))...)
}

// Hash is the hash of a token with this form.
func Hash(form string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(form))
	return h.Sum64()
}
