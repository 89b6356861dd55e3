// Command classical is the Go half of compare.py. It reads a request as JSON,
// trains one system, and writes the features that it used beside its results.
package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/deadpan/deadpan/internal/feature"
	"github.com/deadpan/deadpan/internal/labeltag"
	"github.com/deadpan/deadpan/internal/vector"
	"github.com/deadpan/deadpan/training/classical"
	"github.com/deadpan/deadpan/training/corpus"
	"github.com/deadpan/deadpan/training/recipe"
)

type post struct {
	Text  string
	Label int
}

type request struct {
	Recipe     string
	Settings   []string
	Train, Dev []post
	Runs       int // each with its own seed
	Folder     string
}

type run struct {
	Scores       []float64 `json:"scores"`
	TrainSeconds float64   `json:"train_seconds"`
	ScoreSeconds float64   `json:"score_seconds"`
	// TextSeconds is scoring with the features' extraction.
	TextSeconds float64 `json:"text_seconds"`
}

type result struct {
	Columns int   `json:"columns"`
	Runs    []run `json:"runs"`
}

func main() {
	var asked request
	if err := json.NewDecoder(os.Stdin).Decode(&asked); err != nil {
		log.Fatal(err)
	}
	answer, err := measure(context.Background(), asked)
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(answer)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func measure(ctx context.Context, asked request) (*result, error) {
	at := slices.IndexFunc(classical.Systems, func(s classical.System) bool { return s.Name == asked.Recipe })
	if at < 0 {
		return nil, fmt.Errorf("no system %q", asked.Recipe)
	}
	system := classical.Systems[at]
	job, err := newJob(system.Recipe(), asked)
	if err != nil {
		return nil, err
	}
	data, err := classical.NewDataset(ctx, job)
	if err != nil {
		return nil, err
	}
	dev, devLabels, err := data.Vectorise(ctx, job.Dev)
	if err != nil {
		return nil, err
	}
	answer := &result{Columns: dev.Columns()}
	for seed := range asked.Runs {
		job.Seed = uint64(seed)
		start := time.Now()
		classifier, err := system.Learn(ctx, job, data)
		if err != nil {
			return nil, err
		}
		r := run{TrainSeconds: time.Since(start).Seconds(), Scores: make([]float64, dev.Len())}

		score := classifier.NewScorer(dev.Shape)
		start = time.Now()
		for i := range r.Scores {
			r.Scores[i] = score(dev.Row(i))
		}
		r.ScoreSeconds = time.Since(start).Seconds()

		scorer := feature.Model{Space: data.Space, Classifier: classifier}.NewScorer()
		start = time.Now()
		for _, example := range job.Dev {
			scorer.Score(example.Doc)
		}
		r.TextSeconds = time.Since(start).Seconds()
		answer.Runs = append(answer.Runs, r)
	}
	return answer, errors.Join(
		export(filepath.Join(asked.Folder, "train"), data.Rows, data.Labels),
		export(filepath.Join(asked.Folder, "dev"), dev, devLabels))
}

func newJob(r recipe.Recipe, asked request) (*recipe.Job, error) {
	job := &recipe.Job{Settings: r.Defaults(), Progress: func(string, int, int, string) {}}
	changed, err := r.Parse(asked.Settings...)
	if err != nil {
		return nil, err
	}
	maps.Copy(job.Settings, changed)
	if job.Train, err = examples(asked.Train); err != nil {
		return nil, err
	}
	job.Dev, err = examples(asked.Dev)
	return job, err
}

func examples(posts []post) ([]recipe.Example, error) {
	classes := map[int]corpus.Class{0: corpus.NotSarcastic, 1: corpus.Sarcastic}
	parsed, _, err := corpus.Labelled(func(yield func(corpus.Post, error) bool) {
		for _, p := range posts {
			if !yield(corpus.Post{Text: p.Text, Class: classes[p.Label]}, nil) {
				return
			}
		}
	}, labeltag.Default)
	return parsed, err
}

// export writes rows in compressed sparse row form, one raw array to a file.
func export(prefix string, rows *vector.Matrix, labels []bool) error {
	starts, columns, values := []int32{0}, []int32{}, []float32{}
	for i := range rows.Len() {
		row := rows.Row(i)
		for column := range row.Dense {
			columns = append(columns, int32(column))
		}
		for _, column := range row.Columns {
			columns = append(columns, int32(rows.Dense)+column)
		}
		values = append(append(values, row.Dense...), row.Values...)
		starts = append(starts, int32(len(values)))
	}
	for name, array := range map[string]any{"starts": starts, "columns": columns, "values": values, "labels": labels} {
		data, err := binary.Append(nil, binary.LittleEndian, array)
		if err == nil {
			err = os.WriteFile(prefix+"."+name, data, 0o600)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
