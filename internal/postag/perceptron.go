package postag

import (
	"bytes"
	"encoding/gob"
	"math"
	"sync"

	"github.com/jdkato/prose/v2"
)

// perceptron is prose's averaged perceptron, with tags as numbers. prose's own
// entry point would also tokenise, and breaks ties in map order.
type perceptron struct {
	tags    []Tag
	fixed   map[string]Tag // words that nearly always have one tag
	weights map[string][]weight
}

type weight struct {
	tag   int32
	value float32
}

var loadPerceptron = sync.OnceValue(func() *perceptron {
	var p perceptron
	var byName map[string]map[Tag]float64
	decodeAsset("classes", &p.tags)
	decodeAsset("tags", &p.fixed)
	decodeAsset("weights", &byName)

	numbers := map[Tag]int32{}
	for i, tag := range p.tags {
		numbers[tag] = int32(i)
	}
	p.weights = make(map[string][]weight, len(byName))
	for clue, byTag := range byName {
		weights := make([]weight, 0, len(byTag))
		for tag, value := range byTag {
			weights = append(weights, weight{numbers[tag], float32(value)})
		}
		p.weights[clue] = weights
	}
	return &p
})

func decodeAsset(name string, into any) {
	data := prose.MustAsset("model/AveragedPerceptron/" + name + ".gob")
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(into); err != nil {
		panic("postag: prose's embedded model: " + err.Error())
	}
}

// predict tags piece i, given the two tags before it. The clues are spelled as
// prose's model spells them.
func (t *Tagger) predict(i int, last, beforeLast Tag) Tag {
	clear(t.scores)
	word, at := t.pieces[i].text, t.context
	t.weigh("bias")
	t.weigh("i suffix", suffix(word))
	t.weigh("i pref1", word[:1])
	t.weigh("i-1 tag", string(last))
	t.weigh("i-2 tag", string(beforeLast))
	t.weigh("i tag+i-2 tag", string(last), string(beforeLast))
	t.weigh("i word", at(i))
	t.weigh("i-1 tag+i word", string(last), at(i))
	t.weigh("i-1 word", at(i-1))
	t.weigh("i-1 suffix", suffix(at(i-1)))
	t.weigh("i-2 word", at(i-2))
	t.weigh("i+1 word", at(i+1))
	t.weigh("i+1 suffix", suffix(at(i+1)))
	t.weigh("i+2 word", at(i+2))

	best, bestScore := 0, float32(math.Inf(-1))
	for tag, score := range t.scores {
		if score > bestScore {
			best, bestScore = tag, score
		}
	}
	return t.model.tags[best]
}

func (t *Tagger) weigh(template string, parts ...string) {
	t.clue = append(t.clue[:0], template...)
	for _, part := range parts {
		t.clue = append(append(t.clue, ' '), part...)
	}
	for _, w := range t.model.weights[string(t.clue)] {
		t.scores[w.tag] += w.value
	}
}

func suffix(word string) string { return word[max(0, len(word)-3):] }

func (t *Tagger) context(i int) string {
	switch {
	case i < 0:
		return [...]string{"-START-", "-START2-"}[i+2]
	case i >= len(t.pieces):
		return [...]string{"-END-", "-END2-"}[i-len(t.pieces)]
	}
	return t.pieces[i].normal
}
