package word2vec

import (
	"context"
	"slices"

	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/recipe"
)

// ForJob reads the file that a job's setting "vectors" names, or else trains
// vectors of its setting "dim" on its training and unlabelled posts. It also
// returns each word's token hash. Of words with one hash the first stays.
func ForJob(ctx context.Context, job *recipe.Job) (vectors *Vectors, hashes []uint64, err error) {
	hashOf := tokenize.Hash[string]
	if path := job.Settings.String("vectors"); path != "" {
		vectors, err = ReadFile(path)
		hashOf = foreignHash
	} else {
		vectors, err = trainForJob(ctx, job)
	}
	if err != nil {
		return nil, nil, err
	}
	seen := make(map[uint64]bool, len(vectors.Words))
	for i, word := range vectors.Words {
		if hash := hashOf(word); !seen[hash] {
			vectors.Words[len(hashes)] = word
			copy(vectors.Vector(len(hashes)), vectors.Vector(i))
			seen[hash], hashes = true, append(hashes, hash)
		}
	}
	vectors.Words, vectors.Data = vectors.Words[:len(hashes)], vectors.Data[:len(hashes)*vectors.Dim]
	return vectors, hashes, nil
}

func trainForJob(ctx context.Context, job *recipe.Job) (*Vectors, error) {
	var corpus Corpus
	for _, example := range slices.Concat(job.Train, job.Unlabelled) {
		corpus.AddDoc(example.Doc)
	}
	// A small corpus needs more passes, and cannot spare its rare words.
	options, tokens := Defaults(), len(corpus.tokens)
	options.Dim, options.Seed = job.Settings.Int("dim"), job.Seed
	options.Epochs = min(max(3_000_000/max(tokens, 1), 3), 20)
	options.MinCount = min(1+tokens/50_000, options.MinCount)
	options.Progress = func(done, total int) { job.Progress("word vectors", done, total, "") }
	return corpus.Train(ctx, options)
}

// foreignHash is the hash of a word that another tokeniser spelled, such as "Don't".
func foreignHash(word string) uint64 {
	if tokens := tokenize.Parse(word).Tokens; len(tokens) == 1 {
		return tokens[0].Hash
	}
	return tokenize.Hash(word)
}
