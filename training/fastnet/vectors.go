package fastnet

import (
	"context"
	"fmt"
	"math"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model/fast"
	"github.com/deadpan/deadpan/training/distil"
	"github.com/deadpan/deadpan/training/recipe"
	"github.com/deadpan/deadpan/training/word2vec"
)

// vectorSpread is the root mean square of a starting vector's elements.
const vectorSpread = 0.25

// startVectors fills the words' rows of table. A file and an encoder, if named,
// give the first columns, and word2vec on the lessons the rest.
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
		table = copyByForm(table, vectors, words)
	}
	if encoder := job.Settings.String("encoder"); encoder != "" && table.Cols >= 3 {
		vectors, err := distil.WordVectors(ctx, encoder, words.forms(), table.Cols/3)
		if err != nil {
			return err
		}
		table = copyByForm(table, vectors, words)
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

// forms spells the words that have their own row.
func (l *lexicon) forms() []string {
	forms := make([]string, l.ownRows)
	for row, entry := range l.entries[:l.ownRows] {
		forms[row] = entry.doc.Form(int(entry.word.Token))
	}
	return forms
}

// copyByForm fills the first columns of table, and returns the others.
func copyByForm(table kernel.Matrix, vectors *word2vec.Vectors, words *lexicon) kernel.Matrix {
	standardise(kernel.Dense(vectors.Data, len(vectors.Words), vectors.Dim))
	places := make(map[string]int, len(vectors.Words))
	for i, word := range vectors.Words {
		places[word] = i
	}
	for row, form := range words.forms() {
		if i, ok := places[form]; ok {
			copy(table.Row(row), vectors.Vector(i))
		}
	}
	return table.Columns(vectors.Dim, table.Cols)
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
