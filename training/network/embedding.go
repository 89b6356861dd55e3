package network

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model/neural"
	"github.com/deadpan/deadpan/training/recipe"
	"github.com/deadpan/deadpan/training/word2vec"
)

const (
	randomBound  = 0.05
	vectorLength = 1
)

func (p *Problem) startEmbedding(ctx context.Context, job *recipe.Job) (err error) {
	a, file := &p.Architecture, job.Settings.String("vectors")
	vectors, hashes := &word2vec.Vectors{Dim: a.Dim}, []uint64(nil)
	if file != "" || job.Settings.String("embedding") == "word2vec" {
		if vectors, hashes, err = word2vec.ForJob(ctx, job); err != nil {
			return err
		}
	}
	a.Dim = vectors.Dim
	if err := a.CheckWords(len(p.Words)); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(job.Seed, 1))
	p.Embedding = make([]float32, (neural.FirstWord+len(p.Words))*a.Dim)
	for i := range p.Embedding {
		p.Embedding[i] = (2*random.Float32() - 1) * randomBound
	}
	var adopted [][]float32
	for i, hash := range hashes {
		if row, ok := p.vocabulary[hash]; ok {
			adopted = append(adopted, p.Embedding[int(row)*a.Dim:][:a.Dim])
			copy(adopted[len(adopted)-1], vectors.Vector(i))
		}
	}
	if len(adopted) > 0 {
		standardise(adopted)
	} else if file != "" {
		return fmt.Errorf("%s has a vector for none of the training posts' words", file)
	}
	return nil
}

// standardise centres vectors and brings them to one mean length, so that
// those of any source suit the same learning rate.
func standardise(rows [][]float32) {
	mean, squares := make([]float32, len(rows[0])), 0.0
	for _, row := range rows {
		kernel.Axpy(1/float32(len(rows)), row, mean)
	}
	for _, row := range rows {
		kernel.Axpy(-1, mean, row)
		squares += float64(kernel.Dot(row, row)) / float64(len(rows))
	}
	scale := float32(vectorLength / math.Sqrt(max(squares, 1e-20)))
	for _, row := range rows {
		for i := range row {
			row[i] *= scale
		}
	}
}
