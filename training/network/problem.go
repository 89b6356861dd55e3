package network

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/deadpan/deadpan/internal/model/neural"
	"github.com/deadpan/deadpan/training/recipe"
)

// Problem is a job as a network sees it.
type Problem struct {
	System       string
	Architecture neural.Architecture
	Words        []uint64  // token hashes, in the order of their rows
	Embedding    []float32 // the table at the start
	Train, Dev   []Sample

	vocabulary neural.Vocabulary
}

// Sample is a text as embedding rows.
type Sample struct {
	Rows []int32
	// A synthetic sample has as many Other rows, which take Share of each position.
	Other     []int32 `json:",omitempty"`
	Share     float32 `json:",omitempty"`
	Sarcastic bool
}

// Prepare chooses the vocabulary, starts the embeddings and encodes the posts.
func (s System) Prepare(ctx context.Context, job *recipe.Job) (*Problem, error) {
	p := &Problem{System: s.Name, Architecture: s.layers(job.Settings)}
	a := &p.Architecture
	a.Dim, a.MaxTokens = job.Settings.Int("dim"), job.Settings.Int("max-tokens")
	if err := a.Check(); err != nil {
		return nil, err
	}
	p.chooseWords(job)
	if err := p.startEmbedding(ctx, job); err != nil {
		return nil, err
	}
	p.Train, p.Dev = p.Encode(job.Train), p.Encode(job.Dev)
	if job.Settings.Bool("smote") {
		return p, p.balance(ctx, job.Seed)
	}
	return p, nil
}

// Encode turns posts into samples.
func (p *Problem) Encode(examples []recipe.Example) []Sample {
	samples := make([]Sample, len(examples))
	for i, example := range examples {
		tokens := p.Architecture.Cut(example.Doc.Tokens)
		samples[i] = Sample{Rows: p.vocabulary.Append(make([]int32, 0, len(tokens)), tokens), Sarcastic: example.Sarcastic}
	}
	return samples
}

func (p *Problem) chooseWords(job *recipe.Job) {
	counts, minCount := map[uint64]int{}, job.Settings.Int("min-count")
	for _, example := range job.Train {
		for _, token := range p.Architecture.Cut(example.Doc.Tokens) {
			counts[token.Hash]++
		}
	}
	maps.DeleteFunc(counts, func(_ uint64, count int) bool { return count < minCount })
	words := slices.SortedFunc(maps.Keys(counts), func(a, b uint64) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	p.Words = words[:min(len(words), job.Settings.Int("vocabulary"))]
	p.vocabulary = neural.NewVocabulary(p.Words)
}
