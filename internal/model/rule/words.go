package rule

// WordIndex finds the entries that hold a word.
type WordIndex struct {
	words   []uint64 // one for each word of each entry
	entries []int32  // beside words
	byWord  map[uint64][]int32
	size    int
}

// NewWordIndex indexes each entry's distinct words.
func NewWordIndex(wordsOfEntries [][]uint64) *WordIndex {
	x := &WordIndex{size: len(wordsOfEntries)}
	for entry, words := range wordsOfEntries {
		for _, word := range words {
			x.words, x.entries = append(x.words, word), append(x.entries, int32(entry))
		}
	}
	x.invert()
	return x
}

func (x *WordIndex) invert() {
	x.byWord = map[uint64][]int32{}
	for i, word := range x.words {
		x.byWord[word] = append(x.byWord[word], x.entries[i])
	}
}

type wordSearch struct {
	shared  []int32 // by entry; zero between searches
	touched []int32
}

// search reports the entries that have the most words in common with words.
func (s *wordSearch) search(x *WordIndex, words []uint64, found func(entry int, closeness float32)) {
	if len(s.shared) < x.size {
		s.shared = make([]int32, x.size)
	}
	s.touched = s.touched[:0]
	most := int32(0)
	for _, word := range words {
		for _, entry := range x.byWord[word] {
			if s.shared[entry]++; s.shared[entry] == 1 {
				s.touched = append(s.touched, entry)
			}
			most = max(most, s.shared[entry])
		}
	}
	for _, entry := range s.touched {
		if s.shared[entry] == most {
			found(int(entry), float32(most))
		}
		s.shared[entry] = 0
	}
}
