package magnitude

import (
	"strings"

	"github.com/deadpan/deadpan/internal/tokenize"
)

// role is what a word says of stance or size, as a set of bits.
type role uint16

const (
	praise role = 1 << iota
	mildPraise
	complaint
	mildComplaint
	negation
	understated
	overstated
	small
	large
	cold
	hot
	asideBefore
	asideAfter
	opensPhrase
)

var roleLists = []struct {
	name string
	role role
}{
	{"$praise", praise}, {"$mild_praise", mildPraise}, {"$complaint", complaint}, {"$mild_complaint", mildComplaint},
	{"$negation", negation}, {"$understated", understated}, {"$overstated", overstated}, {"$small", small}, {"$large", large},
	{"$cold", cold}, {"$hot", hot}, {"$aside_before", asideBefore}, {"$aside_after", asideAfter},
}

// entry is all that the table knows of a word or a pair of words.
type entry struct {
	roles  role
	groups []group
}

func (t *Table) entry(hash uint64) *entry {
	e := t.words[hash]
	if e == nil {
		e = new(entry)
		t.words[hash] = e
	}
	return e
}

func (t *Table) addCues(cues []string, mark func(*entry)) {
	for _, cue := range cues {
		if first, second, isPhrase := strings.Cut(cue, "_"); isPhrase {
			t.entry(tokenize.Hash(first)).roles |= opensPhrase
			mark(t.entry(tokenize.Mix(tokenize.Hash(first), tokenize.Hash(second))))
			continue
		}
		word, exact := strings.CutSuffix(cue, "!")
		mark(t.entry(tokenize.Hash(word)))
		if exact || len(word) < 3 {
			continue
		}
		// Some of these are no words, which does no harm.
		stem, last := strings.TrimSuffix(word, "e"), word[len(word)-1:]
		forms := []string{word + "s", word + "ly", stem + "ed", stem + "ing"}
		if strings.ContainsAny(last, "bgmnpt") && strings.ContainsAny(word[len(word)-2:len(word)-1], "aeiou") {
			forms = append(forms, word+last+"ed", word+last+"ing")
		}
		for _, form := range forms {
			mark(t.entry(tokenize.Hash(form)))
		}
	}
}
