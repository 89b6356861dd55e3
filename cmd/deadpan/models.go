package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/internal/bundled"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/training"
	"github.com/deadpan/deadpan/training/eval"
	"github.com/deadpan/deadpan/training/recipe"
)

func newModelsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "models [RECIPE | FILE | bundled]...",
		Short: "List the recipes and their settings, or describe a model",
		Long: "Without arguments, list the recipes that train takes. With a recipe's name, list its settings.\n" +
			"With a model file, \"bundled\" or a bundled language's code, check that model and describe it.",
		Example: "  deadpan models\n  deadpan models cnn-ff\n  deadpan models mine.model\n  deadpan models bundled",
		RunE:    runModels,
	}
	addJSONFlag(command)
	return command
}

func runModels(command *cobra.Command, args []string) error {
	var values []any
	var tables []eval.Table
	if len(args) == 0 {
		list := eval.Table{Title: "Recipes ('deadpan models NAME' lists the settings of one)"}
		for _, r := range training.Recipes {
			values, list.Rows = append(values, describeRecipe(r)), append(list.Rows, []string{r.Name, r.Summary})
		}
		tables = append(tables, list)
	}
	if i := slices.Index(args, "bundled"); i >= 0 {
		args = slices.Concat(args[:i], bundled.Languages[:], args[i+1:])
	}
	for _, name := range args {
		r, notRecipe := training.Find(name)
		if notRecipe == nil {
			description := describeRecipe(r)
			values, tables = append(values, description), append(tables, description.table())
			continue
		}
		file, _, err := loadModelFile(name, bundled.Languages[0])
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("there is no file %s, and %w", name, notRecipe)
		} else if err != nil {
			return err
		}
		if _, isBundled := bundledLanguage(name); isBundled {
			name = "bundled"
		}
		description := describeModel(file, name)
		values, tables = append(values, description), append(tables, description.table())
	}
	return printResults(command, values, tables...)
}

// loadModelFile is openModelFile with the weights checked and loaded.
func loadModelFile(name, lang string) (*modelfile.File, model.Model, error) {
	file, err := openModelFile(name, lang)
	if err != nil {
		return nil, nil, err
	}
	weights, err := model.Load(file)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	return file, weights, nil
}

type recipeDescription struct {
	Name     string               `json:"name"`
	Summary  string               `json:"summary"`
	Adapts   bool                 `json:"adapts"`
	Settings []settingDescription `json:"settings"`
}

type settingDescription struct {
	Name    string   `json:"name"`
	Default any      `json:"default"`
	Takes   string   `json:"takes"`
	Help    string   `json:"help"`
	Grid    []string `json:"grid,omitempty"`
}

func describeRecipe(r recipe.Recipe) recipeDescription {
	description := recipeDescription{r.Name, r.Summary, r.Adapts, []settingDescription{}}
	for _, s := range r.Settings {
		description.Settings = append(description.Settings, settingDescription{s.Name, s.Default, s.Allowed(), s.Help, s.Grid})
	}
	return description
}

func (r recipeDescription) table() eval.Table {
	table := eval.Table{Title: r.Name + ": " + r.Summary, Header: []string{"Setting", "Default", "Meaning"}}
	for _, s := range r.Settings {
		table.Rows = append(table.Rows, []string{s.Name, fmt.Sprint(s.Default), s.Help})
		takes := "takes " + s.Takes
		if len(s.Grid) > 0 {
			takes += "; a search tries " + strings.Join(s.Grid, ", ")
		}
		table.Rows = append(table.Rows, []string{"", "", "  " + takes})
	}
	return table
}

type modelDescription struct {
	Name string `json:"name"`
	File string `json:"file"`
	modelfile.Header
}

func describeModel(file *modelfile.File, path string) modelDescription {
	return modelDescription{file.Name(), path, file.Header}
}

func (m modelDescription) table() eval.Table {
	table := eval.Table{Title: m.Name, Rows: [][]string{
		{"file", m.File},
		{"language", m.Language},
		{"trained on", fmt.Sprintf("%d posts, with seed %d", m.Examples, m.Seed)},
		{"settings", formatSettings(m.Settings)},
		{"threshold", strconv.FormatFloat(m.Threshold, 'f', -1, 64)},
	}}
	if m.FlagRate > 0 {
		table.Rows = append(table.Rows, []string{"flags", eval.Percent(m.FlagRate) + " of ordinary posts"})
	}
	if m.BaseRate > 0 {
		table.Rows = append(table.Rows, []string{"scores assume", eval.Percent(m.BaseRate) + " sarcasm"})
	}
	return table
}

func formatSettings(settings map[string]string) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		pairs = append(pairs, name+"="+settings[name])
	}
	return strings.Join(pairs, " ")
}
