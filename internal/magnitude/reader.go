package magnitude

import (
	"math"

	"github.com/deadpan/deadpan/internal/tokenize"
)

// Limits that keep a long post's cost linear.
const (
	maxQuantities = 6
	reach         = 30 // tokens on each side of a number in which cues count
	adjacent      = 3  // tokens that are "just" before or after
)

// Reading is one quantity held against its topic.
type Reading struct {
	Quantity tokenize.Quantity
	Topic    *Topic
	// Goodness runs from -1 (bad) to 1, and Size from -1 (far below the usual) to 1.
	Goodness, Size float64

	unit      unit    // as the post used it
	claim     float64 // what the words say of its size: -1, 0 or 1
	certainty float64 // that the topic is the right one
}

// Usual returns the topic's range in the unit that the post used.
func (r *Reading) Usual() (low, high float64) {
	convert := func(value float64) float64 { return r.unit.fromBase(r.Topic.unit.toBase(value)) }
	return convert(r.Topic.Low), convert(r.Topic.High)
}

// Reader holds one goroutine's scratch memory.
type Reader struct {
	table    *Table
	doc      *tokenize.Doc
	roles    []role // by token
	cues     []cue
	distance []int8 // by group: from the number to its nearest cue, or 0
	matched  []int32
	readings []Reading
}

type cue struct {
	first, last int // tokens
	groups      []group
}

// NewReader returns a Reader for one goroutine.
func (t *Table) NewReader() *Reader {
	return &Reader{table: t, distance: make([]int8, len(t.groups))}
}

// Read returns the quantities of doc for which a topic is known. The result is
// valid until the next call.
func (r *Reader) Read(doc *tokenize.Doc) []Reading {
	r.doc, r.readings = doc, r.readings[:0]
	r.lookUpWords()
	quantities := doc.Quantities[:min(len(doc.Quantities), maxQuantities)]
	for i := 0; i < len(quantities); i++ {
		q := quantities[i]
		if ratio, ok := r.ratio(quantities[i:]); ok {
			q = ratio
			i++
		}
		if reading, ok := r.read(q); ok {
			r.readings = append(r.readings, reading)
		}
	}
	return r.readings
}

func (r *Reader) lookUpWords() {
	r.roles, r.cues = r.roles[:0], r.cues[:0]
	const stances = praise | mildPraise | complaint | mildComplaint | negation
	var overridden role // a phrase's stance replaces that of both its words
	for i := range r.doc.Tokens {
		var roles role
		hash := r.doc.Tokens[i].Hash
		word := r.table.find(hash)
		if word != nil {
			roles = word.roles &^ overridden
			r.addCue(i, i, word)
		}
		if overridden = 0; roles&opensPhrase != 0 {
			if phrase := r.table.find(tokenize.Mix(hash, r.doc.HashAt(i+1))); phrase != nil {
				if phrase.roles&stances != 0 {
					overridden = stances
				}
				roles = roles&^overridden | phrase.roles
				r.addCue(i, i+1, phrase)
			}
		}
		r.roles = append(r.roles, roles)
	}
}

func (r *Reader) addCue(first, last int, e *entry) {
	if len(e.groups) > 0 {
		r.cues = append(r.cues, cue{first, last, e.groups})
	}
}

var hashSlash, hashOut, hashOf, hashIn = tokenize.Hash("/"), tokenize.Hash("out"), tokenize.Hash("of"), tokenize.Hash("in")

// ratio reads "3/10", "3 of 10" and "3 out of 10" as a percentage.
func (r *Reader) ratio(quantities []tokenize.Quantity) (tokenize.Quantity, bool) {
	if len(quantities) < 2 {
		return tokenize.Quantity{}, false
	}
	part, whole := quantities[0], quantities[1]
	link, gap := r.doc.HashAt(int(part.Token)+1), whole.Token-part.Token
	roundWhole := whole.Value == 5 || whole.Value == 10 || whole.Value >= 20 && math.Mod(whole.Value, 5) == 0 // else a date
	linked := gap == 2 && (link == hashOf || roundWhole && (link == hashSlash || link == hashIn)) || gap == 3 && link == hashOut
	if !linked || part.Unit != "" || part.Value < 0 || whole.Value <= 0 || part.Value > whole.Value {
		return tokenize.Quantity{}, false
	}
	part.Value, part.Unit, part.End = 100*part.Value/whole.Value, tokenize.UnitPercent, whole.End
	return part, true
}

