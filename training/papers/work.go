package papers

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/deadpan/deadpan/internal/safefile"
	"github.com/deadpan/deadpan/training/word2vec"
)

// workFile names a file after all that its contents depend on, so that other
// data or settings never find it.
func (s *Study) workFile(name string, inputs ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, s.Version, s.Seed, inputs))
	return filepath.Join(s.Work, fmt.Sprintf("%s-%x", name, sum[:8]))
}

// readResults reports whether path holds a whole set of results.
func readResults(path string, results []*result) bool {
	var saved []*result
	data, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(data, &saved) == nil && copy(results, saved) == len(results)
}

func writeResults(path string, results []*result) error {
	data, err := json.Marshal(results)
	if err != nil {
		return err
	}
	return safefile.Write(path, data)
}

// wordVectors returns the file of the study's vectors, training them once for each dim.
func (s *Study) wordVectors(ctx context.Context, dim int) (string, error) {
	path := s.workFile("vectors-"+strconv.Itoa(dim), s.vectorText) + ".bin"
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	var text word2vec.Corpus
	for _, example := range s.vectorText.examples {
		text.AddDoc(example.Doc)
	}
	options := word2vec.Defaults()
	options.Dim, options.Seed = dim, s.Seed
	options.Progress = func(done, total int) { s.Progress(fmt.Sprintf("%d-d word vectors", dim), done, total, "") }
	vectors, err := text.Train(ctx, options)
	if err != nil {
		return "", err
	}
	file, err := safefile.Create(path)
	if err != nil {
		return "", err
	}
	defer file.Discard()
	if err := vectors.WriteBinary(file); err != nil {
		return "", err
	}
	return path, file.Commit()
}
