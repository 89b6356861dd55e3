package distil

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model/transformer/hub"
	"github.com/deadpan/deadpan/training/word2vec"
)

// WordVectors gives each word the mean of its pieces' input embeddings in an
// encoder, which is a folder or a Hugging Face name, reduced to the dim
// principal components. words come commonest first, and the first decide the components.
func WordVectors(ctx context.Context, encoder string, words []string, dim int) (*word2vec.Vectors, error) {
	e, err := hub.Open(ctx, encoder)
	if err != nil {
		return nil, err
	}
	if dim < 1 || dim > e.Hidden {
		return nil, fmt.Errorf("encoder %s has vectors of size %d, which cannot give %d", encoder, e.Hidden, dim)
	}
	full, piece := kernel.Dense(make([]float32, len(words)*e.Hidden), len(words), e.Hidden), make([]float32, e.Hidden)
	var ids []int32
	for i, word := range words {
		// Inside a sentence, a word has a space before it.
		ids = e.Tokenizer.AppendPlain(ids[:0], " "+word)
		for _, id := range ids {
			e.Vectors.Row(piece, int(id))
			kernel.Axpy(1/float32(len(ids)), piece, full.Row(i))
		}
	}
	axes, err := centreAndFindAxes(full, dim)
	if err != nil {
		return nil, err
	}
	vectors := &word2vec.Vectors{Words: words, Dim: dim, Data: make([]float32, len(words)*dim)}
	kernel.MatMul(kernel.Dense(vectors.Data, len(words), dim), full, axes)
	return vectors, nil
}

// centreAndFindAxes looks at the first rows only, as rare words are made of
// scraps, and their spread says little about meaning.
func centreAndFindAxes(rows kernel.Matrix, dim int) (kernel.Matrix, error) {
	const commonWords = 10_000
	common, size := rows.Slice(0, min(rows.Rows, commonWords)), rows.Cols
	mean := make([]float32, size)
	for i := range common.Rows {
		kernel.Axpy(1/float32(common.Rows), common.Row(i), mean)
	}
	for i := range rows.Rows {
		kernel.Axpy(-1, mean, rows.Row(i))
	}
	scatter, wide := kernel.Dense(make([]float32, size*size), size, size), make([]float64, size*size)
	kernel.MatMul(scatter, common.T(), common)
	for i, v := range scatter.Data {
		wide[i] = float64(v)
	}
	var eigen mat.EigenSym
	if sum := float64(kernel.Sum(scatter.Data)); math.IsNaN(sum) || !eigen.Factorize(mat.NewSymDense(size, wide), true) {
		return kernel.Matrix{}, errors.New("the encoder's vectors have no principal components")
	}
	var ascending mat.Dense
	eigen.VectorsTo(&ascending)
	axes := kernel.Dense(make([]float32, size*dim), size, dim)
	for i := range axes.Data {
		axes.Data[i] = float32(ascending.At(i/dim, size-1-i%dim))
	}
	return axes, nil
}
