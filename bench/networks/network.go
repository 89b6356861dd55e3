package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/training/network"
	"github.com/deadpan/deadpan/training/recipe"
)

func measureNetwork(ctx context.Context, asked *request) (map[string]any, error) {
	at := slices.IndexFunc(network.Systems, func(s network.System) bool { return s.Name == asked.Recipe })
	if at < 0 {
		return nil, fmt.Errorf("no network %q", asked.Recipe)
	}
	system := network.Systems[at]
	changed, err := system.Recipe().Parse(asked.Settings...)
	if err != nil {
		return nil, err
	}
	var started time.Time
	var epochSeconds []float64
	job := &recipe.Job{Train: parse(asked.Train), Dev: parse(asked.Stop), Seed: asked.Seed, Settings: system.Recipe().Defaults()}
	maps.Copy(job.Settings, changed)
	job.Progress = func(string, int, int, string) {}
	problem, err := system.Prepare(ctx, job)
	if err != nil {
		return nil, err
	}
	if samples := problem.Train; asked.Limit > 0 {
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(samples), func(i, j int) { samples[i], samples[j] = samples[j], samples[i] })
		problem.Train = samples[:asked.Limit]
	}
	job.Progress = func(_ string, done, total int, _ string) {
		switch done {
		case 0:
			started = time.Now()
		case total:
			epochSeconds = append(epochSeconds, time.Since(started).Seconds())
		}
	}
	trained, err := problem.Fit(ctx, job)
	if err != nil {
		return nil, err
	}
	dev := parse(asked.Dev)
	scores, scoreSeconds := score(trained, dev)
	return map[string]any{
		"architecture": problem.Architecture, "settings": job.Settings,
		"train": problem.Train, "stop": problem.Dev, "dev": problem.Encode(dev),
		"scores": scores, "epoch_seconds": epochSeconds, "score_seconds": scoreSeconds,
	}, export(asked.Folder, problem, trained)
}

func score(trained model.Model, dev []recipe.Example) (scores, seconds []float64) {
	scorer, scores := trained.NewScorer(), make([]float64, len(dev))
	for range 3 {
		started := time.Now()
		for i, example := range dev {
			scores[i] = scorer.Score(example.Doc)
		}
		seconds = append(seconds, time.Since(started).Seconds())
	}
	return scores, seconds
}

// export writes the first embeddings and the trained weights, one raw array to a file.
func export(folder string, problem *network.Problem, trained model.Model) error {
	file, err := model.Pack(trained, modelfile.Header{})
	if err != nil {
		return err
	}
	modelfile.Put(file, "start", problem.Embedding)
	reader := &modelfile.Reader{File: file}
	for _, name := range append(problem.Architecture.Arrays(), "start") {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), modelfile.Get[byte](reader, name, modelfile.AnyLength), 0o600))
	}
	return errors.Join(err, reader.Err)
}
