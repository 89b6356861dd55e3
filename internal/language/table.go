package language

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/tokenize"
)

const (
	// Nat is the score of one unit of natural log odds.
	Nat = 16
	// MaxScore is the most that one word says for or against a language.
	MaxScore = 127
	// GramSlots is how many slots the character n-grams are hashed into.
	GramSlots = 1 << 16

	buckets    = 1 << 16
	bucketSize = 2
	laneBits   = 16
	checkShift = 3 * laneBits
	fileKind   = "language-gate"
)

// Scores are the log odds of each language against English, whose own is zero.
type Scores [Other + 1]int

// lanes holds Scores as three signed 16-bit numbers, so that one addition sums
// them all. The top 16 bits are free for a check on the word's hash.
type lanes = uint64

func pack(s Scores) lanes {
	return lanes(int64(s[Tamil])+int64(s[Malayalam])<<laneBits+int64(s[Other])<<(2*laneBits)) % (1 << checkShift)
}

func unpack(l lanes) (tamil, malayalam, other int) {
	// Adding half the range to each lane undoes the borrows between them.
	const half = 1 << (laneBits - 1)
	l += half | half<<laneBits | half<<(2*laneBits)
	return int(uint16(l)) - half, int(uint16(l>>laneBits)) - half, int(uint16(l>>(2*laneBits))) - half
}

// Table is a linear model of Latin-script text: a post's Scores are a prior
// plus those of its words. A word that the table lacks has the sum of its
// character n-grams' Scores.
type Table struct {
	prior Scores
	words *wordTable
	grams *[GramSlots]lanes
}

type wordTable [buckets][bucketSize]lanes

// NewTable returns a table with no words, for a trainer to fill.
func NewTable(prior Scores) *Table {
	return &Table{prior: prior, words: new(wordTable), grams: new([GramSlots]lanes)}
}

// check is the top of a word's slot. It is never zero, which marks an empty one.
func check(hash uint64) uint64 { return (hash>>checkShift | 1) << checkShift }

// AddWord stores a word's scores, and reports whether there was room. Add the
// words that matter most first.
func (t *Table) AddWord(hash uint64, scores Scores) bool {
	bucket := &t.words[hash%buckets]
	free := slices.Index(bucket[:], 0)
	if free < 0 || isKnown(t.words.find(hash)) {
		return false
	}
	bucket[free] = check(hash) | pack(scores.limited())
	return true
}

// SetGram stores the scores of a slot that AppendGrams gives.
func (t *Table) SetGram(slot int, scores Scores) {
	t.grams[slot] = pack(scores.limited())
}

func (s Scores) limited() Scores { return Limit(s, MaxScore) }

// Limit brings a word's scores within ±most. It lowers them together, so a word
// that is far from English still tells Tamil from Malayalam.
func Limit[T int | float64](scores [Other + 1]T, most T) [Other + 1]T {
	excess := max(0, max(scores[Tamil], scores[Malayalam], scores[Other])-most)
	for l := Tamil; l <= Other; l++ {
		scores[l] = max(scores[l]-excess, -most)
	}
	return scores
}

// find returns a word's scores, for which isKnown is false if the table lacks
// it. It compiles without branches, so the look-ups of a post overlap.
func (w *wordTable) find(hash uint64) lanes {
	bucket, check := &w[hash%buckets], check(hash)
	return min(bucket[0]^check, bucket[1]^check)
}

func isKnown(found lanes) bool { return found < 1<<checkShift }

// File returns the table as a model file.
func (t *Table) File(seed uint64) *modelfile.File {
	file := &modelfile.File{Header: modelfile.Header{Preprocessing: tokenize.Version, Kind: fileKind, Recipe: fileKind, Seed: seed}}
	modelfile.Put(file, "prior", []lanes{pack(t.prior)})
	modelfile.Put(file, "words", unsafe.Slice(&t.words[0][0], buckets*bucketSize))
	modelfile.Put(file, "grams", t.grams[:])
	return file
}

// Load returns the table in a model file, whose memory it shares.
func Load(data []byte) (*Table, error) {
	file, err := modelfile.Parse(data)
	if err != nil {
		return nil, err
	}
	if file.Kind != fileKind || file.Preprocessing != tokenize.Version {
		return nil, fmt.Errorf("it holds a %q for parser version %d, not a %q for version %d", file.Kind, file.Preprocessing, fileKind, tokenize.Version)
	}
	reader := &modelfile.Reader{File: file}
	prior := modelfile.Get[lanes](reader, "prior", 1)
	words := modelfile.Get[lanes](reader, "words", buckets*bucketSize)
	grams := modelfile.Get[lanes](reader, "grams", GramSlots)
	if reader.Err != nil {
		return nil, reader.Err
	}
	table := &Table{words: (*wordTable)(unsafe.Pointer(&words[0])), grams: (*[GramSlots]lanes)(grams)}
	table.prior.add(prior[0], 1)
	return table, nil
}

func (s *Scores) add(l lanes, times int) {
	tamil, malayalam, other := unpack(l)
	s[Tamil] += tamil * times
	s[Malayalam] += malayalam * times
	s[Other] += other * times
}
