package word2vec

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/deadpan/deadpan/internal/kernel"
)

// skipGram is what the workers share.
type skipGram struct {
	Options
	// Rows are padded with zeros to whole cache lines, which load and store faster.
	stride          int
	inputs, outputs []float32
	keep            []float32 // the chance that an occurrence survives thinning
	// noise holds words in proportion to count^¾, shuffled. Reading it in order
	// is a random draw that is known early enough to prefetch.
	noise []int32
}

func newSkipGram(counts []int, total int, options Options) *skipGram {
	stride := wholeLines(options.Dim)
	size := len(counts) * stride
	s := &skipGram{Options: options, stride: stride, inputs: make([]float32, size), outputs: make([]float32, size), keep: make([]float32, len(counts))}
	random := rand.New(rand.NewPCG(options.Seed, 0))
	for row := range slices.Chunk(s.inputs, stride) {
		for i := range options.Dim {
			row[i] = (2*random.Float32() - 1) / float32(options.Dim)
		}
	}
	var mass float64
	for id, count := range counts {
		mass += math.Pow(float64(count), 0.75)
		s.keep[id] = 1
		if options.Sample > 0 && count > 0 {
			ratio := options.Sample * float64(total) / float64(count)
			s.keep[id] = float32(math.Sqrt(ratio) + ratio)
		}
	}
	draws, reached := float64(max(1<<16, 32*len(counts))), 0.0
	for id, count := range counts {
		reached += math.Pow(float64(count), 0.75)
		for float64(len(s.noise)) < draws*reached/mass {
			s.noise = append(s.noise, int32(id))
		}
	}
	random.Shuffle(len(s.noise), func(i, j int) { s.noise[i], s.noise[j] = s.noise[j], s.noise[i] })
	return s
}

func wholeLines(floats int) int { return (floats + 15) &^ 15 }

// vectors returns the input rows without their padding.
func (s *skipGram) vectors() []float32 {
	data := make([]float32, 0, len(s.keep)*s.Dim)
	for row := range slices.Chunk(s.inputs, s.stride) {
		data = append(data, row[:s.Dim]...)
	}
	return data
}

type worker struct {
	*skipGram
	random                    *rand.Rand
	kept, neighbours, targets []int32
	gains                     []float32
}

func (w *worker) learn(sentence []int32, rate float32) {
	w.kept = w.kept[:0]
	for _, id := range sentence {
		if id >= 0 && (w.keep[id] >= 1 || w.random.Float32() < w.keep[id]) {
			w.kept = append(w.kept, id)
		}
	}
	kernel.Prefetch(w.inputs, w.stride, w.kept[:min(len(w.kept), 32)])
	var noise []int32
	for i, centre := range w.kept {
		if len(noise) < 2*w.Negative {
			noise = w.noise[w.random.IntN(len(w.noise)-2*w.Negative):]
		}
		kernel.Prefetch(w.outputs, w.stride, noise[w.Negative:2*w.Negative])
		kernel.Prefetch(w.outputs, w.stride, w.kept[i+1:min(i+2, len(w.kept))])
		w.targets = append(w.targets[:0], centre)
		for _, id := range noise[:w.Negative] {
			if id != centre {
				w.targets = append(w.targets, id)
			}
		}
		noise = noise[w.Negative:]
		reach := 1 + w.random.IntN(w.Window)
		w.neighbours = append(append(w.neighbours[:0], w.kept[max(0, i-reach):i]...), w.kept[i+1:min(len(w.kept), i+1+reach)]...)
		for neighbours := range slices.Chunk(w.neighbours, maxShared) {
			w.update(neighbours, rate)
		}
	}
}

// maxShared bounds the steps that are taken from one reading of the targets,
// so that a wide window cannot overshoot.
const maxShared = 10

// update teaches each neighbour to tell the first target from the others. The
// neighbours share their noise words, which are then read from memory once.
func (w *worker) update(neighbours []int32, rate float32) {
	n := len(w.targets)
	size := wholeLines(n * len(neighbours))
	w.gains = slices.Grow(w.gains[:0], size)[:size]
	for i, id := range neighbours {
		kernel.DotRows(w.inputs[int(id)*w.stride:][:w.stride], w.outputs, w.stride, w.targets, w.gains[i*n:][:n])
	}
	kernel.Sigmoid(w.gains)
	for i, id := range neighbours {
		gains := w.gains[i*n:][:n]
		gains[0]--
		for j := range gains {
			gains[j] *= -rate
		}
		kernel.ExchangeRows(w.inputs[int(id)*w.stride:][:w.stride], w.outputs, w.stride, w.targets, gains)
	}
}
