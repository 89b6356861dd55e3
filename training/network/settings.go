package network

import (
	"github.com/deadpan/deadpan/internal/model/neural"
	"github.com/deadpan/deadpan/training/recipe"
	"github.com/deadpan/deadpan/training/smote"
)

// defaults are a system's values for the settings that all networks have.
type defaults struct {
	dim, maxTokens       int
	embedding, optimizer string
	dropout, rate        float64
	smote                bool
}

func (d defaults) settings() []recipe.Setting {
	balance := smote.Setting
	balance.Default = d.smote
	return []recipe.Setting{
		size("dim", d.dim, "numbers in a word's embedding"),
		{Name: "embedding", Default: d.embedding, Choices: []string{"word2vec", "random"}, Help: "how embeddings start; word2vec learns from the training and unlabelled posts"},
		{Name: "vectors", Default: "", Help: "file of word vectors to start from instead, which also sets dim"},
		{Name: "min-count", Default: 2, Min: 1, Max: 1e6, Help: "rarer words share one embedding"},
		{Name: "vocabulary", Default: 30_000, Min: 1, Max: 1e7, Help: "most words with an embedding of their own"},
		{Name: "max-tokens", Default: d.maxTokens, Min: 1, Max: neural.MaxTokens, Help: "longer texts are cut"},
		{Name: "dropout", Default: d.dropout, Min: 0, Max: 0.95, Help: "share of the output layer's inputs dropped in training", Grid: []string{"0.25", "0.5"}},
		{Name: "optimizer", Default: d.optimizer, Choices: []string{"adam", "adagrad"}, Help: "rule that updates the weights; adam suits a rate near 0.001, adagrad near 0.3"},
		{Name: "rate", Default: d.rate, Min: 1e-9, Max: 1e9, Help: "learning rate"},
		{Name: "batch", Default: 64, Min: 1, Max: 4096, Help: "posts in a step", Grid: []string{"32", "64"}},
		{Name: "epochs", Default: 10, Min: 1, Max: 10_000, Help: "most passes over the training posts"},
		{Name: "patience", Default: 2, Min: 1, Max: 10_000, Help: "stop after this many epochs that improve neither dev AUC nor dev loss"},
		balance,
	}
}

func size(name string, value int, help string, grid ...string) recipe.Setting {
	return recipe.Setting{Name: name, Default: value, Min: 1, Max: neural.MaxSize, Help: help, Grid: grid}
}
