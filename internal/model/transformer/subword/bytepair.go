package subword

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type merge struct{ rank, id int32 }

// ByteSymbols returns the printable piece that stands for each byte.
func ByteSymbols() (symbols [256]string) {
	spare := rune(256)
	for b := range rune(256) {
		if b > ' ' && b <= '~' || b >= '¡' && b != '\u00ad' {
			symbols[b] = string(b)
		} else {
			symbols[b] = string(spare)
			spare++
		}
	}
	return symbols
}

func (t *Tokenizer) indexMerges() error {
	for b, symbol := range ByteSymbols() {
		id, ok := t.ids[symbol]
		if !ok {
			return fmt.Errorf("the vocabulary has no piece for byte %d", b)
		}
		t.bytes[b] = id
	}
	t.merges = make(map[[2]int32]merge, len(t.Merges))
	for rank, pair := range t.Merges {
		if !t.known(pair[0]) || !t.known(pair[1]) {
			return errors.New("a merge names a piece that is not in the vocabulary")
		}
		id, ok := t.ids[t.Pieces[pair[0]]+t.Pieces[pair[1]]]
		if !ok {
			return fmt.Errorf("merge %d makes a piece that is not in the vocabulary", rank+1)
		}
		t.merges[pair] = merge{int32(rank), id}
	}
	return nil
}

func (t *Tokenizer) appendBytePairs(ids []int32, text string) []int32 {
	if t.PrefixSpace && text != "" && text[0] != ' ' {
		text = " " + text
	}
	for text != "" {
		size, start := wordSize(text), len(ids)
		for _, b := range []byte(text[:size]) {
			ids = append(ids, t.bytes[b])
		}
		ids, text = ids[:start+len(t.mergeAll(ids[start:]))], text[size:]
	}
	return ids
}

// mergeAll joins neighbours in place, the pair of lowest rank first.
func (t *Tokenizer) mergeAll(word []int32) []int32 {
	const never = math.MaxInt32
	mergeAt := func(i int) merge {
		if i+1 < len(word) {
			if m, ok := t.merges[[2]int32(word[i:])]; ok {
				return m
			}
		}
		return merge{rank: never}
	}
	next := make([]merge, 0, 32)
	for i := range word {
		next = append(next, mergeAt(i))
	}
	for {
		best := 0
		for i, m := range next {
			if m.rank < next[best].rank {
				best = i
			}
		}
		if next[best].rank == never {
			return word
		}
		word[best] = next[best].id
		word, next = slices.Delete(word, best+1, best+2), slices.Delete(next, best+1, best+2)
		if next[best] = mergeAt(best); best > 0 {
			next[best-1] = mergeAt(best - 1)
		}
	}
}

type class uint8

const (
	space class = iota
	letter
	number
	other
)

func classOf(r rune) class {
	switch {
	case unicode.IsLetter(r):
		return letter
	case unicode.IsNumber(r):
		return number
	case unicode.IsSpace(r):
		return space
	}
	return other
}

// wordSize matches GPT-2's pattern, whose look-ahead package regexp lacks:
//
//	's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
func wordSize(text string) int {
	for _, ending := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
		if strings.HasPrefix(text, ending) {
			return len(ending)
		}
	}
	start := 0
	if text[0] == ' ' && len(text) > 1 {
		start = 1
	}
	first, _ := utf8.DecodeRuneInString(text[start:])
	kind := classOf(first)
	size := strings.IndexFunc(text[start:], func(r rune) bool { return classOf(r) != kind })
	if size < 0 {
		return len(text)
	}
	size += start
	if _, last := utf8.DecodeLastRuneInString(text[:size]); kind == space && size > last {
		return size - last
	}
	return size
}
