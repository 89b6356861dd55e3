package feature

import (
	"bytes"

	"github.com/deadpan/deadpan/internal/postag"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// post is a text with what the feature groups ask of it. It is one goroutine's
// scratch memory.
type post struct {
	*tokenize.Doc

	// Set only where a group is linguistic.
	lexicon  *lexicon
	tagger   *postag.Tagger
	tags     []postag.Tag
	valences []float32 // of words and hashtags; zero for other tokens

	terms []uint64
	form  []byte
	runes []rune
}

func newPost(groups []*group) *post {
	p := new(post)
	for _, g := range groups {
		if g.needs >= needsLexicon {
			p.lexicon = loadLexicon()
		}
		if g.needs == needsTags && p.tagger == nil {
			p.tagger = postag.NewTagger()
		}
	}
	return p
}

func (p *post) read(doc *tokenize.Doc) {
	p.Doc = doc
	if p.tagger != nil {
		p.tags = p.tagger.Tag(doc)
	}
	if p.lexicon == nil {
		return
	}
	p.valences = p.valences[:0]
	for i, token := range doc.Tokens {
		var valence float32
		if p.isWord(i) {
			valence = p.lexicon.words[token.Hash]
		}
		p.valences = append(p.valences, valence)
	}
}

func (p *post) isWord(i int) bool {
	return i >= 0 && i < len(p.Tokens) && (p.Tokens[i].Kind == tokenize.Word || p.Tokens[i].Kind == tokenize.Hashtag)
}

// count is the number of tokens for which is holds.
func (p *post) count(is func(i int) bool) (n int) {
	for i := range p.Tokens {
		if is(i) {
			n++
		}
	}
	return n
}

func (p *post) has(is func(i int) bool) bool { return p.count(is) > 0 }

func (p *post) hasAny(words tokenize.WordSet) bool {
	return p.has(func(i int) bool { return words[p.Tokens[i].Hash] })
}

func (p *post) positive(i int) bool { return p.valences[i] > 0 }

func (p *post) negative(i int) bool { return p.valences[i] < 0 }

func (p *post) capitals(i int) bool { return p.Tokens[i].Case == tokenize.Upper && p.isWord(i) }

func (p *post) face(i int) bool {
	return p.Tokens[i].Kind == tokenize.Emoji || p.Tokens[i].Kind == tokenize.Emoticon
}

func (p *post) positiveFace(i int) bool { return p.face(i) && p.lexicon.faces[p.Tokens[i].Hash] > 0 }

func (p *post) negativeFace(i int) bool { return p.face(i) && p.lexicon.faces[p.Tokens[i].Hash] < 0 }

// laughs holds for the listed words, and for the likes of "hahaha" and "hehe".
func (p *post) laughs(i int) bool {
	if !p.isWord(i) {
		return false
	}
	p.form = p.AppendForm(p.form[:0], i)
	return p.lexicon.laughter[p.Tokens[i].Hash] || bytes.Contains(p.form, []byte("haha")) || bytes.HasPrefix(p.form, []byte("hehe"))
}

// mark returns the form of token i if it is punctuation. It is valid until the
// next use of p.form.
func (p *post) mark(i int) []byte {
	if i < 0 || i >= len(p.Tokens) || p.Tokens[i].Kind != tokenize.Punctuation {
		return nil
	}
	p.form = p.AppendForm(p.form[:0], i)
	return p.form
}

func (p *post) isMark(i int, form string) bool { return string(p.mark(i)) == form }
