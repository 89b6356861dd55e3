package network

import (
	"context"
	"math"
	"slices"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model/neural"
	"github.com/deadpan/deadpan/internal/vector"
	"github.com/deadpan/deadpan/training/smote"
)

// balance adds SMOTE's samples. Neighbours are found by mean embedding. A sample
// is kept as two texts and a share, so it follows the embeddings as they learn.
func (p *Problem) balance(ctx context.Context, seed uint64) error {
	dim := p.Architecture.Dim
	means, labels := make([]float32, len(p.Train)*dim), make([]bool, len(p.Train))
	for i, sample := range p.Train {
		labels[i] = sample.Sarcastic
		for _, row := range sample.Rows {
			kernel.Axpy(1/float32(len(sample.Rows)), p.Embedding[int(row)*dim:][:dim], means[i*dim:][:dim])
		}
	}
	blends, err := smote.Plan(ctx, vector.FromDense(means, dim), labels, seed)
	for _, blend := range blends {
		from, to := p.Train[blend.From].Rows, p.Train[blend.To].Rows
		// The length is blended too: the longer of the two would mark the class.
		length := len(from) + int(math.Round(float64(blend.Weight)*float64(len(to)-len(from))))
		p.Train = append(p.Train, Sample{p.resize(from, length), p.resize(to, length), blend.Weight, labels[blend.From]})
	}
	return err
}

// resize cuts or pads rows on the side where the network cuts a text.
func (p *Problem) resize(rows []int32, length int) []int32 {
	resized := slices.Repeat([]int32{neural.Padding}, length)
	if p.Architecture.KeepEnd {
		copy(resized[max(0, length-len(rows)):], rows[max(0, len(rows)-length):])
	} else {
		copy(resized, rows)
	}
	return resized
}
