package finetune

import (
	"slices"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model/transformer"
)

// text is one text's part in an attention block.
type text struct {
	transformer.Attention
	start, end int // its rows of the input
	outStart   int
	shares     kernel.Matrix
}

func (t text) in(m kernel.Matrix) kernel.Matrix  { return m.Slice(t.start, t.end) }
func (t text) out(m kernel.Matrix) kernel.Matrix { return m.Slice(t.outStart, t.outStart+t.Queries) }

func (b *block) eachText(visit func(text)) {
	spread(len(b.batch.Ends), func(i int) {
		var t text
		t.start, t.end = b.batch.Span(i)
		t.Heads, t.Queries, t.outStart = b.encoder.Heads, t.end-t.start, t.start
		if b.narrows() {
			t.Queries, t.outStart = 1, i
		}
		t.shares = transformer.Reshape(&b.shares[i], t.end-t.start, t.Heads*t.Queries)
		visit(t)
	})
}

func (b *block) attend(mixed, all kernel.Matrix) {
	b.eachText(func(t text) { t.Apply(t.out(mixed), t.in(all), t.shares) })
}

func (b *block) attendBackward(dAll, all, dMixed kernel.Matrix) {
	if b.narrows() {
		clear(dAll.Data) // most queries are unused
	}
	b.eachText(func(t text) {
		dScores := t.shares
		dScores.Data = slices.Clone(dScores.Data)
		for head := range t.Heads {
			_, _, values := t.Split(t.in(all), head)
			_, _, dValues := t.Split(t.in(dAll), head)
			dOut := t.Part(t.out(dMixed), head)
			kernel.MatMul(dValues, t.Part(t.shares, head), dOut)
			kernel.MatMul(t.Part(dScores, head), values, dOut.T())
		}
		softmaxBackward(dScores, t.shares, t.Scale(dMixed.Cols))
		for head := range t.Heads {
			queries, keys, _ := t.Split(t.in(all), head)
			dQueries, dKeys, _ := t.Split(t.in(dAll), head)
			kernel.MatMul(dKeys, t.Part(dScores, head), queries)
			kernel.MatMul(dQueries, t.Part(dScores, head).T(), keys)
		}
	})
}

// softmaxBackward turns the gradient of the shares into that of the scores, in place.
func softmaxBackward(d, shares kernel.Matrix, scale float32) {
	means, part := make([]float32, d.Cols), make([]float32, d.Cols)
	for row := range d.Rows {
		kernel.Product(part, d.Row(row), shares.Row(row))
		kernel.Axpy(1, part, means)
	}
	for row := range d.Rows {
		kernel.Axpy(-1, means, d.Row(row))
	}
	kernel.Product(d.Data, d.Data, shares.Data)
	kernel.Rescale(d.Data, scale, 0)
}
