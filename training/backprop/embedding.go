package backprop

import "github.com/deadpan/deadpan/internal/kernel"

// Embedding is a table of word vectors. It stays outside the graph, so that a
// step costs only the rows that its batch names.
type Embedding struct {
	Table kernel.Matrix
	// Output is the graph's input, which Lookup fills.
	Output *Tensor
	// RateScale multiplies the optimiser's rate for this table; 0 freezes it.
	RateScale float64

	uses   []use
	places []int32 // for each word, 1 + its place in words; 0 between steps
	words  []int32
	sums   []float32
}

// use is a word's share in a row of Output.
type use struct {
	word, row int32
	share     float32
}

// NewEmbedding adds a table drawn evenly within ±bound, for batches of up to maxRows tokens.
func (g *Graph) NewEmbedding(words, dim, maxRows int, bound float64) *Embedding {
	e := &Embedding{
		Table: kernel.Dense(make([]float32, words*dim), words, dim), Output: g.Variable(maxRows, dim),
		RateScale: 1, places: make([]int32, words),
	}
	g.fill(e.Table.Data, bound)
	g.Embeddings = append(g.Embeddings, e)
	return e
}

// Lookup starts a batch: row i of Output becomes the vector of words[i], or
// zero for a negative one.
func (e *Embedding) Lookup(words []int32) {
	e.uses = e.uses[:0]
	kernel.Prefetch(e.Table.Data, e.Table.Cols, words)
	clear(e.Output.Data[:len(words)*e.Table.Cols])
	for row, word := range words {
		if word >= 0 {
			e.Mix(row, word, 1)
		}
	}
}

// Mix adds share times a word's vector to a row that Lookup filled.
func (e *Embedding) Mix(row int, word int32, share float32) {
	e.uses = append(e.uses, use{word, int32(row), share})
	kernel.Axpy(share, e.Table.Row(int(word)), e.Output.Matrix().Row(row))
}

// gradient returns the batch's distinct words, and a row of gradient for each.
func (e *Embedding) gradient() ([]int32, kernel.Matrix) {
	dim, output := e.Table.Cols, e.Output.Gradient()
	e.words, e.sums = e.words[:0], e.sums[:0]
	for _, u := range e.uses {
		if e.places[u.word] == 0 {
			e.words, e.sums = append(e.words, u.word), append(e.sums, make([]float32, dim)...)
			e.places[u.word] = int32(len(e.words))
		}
		kernel.Axpy(u.share, output[int(u.row)*dim:][:dim], e.sums[int(e.places[u.word]-1)*dim:][:dim])
	}
	for _, word := range e.words {
		e.places[word] = 0
	}
	return e.words, kernel.Dense(e.sums, len(e.words), dim)
}
