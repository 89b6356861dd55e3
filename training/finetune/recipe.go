// Package finetune is the transformer recipe: it trains the upper layers of a
// pretrained encoder, and a head.
package finetune

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/model/transformer/hub"
	"github.com/deadpan/deadpan/training/backprop"
	"github.com/deadpan/deadpan/training/recipe"
)

const name = "transformer"

// Recipes is this package's part of the recipe table.
var Recipes = []recipe.Recipe{{
	Name:    name,
	Summary: "a pretrained BERT or RoBERTa encoder, fine-tuned: slow, for a teacher or a second stage",
	Train:   train,
	Settings: []recipe.Setting{
		{Name: "encoder", Default: "", Help: "folder or Hugging Face name of the encoder, such as FacebookAI/roberta-base"},
		{Name: "epochs", Default: 2, Min: 1, Max: 1000, Help: "passes over the labelled posts"},
		{Name: "examples", Default: 0, Max: 1e8, Help: "posts to show in all, drawn at random, in place of epochs"},
		{Name: "passes", Default: "", Help: "sources that get their own number of passes, as in mine:4,scraped:0.1"},
		{Name: "weak-share", Default: 0.2, Max: 0.9, Help: "share of the posts shown that are unlabelled ones, taken as not sarcastic"},
		{Name: "lower-case", Default: 0.1, Max: 1, Help: "share of the posts shown in lower case, so that case cannot stand in for a label"},
		{Name: "frozen", Default: 0, Max: 255, Help: "lower layers left as they are; the embeddings always are"},
		{Name: "rate", Default: 4e-5, Min: 1e-8, Max: 1, Help: "Adam's peak learning rate", Grid: []string{"2e-5", "4e-5", "1e-4"}},
		{Name: "batch", Default: 32, Min: 1, Max: 1024, Help: "posts in a step"},
		{Name: "dropout", Default: 0.1, Max: 0.9, Help: "share of each trained block's outputs dropped"},
		{Name: "max-tokens", Default: 96, Min: 3, Max: 512, Help: "pieces of a post that are read"},
		{Name: "bfloat16", Default: true, Help: "multiply in bfloat16 while training, on processors that have it"},
		{Name: "weights", Default: "int8", Choices: []string{"int8", "float32"}, Help: "precision of the finished model"},
	},
}}

const (
	warmUpShare      = 0.06
	checkpointPeriod = 4 * time.Minute
	calibrationPosts = 256
)

type run struct {
	*network
	progress
	optimizer *backprop.Optimizer
	lessons   []lesson
	rate      float64
}

func train(ctx context.Context, job *recipe.Job) (model.Model, error) {
	r, err := newRun(ctx, job)
	if err != nil {
		return nil, err
	}
	if err := r.resume(job.Checkpoint); err != nil {
		return nil, err
	}
	for saved := time.Now(); r.Steps < r.totalSteps(); {
		if err := r.step(); err != nil {
			return nil, err
		}
		job.Progress("fine-tuning", r.Steps, r.totalSteps(), fmt.Sprintf("loss %.4f", r.Loss))
		stopped := ctx.Err()
		if stopped != nil || r.Steps == r.totalSteps() || time.Since(saved) > checkpointPeriod {
			if err := errors.Join(stopped, r.save(job.Checkpoint)); err != nil {
				return nil, err
			}
			saved = time.Now()
		}
	}
	if job.Settings.String("weights") == "float32" {
		return r.encoder, nil
	}
	var sample []string
	for _, l := range r.lessons[:min(len(r.lessons), calibrationPosts)] {
		sample = append(sample, l.text)
	}
	return r.encoder.Quantise(sample), nil
}

func newRun(ctx context.Context, job *recipe.Job) (*run, error) {
	settings := job.Settings
	if settings.String("encoder") == "" {
		return nil, errors.New("name the encoder to start from, as in --set encoder=sentence-transformers/all-MiniLM-L6-v2, or a folder")
	}
	lessons, err := planLessons(job)
	if err != nil {
		return nil, err
	}
	job.Progress("reading the encoder", 0, 1, "")
	e, err := hub.Open(ctx, settings.String("encoder"))
	if err != nil {
		return nil, err
	}
	if frozen := settings.Int("frozen"); frozen >= e.Layers {
		return nil, fmt.Errorf("setting frozen is %d, which leaves none of the encoder's %d layers to train", frozen, e.Layers)
	}
	e.MaxTokens = min(e.MaxTokens, settings.Int("max-tokens"))
	n, err := newNetwork(e, options{
		batchSize: settings.Int("batch"), frozenLayers: settings.Int("frozen"),
		dropout: settings.Float("dropout"), rounded: settings.Bool("bfloat16"), seed: job.Seed,
	})
	if err != nil {
		return nil, err
	}
	r := &run{network: n, optimizer: backprop.NewAdam(n.graph, 0), lessons: lessons, rate: settings.Float("rate")}
	r.Run = r.identify()
	return r, nil
}

func (r *run) totalSteps() int { return (len(r.lessons) + r.batchSize - 1) / r.batchSize }

func (r *run) step() error {
	start := r.Steps * r.batchSize
	loss, err := r.backward(r.lessons[start:min(start+r.batchSize, len(r.lessons))], r.Steps)
	if err != nil {
		return err
	}
	if sum := loss + r.clip(); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return recipe.Diverged(r.Steps, sum)
	}
	// The rate rises and then falls, both in straight lines.
	done := (float64(r.Steps) + 0.5) / float64(r.totalSteps())
	r.optimizer.Rate = r.rate * min(done/warmUpShare, (1-done)/(1-warmUpShare))
	r.optimizer.Step()
	r.Steps++
	r.Loss += (loss - r.Loss) / float64(min(r.Steps, 100))
	return nil
}
