package classical

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/deadpan/deadpan/internal/feature"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/recipe"
	"github.com/deadpan/deadpan/training/word2vec"
)

// wordVectors returns the job's commonest words, as many as its setting terms allows.
func wordVectors(ctx context.Context, job *recipe.Job) (*feature.WordVectors, error) {
	vectors, hashes, err := word2vec.ForJob(ctx, job)
	if err != nil {
		return nil, err
	}
	kept := min(len(hashes), job.Settings.Int("terms"))
	table, err := feature.NewWordVectors(vectors.Dim, hashes[:kept], vectors.Data[:kept*vectors.Dim])
	if err == nil && !knowsAny(table, job.Train) {
		err = errors.New("none of its words is in the training posts")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmp.Or(job.Settings.String("vectors"), "word2vec"), err)
	}
	return table, nil
}

func knowsAny(vectors *feature.WordVectors, examples []recipe.Example) bool {
	sum := make([]float32, vectors.Dim)
	return slices.ContainsFunc(examples, func(example recipe.Example) bool {
		return slices.ContainsFunc(example.Doc.Tokens, func(token tokenize.Token) bool { return vectors.Add(sum, token.Hash) })
	})
}
