package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/deadpan/deadpan/training/word2vec"
)

func measureVectors(ctx context.Context, asked *request) (map[string]any, error) {
	train, options := sentences(asked.Train), word2vec.Defaults()
	options.Workers = runtime.GOMAXPROCS(0)
	started := time.Now()
	var corpus word2vec.Corpus
	for _, words := range train {
		corpus.Add(words)
	}
	vectors, err := corpus.Train(ctx, options)
	if err != nil {
		return nil, err
	}
	answer := map[string]any{"seconds": time.Since(started).Seconds(), "workers": options.Workers, "train": train, "dev": sentences(asked.Dev)}
	var text, binary bytes.Buffer
	return answer, errors.Join(vectors.WriteText(&text), vectors.WriteBinary(&binary),
		os.WriteFile(filepath.Join(asked.Folder, "vectors.txt"), text.Bytes(), 0o600),
		os.WriteFile(filepath.Join(asked.Folder, "vectors.bin"), binary.Bytes(), 0o600))
}

func sentences(posts []post) (all [][]string) {
	for _, example := range parse(posts) {
		words := make([]string, len(example.Doc.Tokens))
		for i := range words {
			words[i] = example.Doc.Form(i)
		}
		all = append(all, words)
	}
	return all
}
