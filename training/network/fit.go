package network

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/model/neural"
	"github.com/deadpan/deadpan/training/backprop"
	"github.com/deadpan/deadpan/training/eval"
	"github.com/deadpan/deadpan/training/recipe"
)

// divergedLoss is far above any loss of a network that is learning: guessing scores 0.69.
const divergedLoss = 100

// standing is how far training has come. It is stored in checkpoints.
type standing struct {
	Epochs int `json:"epochs"`
	Steps  int `json:"steps"`
	// AUC and Loss are the best epoch's, on dev.
	AUC        float64 `json:"auc"`
	Loss       float64 `json:"loss"`
	LowestLoss float64 `json:"lowest_loss"`
	Stalled    int     `json:"stalled"` // epochs since AUC or LowestLoss moved
}

// record counts an epoch, and reports whether it is the best so far.
func (s *standing) record(auc, loss float64) (best bool) {
	s.Epochs++
	s.Stalled++
	if best = s.Epochs == 1 || auc > s.AUC || auc == s.AUC && loss < s.Loss; best {
		s.AUC, s.Loss, s.Stalled = auc, loss, 0
	}
	if s.Epochs == 1 || loss < s.LowestLoss {
		s.LowestLoss, s.Stalled = loss, 0
	}
	return best
}

type trainer struct {
	*Problem
	standing
	job       *recipe.Job
	graph     *graph
	batch     int
	optimizer *backprop.Optimizer
	best      map[string][]float32
}

// Fit trains until dev stops improving, and returns the best epoch's network.
func (p *Problem) Fit(ctx context.Context, job *recipe.Job) (model.Model, error) {
	t, err := newTrainer(p, job)
	if err != nil {
		return nil, err
	}
	if err := t.resume(); err != nil {
		return nil, err
	}
	for t.Epochs < job.Settings.Int("epochs") && t.Stalled < job.Settings.Int("patience") {
		if err := t.learn(ctx); err != nil {
			return nil, err
		}
		if err := t.judge(ctx); err != nil {
			return nil, err
		}
		if err := t.save(); err != nil {
			return nil, err
		}
	}
	trained, err := neural.New(p.Architecture, p.Words, t.best)
	if err != nil {
		return nil, err
	}
	return trained, nil
}

func newTrainer(p *Problem, job *recipe.Job) (t *trainer, err error) {
	t = &trainer{Problem: p, job: job, batch: job.Settings.Int("batch"), best: map[string][]float32{}}
	if t.graph, err = newGraph(p, t.batch, job.Settings.Float("dropout"), job.Seed); err != nil {
		return nil, err
	}
	newOptimizer := backprop.NewAdam
	if job.Settings.String("optimizer") == "adagrad" {
		newOptimizer = backprop.NewAdagrad
	}
	t.optimizer = newOptimizer(t.graph.Graph, job.Settings.Float("rate"))
	return t, nil
}

func (t *trainer) stage() string { return fmt.Sprint("epoch ", t.Epochs+1) }

func (t *trainer) learn(ctx context.Context) error {
	// Each epoch has its own random numbers, so a resumed run needs none of the earlier ones.
	t.graph.Random = rand.New(rand.NewPCG(t.job.Seed, uint64(t.Epochs)+2))
	samples := slices.Clone(t.Train)
	t.graph.Random.Shuffle(len(samples), func(i, j int) { samples[i], samples[j] = samples[j], samples[i] })
	done, total, note := 0, 0.0, ""
	for batch := range slices.Chunk(samples, t.batch) {
		t.job.Progress(t.stage(), done, len(samples), note)
		loss, err := t.run(ctx, batch, t.graph.Backward)
		if err != nil {
			return err
		}
		t.optimizer.Step()
		done, total = done+len(batch), total+loss*float64(len(batch))
		note = fmt.Sprintf("loss %.4f", total/float64(done))
	}
	// ReLU and saturated gates can hide a broken weight from the loss.
	for _, weights := range t.graph.arrays {
		if !neural.Bounded(weights) {
			return recipe.Diverged(t.optimizer.Steps, math.Inf(1))
		}
	}
	return nil
}

func (t *trainer) run(ctx context.Context, batch []Sample, pass func() (float64, error)) (float64, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	t.graph.load(batch)
	loss, err := pass()
	if err == nil && !(loss < divergedLoss) {
		err = recipe.Diverged(t.optimizer.Steps, loss)
	}
	return loss, err
}

// judge scores dev, and keeps the weights if they are the best so far.
func (t *trainer) judge(ctx context.Context) error {
	outcomes, loss := make([]eval.Outcome, 0, len(t.Dev)), 0.0
	for batch := range slices.Chunk(t.Dev, t.batch) {
		batchLoss, err := t.run(ctx, batch, t.graph.Forward)
		if err != nil {
			return err
		}
		loss += batchLoss * float64(len(batch)) / float64(len(t.Dev))
		for i, sample := range batch {
			outcomes = append(outcomes, eval.Outcome{Score: model.Sigmoid(float64(t.graph.logits.Data[i])), Sarcastic: sample.Sarcastic})
		}
	}
	metrics := eval.Measure(outcomes)
	auc := metrics.Named("auc")
	t.job.Progress(t.stage(), len(t.Train), len(t.Train), fmt.Sprintf("dev loss %.4f, AUC %.4f", loss, auc))
	if t.record(auc, loss) {
		for name, weights := range t.graph.arrays {
			t.best[name] = append(t.best[name][:0], weights...)
		}
	}
	return nil
}
