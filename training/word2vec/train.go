// Package word2vec trains word vectors by skip-gram with negative sampling, and
// reads and writes them in word2vec's text and binary formats.
package word2vec

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// MaxDim is the longest vector that is trained or read.
const MaxDim = 4096

// Options are the settings of a training run. Start from Defaults.
type Options struct {
	Dim      int
	Window   int // the farthest neighbour that counts
	Negative int // noise words for each true one
	Epochs   int
	MinCount int     // rarer words get no vector; TrainIDs ignores it
	Sample   float64 // words more frequent than this share are thinned; 0 keeps all
	Rate     float64 // falls linearly to nearly zero
	Seed     uint64
	// Workers share the vectors without locks, so only a single worker gives
	// the same vectors for the same seed.
	Workers int
	// Progress, if set, hears of sentences done, from one goroutine at a time.
	Progress func(done, total int)
}

// Defaults are gensim's, with one worker.
func Defaults() Options {
	return Options{Dim: 100, Window: 5, Negative: 5, Epochs: 5, MinCount: 5, Sample: 1e-3, Rate: 0.025, Seed: 1, Workers: 1}
}

// Check names the first option that is out of range.
func (o Options) Check() error {
	for _, option := range []struct {
		name            string
		value, min, max float64
	}{
		{"dim", float64(o.Dim), 1, MaxDim},
		{"window", float64(o.Window), 1, 100},
		{"negative", float64(o.Negative), 1, 100},
		{"epochs", float64(o.Epochs), 1, 10_000},
		{"sample", o.Sample, 0, 1},
		{"rate", o.Rate, 1e-6, 1000},
		{"workers", float64(o.Workers), 1, 4096},
	} {
		if !(option.value >= option.min && option.value <= option.max) {
			return fmt.Errorf("%s must be between %v and %v, not %v", option.name, option.min, option.max, option.value)
		}
	}
	return nil
}

// ErrNoWords means that there was nothing to train on.
var ErrNoWords = errors.New("no words to train word vectors on")

const sentencesPerTurn = 512

// TrainIDs returns words×Dim values: row i is the vector of the word with id i.
// Negative ids are skipped, and a word that never occurs keeps a small random vector.
func TrainIDs(ctx context.Context, sentences [][]int32, words int, options Options) ([]float32, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	counts, total := make([]int, words), 0
	for _, sentence := range sentences {
		for _, id := range sentence {
			if int(id) >= words {
				return nil, fmt.Errorf("word id %d is outside a vocabulary of %d", id, words)
			}
			if id >= 0 {
				counts[id]++
				total++
			}
		}
	}
	if total == 0 {
		return nil, ErrNoWords
	}
	shared := newSkipGram(counts, total, options)
	if err := shared.train(ctx, sentences); err != nil {
		return nil, err
	}
	if !finite(shared.inputs) {
		return nil, errors.New("the word vectors diverged: lower the learning rate")
	}
	return shared.vectors(), nil
}

func (s *skipGram) train(ctx context.Context, sentences [][]int32) error {
	var (
		taken    atomic.Int64
		reporter sync.Mutex
		done     int
	)
	total := s.Epochs * len(sentences)
	group, ctx := errgroup.WithContext(ctx)
	for id := range s.Workers {
		group.Go(func() error {
			w := worker{skipGram: s, random: rand.New(rand.NewPCG(s.Seed, uint64(id)+1))}
			for ctx.Err() == nil {
				start := int(taken.Add(sentencesPerTurn)) - sentencesPerTurn
				if start >= total {
					return nil
				}
				end := min(start+sentencesPerTurn, total)
				for i := start; i < end; i++ {
					w.learn(sentences[i%len(sentences)], float32(s.Rate*max(1-float64(i)/float64(total), 0.004)))
				}
				if s.Progress != nil {
					reporter.Lock()
					done += end - start
					s.Progress(done, total)
					reporter.Unlock()
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

func finite(values []float32) bool {
	for _, v := range values {
		if !(math.Abs(float64(v)) <= math.MaxFloat32) {
			return false
		}
	}
	return true
}
