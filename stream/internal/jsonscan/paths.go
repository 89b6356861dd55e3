// Package jsonscan checks JSON and picks values out of it in one pass, without
// allocating. General decoders take longer over a tweet than the model does.
package jsonscan

import (
	"slices"
	"strconv"
	"strings"
)

// MaxSlots is the number of different paths that one Paths can hold.
const MaxSlots = 384

// Slot stands for a path.
type Slot uint16

// Set is a set of slots.
type Set [MaxSlots / 64]uint64

// Has reports whether slot is in the set.
func (s *Set) Has(slot Slot) bool { return s[slot/64]&(1<<(slot%64)) != 0 }

// Paths are the places that Scan looks for. Keys match whatever their letter
// case and separators, so created_at also finds createdAt and "Created At".
type Paths struct {
	root  node
	slots map[uint64]Slot
}

// Add returns the slot of a path such as "user.name", "langs.0", or
// "references[quoted].id" for the element whose "type" is "quoted". The whole
// path also matches as a single key, which is how tables name nested fields.
func (p *Paths) Add(path string) Slot {
	whole := hashKey([]byte(path))
	slot, known := p.slots[whole]
	if !known {
		if p.slots == nil {
			p.slots = map[uint64]Slot{}
		}
		slot = Slot(len(p.slots))
		p.slots[whole] = slot
	}
	p.root.add(path).want(slot)

	at := &p.root
	for step := range strings.SplitSeq(path, ".") {
		key, kind, byType := strings.Cut(step, "[")
		if index, err := strconv.Atoi(key); err == nil {
			at.indexes = max(at.indexes, index+1)
		}
		if at = at.add(key); byType {
			at.byType = true
			at = at.add(kind)
		}
	}
	at.want(slot)
	return slot
}

// Nest says that an object under key is likely to be scanned next, into
// Found.Inner, so that both are done in one pass.
func (p *Paths) Nest(key string) { p.root.add(key).nested = &p.root }

// Lookup returns the slot that a top-level key fills.
func (p *Paths) Lookup(key string) (Slot, bool) {
	slot, ok := p.slots[hashKey([]byte(key))]
	return slot, ok
}

type node struct {
	children []child // a hash table, at most a quarter full
	count    int
	openings [4]uint64 // a bit for the first two letters of each child
	nested   *node
	indexes  int // children stand for array elements below this index
	byType   bool
	wanted   bool
	slot     Slot
}

type child struct {
	hash uint64
	node *node
}

func (n *node) want(slot Slot) { n.wanted, n.slot = true, slot }

func (n *node) find(hash uint64) *child {
	mask := uint64(len(n.children) - 1)
	for i := hash >> 32; ; i++ {
		if c := &n.children[i&mask]; c.hash == hash || c.node == nil {
			return c
		}
	}
}

// child looks up a key, and spares most unwanted ones the hashing.
func (n *node) child(key []byte) *node {
	if len(key) >= 2 && folded[key[0]] != 0 && folded[key[1]] != 0 {
		if bit := opening(key[0], key[1]); n.openings[bit/64]&(1<<(bit%64)) == 0 {
			return nil
		}
	}
	return n.find(hashKey(key)).node
}

func opening(first, second byte) byte { return folded[first]*27 + folded[second] }

func (n *node) add(key string) *node {
	hash := hashKey([]byte(key))
	if letters := slices.DeleteFunc([]byte(key), func(c byte) bool { return folded[c] == 0 }); len(letters) >= 2 {
		bit := opening(letters[0], letters[1])
		n.openings[bit/64] |= 1 << (bit % 64)
	}
	if old := n.children; 4*(n.count+1) > len(old) {
		n.children = make([]child, max(8, 2*len(old)))
		for _, c := range old {
			if c.node != nil {
				*n.find(c.hash) = c
			}
		}
	}
	c := n.find(hash)
	if c.node == nil {
		*c = child{hash, new(node)}
		n.count++
	}
	return c.node
}

// folded gives a key byte in lower case, or 0 for a separator.
var folded = func() (table [256]byte) {
	for c := range table {
		switch {
		case 'A' <= c && c <= 'Z':
			table[c] = byte(c) + 'a' - 'A'
		case !strings.ContainsRune("_-. []", rune(c)):
			table[c] = byte(c)
		}
	}
	return table
}()

// A leading underscore counts: a database's _id is not the post's id.
func hashKey(key []byte) uint64 {
	hash := uint64(1)
	if len(key) > 0 && key[0] == '_' {
		hash = 2
	}
	for _, c := range key {
		f := uint64(folded[c])
		hash += (hash<<8 + f) & -((f + 255) >> 8) // times 257 plus f, unless f is 0
	}
	return hash * 0x9E3779B97F4A7C15
}
