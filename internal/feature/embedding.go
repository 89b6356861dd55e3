package feature

import (
	"fmt"
	"math"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/internal/vector"
)

// MaxDim is the most dimensions that word vectors may have.
const MaxDim = 4096

// WordVectors is a table of vectors by token hash.
type WordVectors struct {
	Dim int

	hashes []uint64
	values []float32
	rows   map[uint64]int32
}

// NewWordVectors takes dim values for each hash.
func NewWordVectors(dim int, hashes []uint64, values []float32) (*WordVectors, error) {
	if dim < 1 || dim > MaxDim || len(values) != dim*len(hashes) {
		return nil, fmt.Errorf("its word vectors have %d dimensions, and need 1 to %d", dim, MaxDim)
	}
	if !vector.Finite(values) {
		return nil, vector.ErrNotFinite
	}
	return &WordVectors{dim, hashes, values, columnsOf(hashes)}, nil
}

// Add adds the vector of a word to sum, and reports whether it has one.
func (w *WordVectors) Add(sum []float32, hash uint64) bool {
	row, ok := w.rows[hash]
	if ok {
		kernel.Axpy(1, w.values[int(row)*w.Dim:][:w.Dim], sum)
	}
	return ok
}

// mean sets out to the mean vector of doc's known tokens, or to zero where there is none.
func (w *WordVectors) mean(out []float32, doc *tokenize.Doc) (known int) {
	clear(out)
	for _, token := range doc.Tokens {
		if w.Add(out, token.Hash) {
			known++
		}
	}
	scale := 1 / float32(max(known, 1))
	for i := range out {
		out[i] *= scale
	}
	return known
}

// standardised moves and scales the vectors so that the means of docs are
// centred on zero, vary alike in every dimension and have a length of about
// one, as the other groups do.
func (w *WordVectors) standardised(docs []*tokenize.Doc) *WordVectors {
	mean, sums, squares, n := make([]float32, w.Dim), make([]float64, w.Dim), make([]float64, w.Dim), 0.0
	for _, doc := range docs {
		if w.mean(mean, doc) > 0 {
			n++
			for i, v := range mean {
				sums[i] += float64(v)
				squares[i] += float64(v) * float64(v)
			}
		}
	}
	moved := *w
	moved.values = make([]float32, len(w.values))
	for i := range w.Dim {
		centre := sums[i] / n
		if variance := squares[i]/n - centre*centre; variance > 1e-14 {
			scale := 1 / math.Sqrt(variance*float64(w.Dim))
			for j := i; j < len(w.values); j += w.Dim {
				moved.values[j] = float32((float64(w.values[j]) - centre) * scale)
			}
		}
	}
	return &moved
}

// Save puts the table into file.
func (w *WordVectors) Save(file *modelfile.File) {
	modelfile.Put(file, "embedding.dim", []int32{int32(w.Dim)})
	modelfile.Put(file, "embedding.hashes", w.hashes)
	modelfile.Put(file, "embedding.values", w.values)
}

// LoadWordVectors reads what Save stored.
func LoadWordVectors(file *modelfile.File) (*WordVectors, error) {
	r := modelfile.Reader{File: file}
	dim := modelfile.Get[int32](&r, "embedding.dim", 1)
	hashes := modelfile.Get[uint64](&r, "embedding.hashes", modelfile.AnyLength)
	values := modelfile.Get[float32](&r, "embedding.values", modelfile.AnyLength)
	if r.Err != nil {
		return nil, r.Err
	}
	return NewWordVectors(int(dim[0]), hashes, values)
}
