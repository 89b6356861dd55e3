package fastnet

import (
	"context"
	"fmt"
	"math"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model/fast"
	"github.com/deadpan/deadpan/training/recipe"
	"github.com/deadpan/deadpan/training/word2vec"
)

// vectorSpread is the root mean square of a starting vector's elements.
const vectorSpread = 0.25

// startVectors fills the words' rows of table. A file gives the first columns,
// and word2vec on the lessons the rest.
func startVectors(ctx context.Context, job *recipe.Job, table kernel.Matrix, words *lexicon, sentences [][]int32) error {
	table = table.Slice(fast.FirstWordRow, table.Rows)
	if path := job.Settings.String("vectors"); path != "" {
		vectors, err := word2vec.ReadFile(path)
		if err != nil {
			return err
		}
		if vectors.Dim > table.Cols {
			return fmt.Errorf("%s holds vectors of size %d: set dim to that or more", path, vectors.Dim)
		}
		copyByForm(table.Columns(0, vectors.Dim), vectors, words)
		table = table.Columns(vectors.Dim, table.Cols)
	}
	if table.Cols == 0 || table.Rows == 0 {
		return nil
	}
	options := word2vec.Defaults()
	options.Dim, options.Seed, options.Epochs, options.Sample = table.Cols, job.Seed, 4, 1e-4
	options.Progress = func(done, total int) { job.Progress("learning word vectors", done, total, "") }
	learned, err := word2vec.TrainIDs(ctx, sentences, len(words.entries), options)
	if err != nil {
		return err
	}
	kernel.Copy(table, kernel.Dense(learned[:table.Rows*table.Cols], table.Rows, table.Cols))
	standardise(table)
	return nil
}

func copyByForm(table kernel.Matrix, vectors *word2vec.Vectors, words *lexicon) {
	standardise(kernel.Dense(vectors.Data, len(vectors.Words), vectors.Dim))
	places := make(map[string]int, len(vectors.Words))
	for i, word := range vectors.Words {
		places[word] = i
	}
	for row, entry := range words.entries[:words.ownRows] {
		if i, ok := places[entry.doc.Form(int(entry.word.Token))]; ok {
			copy(table.Row(row), vectors.Vector(i))
		}
	}
}

// standardise takes away the mean vector, which says nothing of any word, and
// gives all rows one length.
func standardise(table kernel.Matrix) {
	mean := make([]float32, table.Cols)
	for i := range table.Rows {
		kernel.Axpy(1/float32(table.Rows), table.Row(i), mean)
	}
	for i := range table.Rows {
		row := table.Row(i)
		kernel.Axpy(-1, mean, row)
		scale := float32(vectorSpread / math.Sqrt(float64(kernel.Dot(row, row))/float64(len(row))+1e-12))
		for j := range row {
			row[j] *= scale
		}
	}
}
