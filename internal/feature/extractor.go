package feature

import (
	"math"
	"slices"

	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/internal/vector"
)

// Extractor holds one goroutine's scratch memory.
type Extractor struct {
	space  *Space
	post   *post
	row    vector.Row
	counts []int32 // by sparse column; zero between calls
}

// NewExtractor loads the tagger and the lexicon if a group needs them.
func (s *Space) NewExtractor() *Extractor {
	return &Extractor{space: s, post: newPost(s.groups), counts: make([]int32, s.Sparse)}
}

// Row returns doc's features, valid until the next call.
func (e *Extractor) Row(doc *tokenize.Doc) vector.Row {
	row := &e.row
	row.Dense, row.Columns, row.Values = row.Dense[:0], row.Columns[:0], row.Values[:0]
	e.post.read(doc)
	firstColumn := int32(0)
	for i, g := range e.space.groups {
		switch {
		case g.dense != nil:
			row.Dense = g.dense(e.post, row.Dense)
		case g.terms != nil:
			v := &e.space.vocabularies[i]
			e.appendTerms(g, v, firstColumn)
			firstColumn += int32(len(v.terms))
		default:
			start, dim := len(row.Dense), e.space.vectors.Dim
			row.Dense = slices.Grow(row.Dense, dim)[:start+dim]
			e.space.vectors.mean(row.Dense[start:], doc)
		}
	}
	return *row
}

func (e *Extractor) appendTerms(g *group, v *vocabulary, firstColumn int32) {
	row, counts := &e.row, e.counts[firstColumn:]
	start := len(row.Columns)
	e.post.terms = e.post.terms[:0]
	g.terms(e.post)
	for _, term := range e.post.terms {
		if column, ok := v.columns[term]; ok {
			if counts[column]++; counts[column] == 1 {
				row.Columns = append(row.Columns, firstColumn+column)
			}
		}
	}
	var squares float32
	for _, column := range row.Columns[start:] {
		count, value := e.counts[column], float32(1)
		if count > 1 && g.weighting != presence {
			value += float32(math.Log(float64(count)))
		}
		if g.weighting == tfidf {
			value *= v.idf[column-firstColumn]
		}
		row.Values, squares, e.counts[column] = append(row.Values, value), squares+value*value, 0
	}
	if g.weighting == tfidf {
		scale := float32(1 / math.Sqrt(float64(squares)))
		for i := start; i < len(row.Values); i++ {
			row.Values[i] *= scale
		}
	}
}
