package classical

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/deadpan/deadpan/internal/feature"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/recipe"
	"github.com/deadpan/deadpan/training/word2vec"
)

// wordVectors reads the file that the settings name, or trains on the job's posts.
func wordVectors(ctx context.Context, job *recipe.Job) (*feature.WordVectors, error) {
	if path := job.Settings.String("vectors"); path != "" {
		vectors, err := word2vec.ReadFile(path)
		if err != nil {
			return nil, err
		}
		table, err := byHash(vectors, job.Settings.Int("terms"), foreignHash)
		if err == nil && !knowsAny(table, job.Train) {
			err = errors.New("none of its words is in the training posts")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return table, nil
	}
	var text word2vec.Corpus
	tokens := 0
	for _, example := range slices.Concat(job.Train, job.Unlabelled) {
		text.AddDoc(example.Doc)
		tokens += len(example.Doc.Tokens)
	}
	// A small corpus needs more passes, and cannot spare its rare words.
	options := word2vec.Defaults()
	options.Dim, options.Seed = job.Settings.Int("dim"), job.Seed
	options.Epochs = min(max(3_000_000/max(tokens, 1), 3), 20)
	options.MinCount = min(1+tokens/50_000, options.MinCount)
	options.Progress = func(done, total int) { job.Progress("word vectors", done, total, "") }
	vectors, err := text.Train(ctx, options)
	if err != nil {
		return nil, err
	}
	return byHash(vectors, job.Settings.Int("terms"), tokenize.Hash[string])
}

func knowsAny(vectors *feature.WordVectors, examples []recipe.Example) bool {
	sum := make([]float32, vectors.Dim)
	return slices.ContainsFunc(examples, func(example recipe.Example) bool {
		return slices.ContainsFunc(example.Doc.Tokens, func(token tokenize.Token) bool { return vectors.Add(sum, token.Hash) })
	})
}

// foreignHash is the hash of a word that another tokeniser spelled, such as "Don't".
func foreignHash(word string) uint64 {
	if tokens := tokenize.Parse(word).Tokens; len(tokens) == 1 {
		return tokens[0].Hash
	}
	return tokenize.Hash(word)
}

// byHash keeps the first limit words. Of words with one hash the first, which is the commonest, stays.
func byHash(vectors *word2vec.Vectors, limit int, hashOf func(string) uint64) (*feature.WordVectors, error) {
	var hashes []uint64
	var values []float32
	seen := map[uint64]bool{}
	for i := 0; i < len(vectors.Words) && len(hashes) < limit; i++ {
		if hash := hashOf(vectors.Words[i]); !seen[hash] {
			seen[hash] = true
			hashes, values = append(hashes, hash), append(values, vectors.Vector(i)...)
		}
	}
	return feature.NewWordVectors(vectors.Dim, hashes, values)
}
