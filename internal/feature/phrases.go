package feature

import (
	"maps"
	"slices"

	"github.com/deadpan/deadpan/internal/tokenize"
)

const (
	phraseRounds   = 4
	phraseMinPosts = 3
	// phraseMinShare is the share of sarcasm that a phrase needs, were the classes equal.
	phraseMinShare = 0.7
	longestPhrase  = 3
)

// sighting is a verb with a situation right after it, as in "love | being ignored".
type sighting struct {
	verb, situation uint64
	sarcastic       bool
}

// implicitPhrases learns Joshi et al.'s phrases of implied sentiment by the
// bootstrapping of Riloff et al. 2013: situations that follow known verbs
// mostly in sarcasm, then verbs that precede known situations so, and again.
// As in Joshi, both polarities count and a phrase inside another stays.
func implicitPhrases(p *post, docs []*tokenize.Doc, labels []bool) []uint64 {
	var sightings []sighting
	classSizes := map[bool]float64{}
	for i, doc := range docs {
		p.read(doc)
		sightings = p.appendSightings(sightings, labels[i])
		classSizes[labels[i]]++
	}
	verbs := map[uint64]bool{gram(tokenize.Hash("love")): true, gram(tokenize.Hash("hate")): true}
	situations := map[uint64]bool{}
	for range phraseRounds {
		admit(situations, sightings, classSizes, func(s sighting) (uint64, bool) { return s.situation, verbs[s.verb] })
		admit(verbs, sightings, classSizes, func(s sighting) (uint64, bool) { return s.verb, situations[s.situation] })
	}
	maps.Copy(situations, verbs)
	return slices.Sorted(maps.Keys(situations))
}

func (p *post) appendSightings(sightings []sighting, sarcastic bool) []sighting {
	for i, token := range p.Tokens {
		// The tagger often takes an opening "Love" for a noun.
		if p.valences[i] == 0 || !p.tags[i].Verb() && i > 0 {
			continue
		}
		var situation uint64
		for j := i + 1; j <= i+longestPhrase && p.isWord(j); j++ {
			situation = tokenize.Mix(situation, p.Tokens[j].Hash)
			if last := p.tags[j]; last.Verb() || last.Noun() || last.Adjective() || j > i+1 && (last.Adverb() || last == "RP") {
				sightings = append(sightings, sighting{gram(token.Hash), situation, sarcastic})
			}
		}
	}
	return sightings
}

// admit adds the candidates that are seen often enough, and mostly in sarcasm.
func admit(known map[uint64]bool, sightings []sighting, classSizes map[bool]float64, candidate func(sighting) (uint64, bool)) {
	type seen struct{ sarcastic, sincere float64 }
	counts := map[uint64]seen{}
	for _, s := range sightings {
		if phrase, ok := candidate(s); ok {
			count := counts[phrase]
			if s.sarcastic {
				count.sarcastic++
			} else {
				count.sincere++
			}
			counts[phrase] = count
		}
	}
	for phrase, count := range counts {
		sarcastic, sincere := count.sarcastic/classSizes[true], count.sincere/classSizes[false]
		if count.sarcastic+count.sincere >= phraseMinPosts && sarcastic >= phraseMinShare*(sarcastic+sincere) {
			known[phrase] = true
		}
	}
}
