package main

import (
	"math"
	"math/rand/v2"

	"github.com/deadpan/deadpan/internal/language"
)

const (
	wordRate    = 0.3
	gramRate    = 0.06
	wordDropout = 0.35 // so that n-grams learn to stand in for unknown words
	// Film words fill the Tamil and Malayalam comments, yet a post about a film
	// is no less English: a common English word may say only this much for them.
	englishWordLimit = 0.4

	distrust    = 0.3 // the q of generalised cross-entropy
	priorRate   = 0.1
	wordLimit   = float64(language.MaxScore) / language.Nat
	settledLoss = 1e-3 // a post that is this nearly right teaches nothing
)

// odds are log odds against English.
type odds [language.Other + 1]float64

// parameter is odds that learn by AdaGrad.
type parameter struct{ value, squares odds }

func (p *parameter) step(gradient *odds, rate float64) {
	for l := language.Tamil; l <= language.Other; l++ {
		p.squares[l] += gradient[l] * gradient[l]
		p.value[l] -= rate * gradient[l] / math.Sqrt(p.squares[l]+0.1)
	}
}

// classifier is a softmax regression that mirrors language.Table. A word's odds
// are those of its n-grams plus, if the table has room for it, its own. A common
// English word has only its own.
type classifier struct {
	vocabulary *vocabulary
	inTable    []bool
	isCommon   []bool // in English
	prior      parameter
	words      []parameter
	grams      []parameter
	settled    []odds // by word, once learning is over
}

func (c *classifier) wordOdds(id int32, spelledOnly bool) (sum odds) {
	if c.inTable[id] && !spelledOnly {
		sum = c.words[id].value
	}
	if !c.isCommon[id] {
		for _, slot := range c.vocabulary.words[id].grams {
			gram := &c.grams[slot].value
			sum[language.Tamil] += gram[language.Tamil]
			sum[language.Malayalam] += gram[language.Malayalam]
			sum[language.Other] += gram[language.Other]
		}
	}
	return language.Limit(sum, wordLimit)
}

func (o *odds) add(word odds, weight int32) {
	for l := range o {
		o[l] += word[l] * float64(weight) / language.FullWeight
	}
}

func (c *classifier) learn(p post, random *rand.Rand) {
	dropped := make([]bool, len(p.words))
	sum := c.prior.value
	for i, w := range p.words {
		dropped[i] = !c.isCommon[w.id] && random.Float64() < wordDropout
		sum.add(c.wordOdds(w.id, dropped[i]), w.weight)
	}
	gradient := softmax(sum)
	if gradient[p.language]--; -gradient[p.language] < settledLoss {
		return
	}
	if p.language != language.English {
		// These labels are noisy, so a post that is far off teaches less.
		trust := math.Pow(gradient[p.language]+1+settledLoss, distrust)
		for l := range gradient {
			gradient[l] *= trust
		}
	}
	c.prior.step(&gradient, priorRate)
	for i, w := range p.words {
		var scaled odds
		scaled.add(gradient, w.weight)
		own := &c.words[w.id]
		if c.isCommon[w.id] {
			// An English word tells the two apart by topic alone.
			both := scaled[language.Tamil] + scaled[language.Malayalam]
			scaled[language.Tamil], scaled[language.Malayalam] = both, both
		}
		if c.inTable[w.id] && !dropped[i] {
			own.step(&scaled, wordRate)
		}
		if c.isCommon[w.id] {
			own.value[language.Tamil] = min(own.value[language.Tamil], englishWordLimit)
			own.value[language.Malayalam] = min(own.value[language.Malayalam], englishWordLimit)
			continue
		}
		for _, slot := range c.vocabulary.words[w.id].grams {
			c.grams[slot].step(&scaled, gramRate)
		}
	}
}

func softmax(o odds) odds {
	top, total := max(o[0], o[1], o[2], o[3]), 0.0
	for l := range o {
		o[l] = math.Exp(o[l] - top)
		total += o[l]
	}
	for l := range o {
		o[l] /= total
	}
	return o
}

func (c *classifier) settle() {
	c.settled = make([]odds, len(c.words))
	for id := range c.settled {
		c.settled[id] = c.wordOdds(int32(id), false)
	}
}

// foreignOdds are the log odds of Other against the likeliest of the rest.
func (c *classifier) foreignOdds(p post) float64 {
	sum := c.prior.value
	for _, w := range p.words {
		sum.add(c.settled[w.id], w.weight)
	}
	return sum[language.Other] - max(0, sum[language.Tamil], sum[language.Malayalam])
}

func (o odds) scores() (s language.Scores) {
	for l := range o {
		s[l] = int(math.Round(o[l] * language.Nat))
	}
	return s
}
