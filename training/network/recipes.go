// Package network trains the papers' networks with gorgonia.
package network

import (
	"context"
	"slices"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/model/neural"
	"github.com/deadpan/deadpan/training/recipe"
)

// System is a network of one of the papers.
type System struct {
	Name, summary string
	defaults      defaults
	settings      []recipe.Setting // of its own layers
	layers        func(recipe.Values) neural.Architecture
}

// Systems lists the networks.
var Systems = []System{{
	Name: "cnn-ff", summary: "filters of widths 3, 4 and 5, their maxima, and a dense output",
	defaults: defaults{dim: 250, maxTokens: 36, embedding: "word2vec", dropout: 0.5, optimizer: "adam", rate: 0.001},
	settings: []recipe.Setting{size("filters", 128, "filters of each width", "64", "128")},
	layers: func(v recipe.Values) neural.Architecture {
		return neural.Architecture{Widths: []int{3, 4, 5}, Filters: v.Int("filters")}
	},
}, {
	Name: "lstm-ff", summary: "an LSTM, its mean over time, and a dense output",
	defaults: defaults{dim: 25, maxTokens: 36, embedding: "word2vec", dropout: 0.25, optimizer: "adagrad", rate: 0.3},
	settings: []recipe.Setting{size("units", 40, "LSTM units", "20", "40", "128")},
	layers: func(v recipe.Values) neural.Architecture {
		return neural.Architecture{Cell: kernel.LSTM, Units: []int{v.Int("units")}, Mean: true}
	},
}, {
	Name: "cnn-lstm-ff", summary: "pooled filters of width 5, an LSTM over them, and a dense output",
	defaults: defaults{dim: 200, maxTokens: 36, embedding: "word2vec", dropout: 0.25, optimizer: "adam", rate: 0.001},
	settings: []recipe.Setting{
		size("filters", 64, "filters"),
		{Name: "width", Default: 5, Min: 1, Max: neural.MaxWidth, Help: "tokens under a filter"},
		{Name: "pool", Default: 4, Min: 1, Max: neural.MaxTokens, Help: "positions under each maximum"},
		size("units", 64, "LSTM units", "32", "64"),
	},
	layers: func(v recipe.Values) neural.Architecture {
		return neural.Architecture{
			Widths: []int{v.Int("width")}, Filters: v.Int("filters"), Pool: v.Int("pool"),
			Cell: kernel.LSTM, Units: []int{v.Int("units")},
		}
	},
}, {
	Name: "lstm-stack", summary: "two LSTM layers over a text padded at the front",
	defaults: defaults{dim: 128, maxTokens: 100, embedding: "random", dropout: 0.5, optimizer: "adam", rate: 0.001},
	settings: stackSettings(true), layers: stack(kernel.LSTM),
}, {
	Name: "gru-stack", summary: "two GRU layers, with SMOTE on the embedded texts",
	defaults: defaults{dim: 128, maxTokens: 100, embedding: "random", dropout: 0.5, optimizer: "adam", rate: 0.001, smote: true},
	settings: stackSettings(false), layers: stack(kernel.GRU),
}}

func stackSettings(prepad bool) []recipe.Setting {
	return []recipe.Setting{
		size("units", 128, "units of the first layer"),
		size("upper-units", 64, "units of the second layer"),
		{Name: "prepad", Default: prepad, Help: "pad texts at the front to max-tokens; otherwise each keeps its length"},
	}
}

func stack(cell kernel.Cell) func(recipe.Values) neural.Architecture {
	return func(v recipe.Values) neural.Architecture {
		return neural.Architecture{Cell: cell, Units: []int{v.Int("units"), v.Int("upper-units")}, KeepEnd: true, Prepad: v.Bool("prepad")}
	}
}

// Recipe is the system's row of the recipe table.
func (s System) Recipe() recipe.Recipe {
	return recipe.Recipe{
		Name: s.Name, Summary: s.summary, Settings: slices.Concat(s.settings, s.defaults.settings()),
		Train: func(ctx context.Context, job *recipe.Job) (model.Model, error) {
			problem, err := s.Prepare(ctx, job)
			if err != nil {
				return nil, err
			}
			return problem.Fit(ctx, job)
		},
	}
}

// Recipes are this package's rows of the recipe table.
var Recipes = func() (recipes []recipe.Recipe) {
	for _, system := range Systems {
		recipes = append(recipes, system.Recipe())
	}
	return recipes
}()
