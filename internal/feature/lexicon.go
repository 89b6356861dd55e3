package feature

import (
	"strconv"
	"strings"
	"sync"

	"github.com/jonreiter/govader/data"

	"github.com/deadpan/deadpan/internal/tokenize"
)

// lexicon is the word lists, by token hash. Valences are those of VADER (C.J.
// Hutto and Eric Gilbert, 2014, MIT licence), which run from -4 to 4.
type lexicon struct {
	words, faces map[uint64]float32

	interjections, laughter, negations     tokenize.WordSet
	firstPerson, secondPerson, thirdPerson tokenize.WordSet
}

// faceWords rates words of emoji names that VADER lacks.
var faceWords = map[string]float32{
	"unamused": -2, "rolling eyes": -2, "expressionless": -1, "pouting": -2, "facepalming": -2, "steam": -1,
	"thumbs down": -2, "thumbs up": 2, "heart": 2, "clapping": 2, "beaming": 2, "winking": 1,
}

var loadLexicon = sync.OnceValue(func() *lexicon {
	l := &lexicon{
		words: map[uint64]float32{}, faces: map[uint64]float32{},
		interjections: tokenize.NewWordSet(`ah aha ahh aw aww bah boo bravo duh eh ew gee geez gosh hmm hooray huh hurray jeez meh
			oh ohh omg ooh oops ouch phew pfft ugh uh um umm whoa whoops woo woohoo wow yay yeah yikes yippee yup`),
		laughter: tokenize.NewWordSet("lol lool lolol lolz lmao lmaoo lmfao rofl rotfl grin giggle"),
		negations: tokenize.NewWordSet(`no not never none nobody nothing nowhere neither nor cannot cant dont doesnt didnt
			isnt arent wasnt werent wont wouldnt couldnt shouldnt aint havent hasnt`),
		firstPerson:  tokenize.NewWordSet("i im ive me my mine myself we weve us our ours"),
		secondPerson: tokenize.NewWordSet("you youre youve your yours yourself u ur"),
		thirdPerson:  tokenize.NewWordSet("he hes him his she shes her hers they theyre them their theirs"),
	}
	var doc tokenize.Doc
	eachEntry(&doc, "vaderLexicon.txt", func(token tokenize.Token, field string) {
		valence, _ := strconv.ParseFloat(field, 32)
		switch token.Kind {
		case tokenize.Word:
			l.words[token.Hash] = float32(valence)
		case tokenize.Emoticon:
			l.faces[token.Hash] = float32(valence)
		}
	})
	eachEntry(&doc, "emojiUTF8Lexicon.txt", func(token tokenize.Token, name string) {
		if _, rated := l.faces[token.Hash]; !rated { // skin tones follow the plain emoji
			l.faces[token.Hash] = l.rateName(name)
		}
	})
	return l
})

// eachEntry visits the lines of a VADER file whose first field is one token.
func eachEntry(doc *tokenize.Doc, file string, visit func(token tokenize.Token, secondField string)) {
	for line := range strings.Lines(string(data.MustAsset("rawdata/" + file))) {
		entry, rest, _ := strings.Cut(strings.TrimSpace(line), "\t")
		field, _, _ := strings.Cut(rest, "\t")
		if doc.Parse(entry); len(doc.Tokens) == 1 {
			visit(doc.Tokens[0], field)
		}
	}
}

// rateName rates an emoji by the words of its name, as VADER does.
func (l *lexicon) rateName(name string) (valence float32) {
	for word := range strings.FieldsSeq(name) {
		valence += l.words[tokenize.Hash(word)]
	}
	if valence != 0 {
		return valence
	}
	for words, rating := range faceWords {
		if strings.Contains(name, words) {
			valence += rating
		}
	}
	return valence
}
