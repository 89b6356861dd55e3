package feature

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/deadpan/deadpan/internal/tokenize"
)

// minPosts is how many training posts must hold a term for it to get a column.
const minPosts = 2

// gram is the term of one token. Mixing in further tokens gives longer n-grams.
func gram(hash uint64) uint64 { return tokenize.Mix(0, hash) }

func tokenGrams(longest int) func(*post) {
	return func(p *post) {
		for i := range p.Tokens {
			var term uint64
			for _, token := range p.Tokens[i:min(i+longest, len(p.Tokens))] {
				term = tokenize.Mix(term, token.Hash)
				p.terms = append(p.terms, term)
			}
		}
	}
}

// characterGrams gives the runs of 2 to 4 characters in each word, its two ends included.
func characterGrams(p *post) {
	const longest = 4
	for i := range p.Tokens {
		if !p.isWord(i) {
			continue
		}
		p.form, p.runes = p.AppendForm(p.form[:0], i), append(p.runes[:0], ' ')
		for rest := p.form; len(rest) > 0; {
			r, size := utf8.DecodeRune(rest)
			p.runes, rest = append(p.runes, r), rest[size:]
		}
		p.runes = append(p.runes, ' ')
		for start, first := range p.runes {
			term := gram(uint64(first))
			for _, r := range p.runes[start+1 : min(start+longest, len(p.runes))] {
				term = tokenize.Mix(term, uint64(r))
				p.terms = append(p.terms, term)
			}
		}
	}
}

// vocabulary is the terms of one sparse group that have columns.
type vocabulary struct {
	terms   []uint64
	idf     []float32 // beside terms, for a TF-IDF group
	columns map[uint64]int32
}

func columnsOf(hashes []uint64) map[uint64]int32 {
	columns := make(map[uint64]int32, len(hashes))
	for i, hash := range hashes {
		columns[hash] = int32(i)
	}
	return columns
}

// commonTerms keeps the limit terms that are in the most posts, commonest first.
func commonTerms(ctx context.Context, g *group, docs []*tokenize.Doc, limit int) vocabulary {
	type seen struct{ posts, lastPost int32 }
	counts, p := map[uint64]seen{}, new(post)
	for i, doc := range docs {
		if ctx.Err() != nil {
			return vocabulary{}
		}
		p.Doc, p.terms = doc, p.terms[:0]
		g.terms(p)
		for _, term := range p.terms {
			if count := counts[term]; count.posts == 0 || count.lastPost != int32(i) {
				counts[term] = seen{count.posts + 1, int32(i)}
			}
		}
	}
	maps.DeleteFunc(counts, func(_ uint64, count seen) bool { return count.posts < minPosts })
	terms := slices.SortedFunc(maps.Keys(counts), func(a, b uint64) int {
		return cmp.Or(cmp.Compare(counts[b].posts, counts[a].posts), cmp.Compare(a, b))
	})
	v := vocabulary{terms: slices.Clone(terms[:min(limit, len(terms))])}
	if g.weighting == tfidf {
		for _, term := range v.terms {
			v.idf = append(v.idf, float32(1+math.Log(float64(1+len(docs))/float64(1+counts[term].posts))))
		}
	}
	return v
}
