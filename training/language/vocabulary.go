package main

import (
	"github.com/deadpan/deadpan/internal/language"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// post is the Latin-script words of a text.
type post struct {
	words    []use
	language language.Language
}

// use is one occurrence of a word.
type use struct {
	id     int32
	weight int32 // language.Weight
}

type word struct {
	form  string
	hash  uint64
	grams []uint16
}

// vocabulary numbers words in the order that they were first seen.
type vocabulary struct {
	words []word
	ids   map[uint64]int32
	doc   tokenize.Doc
}

func newVocabulary() *vocabulary { return &vocabulary{ids: map[uint64]int32{}} }

// read returns the Latin-script words of text.
func (v *vocabulary) read(text string) []use {
	v.doc.Parse(text)
	uses := make([]use, 0, len(v.doc.Tokens))
	for i := range v.doc.Tokens {
		if !language.IsLatin(&v.doc, i) {
			continue
		}
		token := &v.doc.Tokens[i]
		id, seen := v.ids[token.Hash]
		if !seen {
			id = int32(len(v.words))
			v.ids[token.Hash] = id
			form := v.doc.AppendForm(nil, i)
			v.words = append(v.words, word{string(form), token.Hash, language.AppendGrams(nil, form)})
		}
		uses = append(uses, use{id, int32(language.Weight(token))})
	}
	return uses
}

// appendPosts leaves out texts whose script decides, as no table is asked about them.
func (v *vocabulary) appendPosts(posts []post, label language.Language, texts ...string) []post {
	for _, text := range texts {
		if words := v.read(text); len(words) > 0 && language.ByScript(&v.doc) == language.English {
			posts = append(posts, post{words, label})
		}
	}
	return posts
}
