// Command transformer is deadpan's side of compare.py and reference.py. It
// reads a JSON array of texts and writes a JSON result.
//
//	transformer tiny FOLDER bert|roberta
//	transformer ids|logits|score|train|texts FOLDER < texts.json
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/deadpan/deadpan/internal/model/transformer"
	"github.com/deadpan/deadpan/internal/model/transformer/hub"
	"github.com/deadpan/deadpan/internal/model/transformer/tiny"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/finetune"
	"github.com/deadpan/deadpan/training/recipe"
)

const rounds = 3

func main() {
	result, err := run(os.Args[1:])
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(result)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) (any, error) {
	if len(args) == 3 && args[0] == "tiny" {
		return nil, tiny.Write(args[1], args[2], 2)
	}
	if len(args) != 2 {
		return nil, errors.New("give a task and a folder")
	}
	var texts []string
	if err := json.NewDecoder(os.Stdin).Decode(&texts); err != nil {
		return nil, err
	}
	switch args[0] {
	case "train":
		return timeTraining(args[1], texts)
	case "texts":
		for i, text := range texts {
			texts[i] = transformer.Text(tokenize.Parse(tokenize.DecodeEntities(text)))
		}
		return texts, nil
	}
	e, err := hub.Open(context.Background(), args[1])
	if err != nil {
		return nil, err
	}
	switch args[0] {
	case "ids":
		ids := make([][]int32, len(texts))
		for i, text := range texts {
			ids[i] = e.Tokenizer.Append(nil, text, e.MaxTokens)
		}
		return ids, nil
	case "logits":
		return e.NewScorer().(*transformer.Scorer).Logits(texts...), nil
	case "score":
		return timeScoring(e.Quantise(texts[:min(len(texts), 8)]), texts), nil
	}
	return nil, fmt.Errorf("there is no task %q", args[0])
}

// timeScoring returns the texts a second in each round.
func timeScoring(e *transformer.Encoder, texts []string) map[string][]float64 {
	scorer, rates := e.NewScorer().(*transformer.Scorer), map[string][]float64{}
	for range rounds {
		start := time.Now()
		for _, text := range texts {
			scorer.Logits(text)
		}
		middle := time.Now()
		scorer.Logits(texts...)
		rates["batched"] = append(rates["batched"], float64(len(texts))/time.Since(middle).Seconds())
		rates["single"] = append(rates["single"], float64(len(texts))/middle.Sub(start).Seconds())
	}
	return rates
}

// timeTraining returns the texts a second in each epoch but the first.
func timeTraining(folder string, texts []string) (map[string][]float64, error) {
	r, rates := finetune.Recipes[0], map[string][]float64{}
	job := recipe.Job{Settings: r.Defaults()}
	for i, text := range texts {
		job.Train = append(job.Train, recipe.Example{Doc: tokenize.Parse(text), Sarcastic: i%2 == 0})
	}
	for _, precision := range []string{"float32", "bfloat16"} {
		for name, value := range map[string]any{"encoder": folder, "epochs": rounds + 1, "lower-case": 0.0, "weights": "float32", "bfloat16": precision == "bfloat16"} {
			job.Settings[name] = value
		}
		var last time.Time
		job.Progress = func(stage string, done, total int, _ string) {
			if stage == "fine-tuning" && done%(total/(rounds+1)) == 0 {
				if !last.IsZero() {
					rates[precision] = append(rates[precision], float64(len(texts))/time.Since(last).Seconds())
				}
				last = time.Now()
			}
		}
		if _, err := r.Train(context.Background(), &job); err != nil {
			return nil, err
		}
	}
	return rates, nil
}
