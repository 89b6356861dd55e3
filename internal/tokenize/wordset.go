package tokenize

import "strings"

// WordSet is a set of token hashes.
type WordSet map[uint64]bool

// NewWordSet takes forms separated by white space.
func NewWordSet(forms string) WordSet {
	set := WordSet{}
	for form := range strings.FieldsSeq(forms) {
		set[Hash(form)] = true
	}
	return set
}

// Filter rules out most hashes that a map lacks, for a fraction of a look-up's cost.
type Filter [1024]uint64

// NewFilter returns the Filter of a map's keys.
func NewFilter[V any](byHash map[uint64]V) (f Filter) {
	for hash := range byHash {
		f[hash>>54] |= 1 << (hash & 63)
	}
	return f
}

// MayHold is true for every key of the map.
func (f *Filter) MayHold(hash uint64) bool { return f[hash>>54]>>(hash&63)&1 != 0 }

func hashKeys[V any](byForm map[string]V) map[uint64]V {
	byHash := make(map[uint64]V, len(byForm))
	for form, value := range byForm {
		byHash[Hash(form)] = value
	}
	return byHash
}

// HashAt returns the hash of token i, or 0 outside the text.
func (d *Doc) HashAt(i int) uint64 {
	if uint(i) >= uint(len(d.Tokens)) {
		return 0
	}
	return d.Tokens[i].Hash
}

// Glued reports whether token i follows the one before it with no space.
func (d *Doc) Glued(i int) bool {
	return i > 0 && i < len(d.Tokens) && d.Tokens[i].Start == d.Tokens[i-1].End
}
