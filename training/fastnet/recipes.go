// Package fastnet trains the bundled model's architecture: a convolutional
// network and a linear model of hashed n-grams, learned apart and then blended,
// with a head specialised on posts that hold a quantity.
package fastnet

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/model/fast"
	"github.com/deadpan/deadpan/training/leaks"
	"github.com/deadpan/deadpan/training/recipe"
)

// Recipes are this package's rows of the recipe table.
var Recipes = []recipe.Recipe{{
	Name:    "default",
	Summary: "the bundled model: n-grams, a convolutional network and magnitudes, served from integer tables",
	Adapts:  true,
	Train:   train,
	Settings: []recipe.Setting{
		{Name: "words", Default: 30_000, Min: 1, Max: fast.MaxRows - fast.FirstWordRow, Help: "commonest words that get their own row of the convolution table"},
		{Name: "dim", Default: 144, Min: 4, Max: 1024, Help: "size of a word vector; it costs nothing in serving"},
		{Name: "filters", Default: 192, Min: 1, Max: 1024, Help: "convolution filters, rounded up to a multiple of 64"},
		{Name: "width", Default: 3, Min: 1, Max: 7, Help: "words under a filter"},
		{Name: "epochs", Default: 4, Min: 1, Max: 1000, Grid: []string{"2", "3", "5"}, Help: "passes of the network over the data"},
		{Name: "rate", Default: 0.002, Min: 1e-6, Max: 1e6, Grid: []string{"0.001", "0.002", "0.004"}, Help: "the network's highest learning rate"},
		{Name: "dropout", Default: 0.2, Max: 0.9, Help: "share of filters dropped in training"},
		{Name: "word-dropout", Default: 0.1, Max: 0.9, Help: "share of words read as unknown in training"},
		{Name: "vectors", Default: "", Help: "word2vec file to start from (default: train word2vec on the data)"},
		{Name: "encoder", Default: "", Help: "folder or Hugging Face name of an encoder whose embeddings start a third of each word vector"},
		{Name: "gram-bits", Default: 21, Min: 8, Max: 26, Help: "the n-gram table has 2^bits weights at most"},
		{Name: "gram-epochs", Default: 4, Min: 1, Max: 1000, Help: "passes of the n-gram model over the data"},
		{Name: "gram-rate", Default: 0.3, Min: 1e-6, Max: 100, Grid: []string{"0.25", "0.5", "1"}, Help: "the n-gram model's learning rate"},
		{Name: "unlabelled-weight", Default: 0.15, Max: 10, Help: "weight of an unlabelled post, taken as not sarcastic"},
		{Name: "one-class-weight", Default: 0.5, Max: 10, Help: "weight of a post from a corpus that holds sarcasm only"},
		{Name: "small-corpus-weight", Default: 3.0, Max: 100, Help: "weight of a post from a corpus with under 1% of the data"},
		{Name: "teacher-share", Default: 0.7, Max: 1, Help: "how far a teacher's score replaces a label"},
		{Name: "taught-weight", Default: 0.6, Max: 10, Help: "weight of an unlabelled post that a teacher scored"},
		{Name: "taught-share", Default: 1.0, Max: 1, Help: "how far a teacher's score replaces \"not sarcastic\" for an unlabelled post"},
		{Name: "pairs", Default: 0.5, Max: 20, Help: "generated contrast posts for each English post with a quantity"},
		{Name: "adapt-ridge", Default: 2500.0, Min: 1, Max: 1e9, Grid: []string{"600", "2500"}, Help: "with --base, how firmly the heads are held in place"},
		{Name: "adapt-rate", Default: 0.05, Max: 100, Grid: []string{"0.05", "0.2"}, Help: "with --base, the learning rate of the word corrections"},
		{Name: "base-rate", Default: 0.5, Min: 0.0001, Max: 0.9999, Help: "share of sarcasm that the scores assume"},
	},
}}

func train(ctx context.Context, job *recipe.Job) (model.Model, error) {
	if job.Base != nil {
		return adapt(ctx, job)
	}
	job.Train, job.Dev = leaks.Repair(job.Train), leaks.Repair(job.Dev)
	m := &fast.Model{Shape: fast.Shape{Width: job.Settings.Int("width")}}
	if job.Language == "en" {
		m.Knowledge = knowledge()
	}
	lessons, err := plan(job, m.Knowledge, true)
	if err != nil {
		return nil, err
	}
	// The n-grams learn the labels alone: two parts that err differently blend better.
	plainLessons, err := plan(job, m.Knowledge, false)
	if err != nil {
		return nil, err
	}
	words := newLexicon(lessons, job.Settings.Int("words"))

	var grams *gramModel
	var net *network
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		grams = newGramModel(words.gramBits(job.Settings.Int("gram-bits")), true)
		return grams.fit(groupCtx, plainLessons, job.Settings.Int("gram-epochs"), job.Settings.Float("gram-rate"), job.Seed)
	})
	group.Go(func() (err error) {
		net, err = trainNetwork(groupCtx, job, words, lessons)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}

	job.Progress("building the tables", 0, 1, "")
	net.export(m)
	grams.export(m, words)
	if err := m.Prepare(); err != nil {
		return nil, err
	}
	specialise(m, lessons)
	blend(m, job.Dev)
	calibrate(m, job.Dev, job.Settings.Float("base-rate"))
	job.Progress("building the tables", 1, 1, "")
	return m, ctx.Err()
}
