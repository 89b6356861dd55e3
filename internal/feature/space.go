// Package feature turns posts into vectors, by named groups of features, and
// joins those to a classifier to make a model.
package feature

import (
	"context"
	"fmt"
	"slices"

	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/parallel"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/internal/vector"
)

// Space is feature groups with what they learned from the training posts. It is immutable.
type Space struct {
	vector.Shape

	groups       Groups
	vocabularies []vocabulary // beside groups
	vectors      *WordVectors
}

// Options are what Fit needs besides posts.
type Options struct {
	Groups   Groups
	MaxTerms int          // in each sparse group
	Vectors  *WordVectors // where Groups has Embedding
}

// Fit learns the groups' vocabularies and scales from labelled posts.
func Fit(ctx context.Context, docs []*tokenize.Doc, labels []bool, options Options) (*Space, error) {
	s := &Space{groups: options.Groups, vocabularies: make([]vocabulary, len(options.Groups))}
	err := parallel.For(ctx, len(s.groups), func() func(int) {
		return func(i int) {
			switch g := s.groups[i]; {
			case g.name == Embedding:
				s.vectors = options.Vectors.standardised(docs)
			case g.choose != nil:
				s.vocabularies[i].terms = g.choose(newPost(s.groups[i:i+1]), docs, labels)
			case g.terms != nil:
				s.vocabularies[i] = commonTerms(ctx, g, docs, options.MaxTerms)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	if s.layOut(); s.Columns() == 0 {
		return nil, fmt.Errorf("the features %s find nothing that %d training posts share: add data or other features", s.groups, minPosts)
	}
	return s, nil
}

func (s *Space) layOut() {
	for i, g := range s.groups {
		v := &s.vocabularies[i]
		v.columns = columnsOf(v.terms)
		s.Dense += g.width
		s.Sparse += len(v.terms)
	}
	if s.vectors != nil {
		s.Dense += s.vectors.Dim
	}
}

// Matrix returns a row for each of docs.
func (s *Space) Matrix(ctx context.Context, docs []*tokenize.Doc) (*vector.Matrix, error) {
	batches := slices.Collect(slices.Chunk(docs, 512))
	parts := make([]*vector.Matrix, len(batches))
	err := parallel.For(ctx, len(batches), func() func(int) {
		extractor := s.NewExtractor()
		return func(i int) {
			parts[i] = &vector.Matrix{Shape: s.Shape}
			for _, doc := range batches[i] {
				parts[i].Append(extractor.Row(doc))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return vector.Join(s.Shape, parts), nil
}

func (s *Space) save(file *modelfile.File) error {
	for i, g := range s.groups {
		if g.terms != nil {
			modelfile.Put(file, g.name+".terms", s.vocabularies[i].terms)
		}
		if g.weighting == tfidf {
			modelfile.Put(file, g.name+".idf", s.vocabularies[i].idf)
		}
	}
	if s.vectors != nil {
		s.vectors.Save(file)
	}
	return modelfile.PutJSON(file, "features", s.groups.String())
}

func loadSpace(file *modelfile.File) (*Space, error) {
	r := modelfile.Reader{File: file}
	var names string
	if r.JSON("features", &names); r.Err != nil {
		return nil, r.Err
	}
	groups, err := ParseGroups(names)
	if err != nil {
		return nil, err
	}
	s := &Space{groups: groups, vocabularies: make([]vocabulary, len(groups))}
	for i, g := range groups {
		v := &s.vocabularies[i]
		if g.terms != nil {
			v.terms = modelfile.Get[uint64](&r, g.name+".terms", modelfile.AnyLength)
		}
		if g.weighting == tfidf {
			v.idf = modelfile.Get[float32](&r, g.name+".idf", len(v.terms))
		}
		if !vector.Finite(v.idf) || slices.ContainsFunc(v.idf, func(idf float32) bool { return idf < 1 }) {
			return nil, vector.ErrNotFinite
		}
	}
	if r.Err == nil && groups.Has(Embedding) {
		s.vectors, r.Err = LoadWordVectors(file)
	}
	s.layOut()
	return s, r.Err
}
