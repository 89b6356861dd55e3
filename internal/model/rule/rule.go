// Package rule scores with the numerical-sarcasm paper's two repositories.
package rule

import (
	"math"
	"slices"

	"github.com/deadpan/deadpan/internal/feature"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/postag"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// Threshold is the score above which the paper's rule says sarcastic.
const Threshold = 0.5

// Model is the two repositories and the width of their intervals.
type Model struct {
	Sarcastic, Sincere Repository
	// Deviations is how far from an entry's mean a number counts as inside.
	Deviations float64
	// Vectors is set where the repositories have Clusters, and nil where they have Words.
	Vectors *feature.WordVectors
	// Probes is how many clusters a look-up searches.
	Probes int
}

// Repository is the entries of one class: for each, a unit with the mean and
// deviation of that unit's numbers, and either its words or their vector.
type Repository struct {
	Units      []uint64
	Means      []float64
	Deviations []float64

	Words    *WordIndex
	Clusters *Clusters
}

// Reader finds what the rules ask of a post. It is one goroutine's scratch memory.
type Reader struct {
	// Words are the hashes of the distinct noun-phrase words, in ascending order.
	Words []uint64
	// Units holds the unit of each of the post's quantities.
	Units []uint64

	tagger *postag.Tagger
	form   []byte
}

// NewReader loads the tagger.
func NewReader() *Reader { return &Reader{tagger: postag.NewTagger()} }

// Read fills Words and Units.
func (r *Reader) Read(doc *tokenize.Doc) {
	r.Words, r.Units = r.Words[:0], r.Units[:0]
	for _, word := range r.tagger.NounPhraseWords(doc) {
		r.form = word.AppendForm(r.form[:0], doc)
		r.Words = append(r.Words, tokenize.Hash(r.form))
	}
	slices.Sort(r.Words)
	r.Words = slices.Compact(r.Words)
	for _, q := range doc.Quantities {
		r.Units = append(r.Units, feature.Unit(doc, q))
	}
}

// match is the best entry so far. Of entries that are equally close, one with a
// unit that the post has wins, and then the earlier.
type match struct {
	entry     int // -1 for none
	closeness float32
	quantity  int // the post's first with the entry's unit, or -1
}

var noMatch = match{entry: -1, quantity: -1}

func (m *match) consider(entry int, closeness float32, repository *Repository, units map[uint64]int) {
	if closeness < m.closeness || closeness <= 0 {
		return
	}
	quantity, sameUnit := units[repository.Units[entry]]
	if !sameUnit {
		quantity = -1
	}
	if hadUnit := m.quantity >= 0; closeness > m.closeness || sameUnit && !hadUnit || sameUnit == hadUnit && entry < m.entry {
		*m = match{entry, closeness, quantity}
	}
}

type scorer struct {
	*Model

	reader   *Reader
	units    map[uint64]int // to the first quantity that has it
	words    wordSearch
	clusters clusterSearch
}

// NewScorer implements model.Model.
func (m *Model) NewScorer() model.Scorer {
	return &scorer{Model: m, reader: NewReader(), units: map[uint64]int{}}
}

// Score is above Threshold exactly where the paper's rule says sarcastic. Within each
// half it rises as the sarcastic entry is the closer one, in words and in number.
func (s *scorer) Score(doc *tokenize.Doc) float64 {
	s.reader.Read(doc)
	clear(s.units)
	for i, unit := range slices.Backward(s.reader.Units) {
		s.units[unit] = i
	}
	sarcastic, sincere := s.closest(&s.Sarcastic), s.closest(&s.Sincere)
	fromSarcastic, fromSincere := s.Sarcastic.distance(sarcastic, doc), s.Sincere.distance(sincere, doc)

	verdict := 0.0
	if sarcastic.quantity >= 0 && fromSarcastic <= s.Deviations ||
		sarcastic.quantity < 0 && sincere.quantity >= 0 && fromSincere > s.Deviations {
		verdict = 1
	}
	const wordWeight = 4
	evidence := wordWeight*float64(sarcastic.closeness-sincere.closeness) + 1/(1+fromSarcastic) - 1/(1+fromSincere)
	return (verdict + model.Sigmoid(evidence)) / 2
}

// closest gives a closeness from 0 to 1.
func (s *scorer) closest(repository *Repository) match {
	best := noMatch
	consider := func(entry int, closeness float32) { best.consider(entry, closeness, repository, s.units) }
	if s.Vectors != nil {
		s.clusters.search(repository.Clusters, s.Vectors, s.reader.Words, s.Probes, consider)
		best.closeness = min(best.closeness, 1)
	} else {
		s.words.search(repository.Words, s.reader.Words, consider)
		best.closeness /= float32(max(len(s.reader.Words), 1))
	}
	return best
}

// distance is how many deviations the post's number lies from the entry's mean:
// infinitely many where it has none with that unit.
func (r *Repository) distance(m match, doc *tokenize.Doc) float64 {
	if m.quantity < 0 {
		return math.Inf(1)
	}
	gap := math.Abs(doc.Quantities[m.quantity].Value - r.Means[m.entry])
	if gap == 0 {
		return 0
	}
	return gap / math.Abs(r.Deviations[m.entry])
}
