// Package postag gives our tokens Penn Treebank tags with the model of
// github.com/jdkato/prose, and finds noun phrases. The model loads on first use.
package postag

import (
	"strings"
	"unicode/utf8"

	"github.com/deadpan/deadpan/internal/tokenize"
)

// Tag is a Penn Treebank tag.
type Tag string

// The tags that a token gets from its kind alone.
const (
	Cardinal Tag = "CD"
	Symbol   Tag = "SYM" // also emoji, emoticons, links and mentions
)

// Noun reports whether the tag is NN, NNS, NNP or NNPS.
func (t Tag) Noun() bool { return strings.HasPrefix(string(t), "NN") }

// Verb reports whether the tag is any form of a verb but a modal.
func (t Tag) Verb() bool { return strings.HasPrefix(string(t), "VB") }

// Adjective reports whether the tag is JJ, JJR or JJS.
func (t Tag) Adjective() bool { return strings.HasPrefix(string(t), "JJ") }

// Adverb reports whether the tag is RB, RBR or RBS.
func (t Tag) Adverb() bool { return strings.HasPrefix(string(t), "RB") }

// piece is a word as the Treebank counts them: "back-up" is one piece of three
// tokens, and "don't" is two pieces, of which the second has no token.
type piece struct {
	text, normal string
	start, end   int // tokens
	tag          Tag // set beforehand where the model is not to be asked
}

// Tagger holds one goroutine's scratch memory.
type Tagger struct {
	model  *perceptron
	pieces []piece
	tags   []Tag
	scores []float32
	clue   []byte
	words  []Span
}

// NewTagger loads the model, unless an earlier call did.
func NewTagger() *Tagger {
	model := loadPerceptron()
	return &Tagger{model: model, scores: make([]float32, len(model.tags))}
}

// Tag returns a tag for each token, valid until the next call.
func (t *Tagger) Tag(doc *tokenize.Doc) []Tag {
	t.split(doc)
	t.tags = t.tags[:0]
	last, beforeLast := Tag("-START-"), Tag("-START2-")
	for i := range t.pieces {
		p := &t.pieces[i]
		if p.tag == "" {
			p.tag = t.model.fixed[p.text]
		}
		if p.tag == "" {
			p.tag = t.predict(i, last, beforeLast)
		}
		for range p.end - p.start {
			t.tags = append(t.tags, p.tag)
		}
		if last, beforeLast = p.tag, last; last == Symbol && doc.Tokens[max(p.end, 1)-1].Kind == tokenize.Mention {
			last = "NN" // the words around a mention read it as a name
		}
	}
	return t.tags
}

func (t *Tagger) split(doc *tokenize.Doc) {
	t.pieces = t.pieces[:0]
	for i := 0; i < len(doc.Tokens); i = t.pieces[len(t.pieces)-1].end {
		raw := doc.Raw(i)
		_, firstSize := utf8.DecodeRuneInString(raw)
		switch doc.Tokens[i].Kind {
		case tokenize.Word:
			t.addWord(doc, i)
		case tokenize.Hashtag:
			t.add(raw[firstSize:], i, i+1, "")
		case tokenize.Number:
			t.add(raw, i, i+1, Cardinal)
		case tokenize.Punctuation:
			tag, known := t.model.fixed[raw[:firstSize]]
			if !known {
				tag = Symbol
			}
			t.add(raw[:firstSize], i, i+1, tag)
		default:
			t.add(raw, i, i+1, Symbol)
		}
	}
}

var plainApostrophes = strings.NewReplacer("’", "'", "‘", "'", "´", "'", "`", "'", " ", "")

func (t *Tagger) addWord(doc *tokenize.Doc, start int) {
	end := start + 1
	for doc.Glued(end) && doc.Glued(end+1) && doc.Raw(end) == "-" && doc.Tokens[end+1].Kind == tokenize.Word {
		end += 2
	}
	text := doc.Text[doc.Tokens[start].Start:doc.Tokens[end-1].End]
	if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf || r == ' ' || r == '`' }) {
		text = plainApostrophes.Replace(text)
	}
	cut := strings.LastIndexByte(text, '\'')
	switch ending := text[cut+1:]; {
	case cut < 1:
		cut = len(text)
	case cut > 1 && strings.EqualFold(text[cut-1:], "n't"):
		cut--
	case len(ending) > 2: // O'Brien
		cut = len(text)
	}
	t.add(text[:cut], start, end, "")
	if cut < len(text) {
		t.add(text[cut:], end, end, "")
	}
}

func (t *Tagger) add(text string, start, end int, tag Tag) {
	if text == "" {
		text, tag = "#", Symbol
	}
	t.pieces = append(t.pieces, piece{text, normalise(text), start, end, tag})
}

// normalise reduces a word as the model's training did.
func normalise(word string) string {
	switch {
	case strings.IndexByte(word, '-') > 0:
		return "!HYPHEN"
	case word[0] < '0' || word[0] > '9':
		return strings.ToLower(word)
	case len(word) == 4 && strings.Trim(word, "0123456789") == "":
		return "!YEAR"
	}
	return "!DIGITS"
}
