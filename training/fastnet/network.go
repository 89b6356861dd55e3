package fastnet

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model/fast"
	"github.com/deadpan/deadpan/training/backprop"
	"github.com/deadpan/deadpan/training/recipe"
)

const (
	batchSize = 128
	maxWords  = 96 // of a post, in training; serving reads them all
	// A small corpus gets more passes than asked, up to this many steps.
	minSteps = 150
)

// network is word vectors, one bank of filters, a maximum over the post, and
// a dense layer.
type network struct {
	graph        *backprop.Graph
	embedding    *backprop.Embedding
	conv, output backprop.Linear
	optimizer    *backprop.Optimizer
	width        int

	rows             []int32
	spans            []backprop.Span
	targets, weights []float32
}

func newNetwork(job *recipe.Job, rows int) (*network, error) {
	dim := job.Settings.Int("dim")
	filters := (job.Settings.Int("filters") + kernel.FilterBlock - 1) / kernel.FilterBlock * kernel.FilterBlock
	g := backprop.NewGraph(job.Seed)
	n := &network{graph: g, width: job.Settings.Int("width"), targets: make([]float32, batchSize), weights: make([]float32, batchSize)}
	n.embedding = g.NewEmbedding(rows, dim, batchSize*(maxWords+2), 0.1)
	n.conv, n.output = g.NewLinear(n.width*dim, filters), g.NewLinear(filters, 1)
	pooled := g.Dropout(g.ConvMax(n.embedding.Output, &n.spans, batchSize, n.conv), job.Settings.Float("dropout"))
	n.optimizer = backprop.NewAdam(g, job.Settings.Float("rate"))
	return n, g.Compile(g.CrossEntropy(g.Dense(pooled, n.output), n.targets, n.weights))
}

func trainNetwork(ctx context.Context, job *recipe.Job, words *lexicon, lessons []lesson) (*network, error) {
	n, err := newNetwork(job, words.rows())
	if err != nil {
		return nil, err
	}
	sentences := words.encode(lessons)
	if err := startVectors(ctx, job, n.embedding.Table, words, sentences); err != nil {
		return nil, err
	}
	batches := (len(lessons) + batchSize - 1) / batchSize
	epochs := max(job.Settings.Int("epochs"), minSteps/batches)
	for epoch := range epochs {
		random := rand.New(rand.NewPCG(job.Seed, 3+uint64(epoch)))
		order, total := random.Perm(len(lessons)), 0.0
		for batch := range batches {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			n.fill(order[batch*batchSize:min(len(order), (batch+1)*batchSize)], lessons, sentences, words, job.Settings.Float("word-dropout"), random)
			loss, err := n.graph.Backward()
			step := epoch*batches + batch + 1
			if err != nil {
				return nil, err
			}
			if !(loss < 1e4) {
				return nil, recipe.Diverged(step, loss)
			}
			// The rate warms up over the first 2% and then falls to zero.
			done := float64(step) / float64(epochs*batches)
			n.optimizer.Rate = job.Settings.Float("rate") * math.Min(done/0.02, 1-done)
			n.optimizer.Step()
			if total += loss; step%256 == 0 || batch == batches-1 {
				job.Progress("training the network", step, epochs*batches, fmt.Sprintf("loss %.4f", total/float64(batch+1)))
			}
		}
	}
	return n, nil
}

// encode gives each lesson's words as indices into the lexicon.
func (l *lexicon) encode(lessons []lesson) [][]int32 {
	sentences := make([][]int32, len(lessons))
	var words []fast.Word
	for i, lesson := range lessons {
		words = fast.AppendWords(words[:0], lesson.doc)
		sentences[i] = make([]int32, min(len(words), maxWords))
		for at := range sentences[i] {
			sentences[i][at] = l.byKey[words[at].Key]
		}
	}
	return sentences
}

// fill loads a batch. A dropped word takes the row that it would have if it
// were unknown, which trains those rows too.
func (n *network) fill(batch []int, lessons []lesson, sentences [][]int32, words *lexicon, wordDropout float64, random *rand.Rand) {
	n.rows, n.spans = n.rows[:0], n.spans[:0]
	clear(n.weights)
	for place, i := range batch {
		start := len(n.rows)
		n.rows = append(n.rows, fast.StartRow)
		for _, index := range sentences[i] {
			row := words.row(index)
			if random.Float64() < wordDropout {
				row = words.entries[index].sharedRow
			}
			n.rows = append(n.rows, row)
		}
		n.rows = fast.PadRows(n.rows, start+n.width)
		n.spans = append(n.spans, backprop.Span{Start: start, End: len(n.rows)})
		n.targets[place], n.weights[place] = lessons[i].target, lessons[i].weight/batchSize
	}
	n.embedding.Lookup(n.rows)
}