func (r *Reader) read(q tokenize.Quantity) (Reading, bool) {
	unit, known := units[q.Unit]
	first, last := int(q.Token), int(q.Token)
	for first > 0 && r.doc.Tokens[first-1].Start >= q.Start {
		first--
	}
	for last+1 < len(r.doc.Tokens) && r.doc.Tokens[last+1].End <= q.End {
		last++
	}
	if unit.dimension == count && q.Unit != "" {
		last = int(q.Token) // "times" and "pages" are cues
	}
	looksLikeYear := q.Unit == "" && q.Value >= 1950 && q.Value <= 2050 && q.Value != 2000 && q.End-q.Start == 4
	if !known || looksLikeYear || r.rolesIn(first-1, first)&asideBefore != 0 || r.rolesIn(last+1, last+2)&asideAfter != 0 {
		return Reading{}, false
	}
	topic, distance := r.bestTopic(unit.dimension, first, last)
	if q.Unit == "pound" && (topic == nil || topic.rank == 1) { // sterling, perhaps
		if priced, near := r.bestTopic(money, first, last); priced != nil && priced.rank > 1 {
			topic, distance, unit = priced, near, units[tokenize.UnitMoney]
		}
	}
	if topic == nil {
		return Reading{}, false
	}
	reading := topic.judge(q, unit)
	if other, ok := r.otherReading(q, topic); ok {
		if second := topic.judge(q, other); second.Goodness > reading.Goodness {
			reading = second
		}
	}
	const sameClause = 7 // tokens
	reading.certainty = sameClause / float64(max(distance, sameClause))
	reading.claim = r.sizeClaim(unit.dimension, first)
	return reading, true
}

// otherReading is the second sense of "70 degrees" or of "finish at 5". The
// writer gets the benefit of the doubt.
func (r *Reader) otherReading(q tokenize.Quantity, topic *Topic) (unit, bool) {
	if q.Unit == tokenize.UnitDegree {
		return units["fahrenheit"], true
	}
	saysAM := r.doc.Text[q.End-1]|0x20 == 'm'
	return unit{clock, 1, 12}, q.Unit == tokenize.UnitClock && q.Value < 12 && !saysAM && topic.Low >= 12
}

func (r *Reader) rolesIn(from, to int) (all role) {
	for i := max(from, 0); i < min(to, len(r.roles)); i++ {
		all |= r.roles[i]
	}
	return all
}

// bestTopic prefers rank, then more conditions met, then nearer cues.
func (r *Reader) bestTopic(of dimension, first, last int) (best *Topic, distance int) {
	for _, c := range r.cues {
		distance := max(first-c.last, c.first-last, 1)
		if distance > reach {
			continue
		}
		for _, g := range c.groups {
			misplaced := g.place != anywhere && distance > adjacent || g.place == justBefore && c.first >= first || g.place == justAfter && c.first <= last
			if misplaced {
				continue
			}
			if known := r.distance[g.id]; known == 0 {
				r.matched, r.distance[g.id] = append(r.matched, g.id), int8(distance)
			} else {
				r.distance[g.id] = min(known, int8(distance))
			}
		}
	}
	best, bestScore := r.table.guesses[of], 0
	for _, id := range r.matched {
		if topic := &r.table.Topics[r.table.groups[id]]; topic.unit.dimension == of {
			if score, nearest := r.fit(topic); score > bestScore {
				best, bestScore, distance = topic, score, nearest
			}
		}
	}
	for _, id := range r.matched {
		r.distance[id] = 0
	}
	r.matched = r.matched[:0]
	return best, distance
}

func (r *Reader) fit(topic *Topic) (score, distance int) {
	nearest := int8(reach)
	for _, g := range topic.groups {
		if r.distance[g.id] == 0 {
			return 0, 0
		}
		nearest = min(nearest, r.distance[g.id])
	}
	return 4*reach*topic.rank + reach*len(topic.groups) - int(nearest), int(nearest)
}
