package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/internal/labeltag"
	"github.com/deadpan/deadpan/stream/files"
	"github.com/deadpan/deadpan/training/corpus"
	"github.com/deadpan/deadpan/training/eval"
)

type corpusFlags struct {
	data          *dataFlags
	topic         *topicFlags
	tags          func() (*labeltag.Set, error)
	out, cleaning string
	options       corpus.Options
}

func newCorpusCommand() *cobra.Command {
	c := new(corpusFlags)
	command := &cobra.Command{
		Use:   "corpus FILE... --out FOLDER",
		Short: "Build a training set from posts that their authors tagged",
		Long: "Label posts by their hashtags, clean them, drop retweets and duplicates, and split them into\n" +
			"train.jsonl, dev.jsonl and test.jsonl, with no text in two parts. An --out that is named\n" +
			"like a JSON Lines file gets all the posts, unsplit. Reports what each step removed.",
		Example: "  deadpan corpus archive/*.jsonl.gz --untagged negative --balance --out corpus\n" +
			"  deadpan corpus tweets.csv --numeric --clean paper --out numeric.jsonl\n" +
			"  deadpan corpus --brokers localhost:9092 --topic tweets --since 72h --untagged negative --out corpus",
		RunE: c.run,
	}
	c.data, c.tags = addDataFlags(command, "`file` of posts"), addTagFlags(command)
	c.topic = addTopicFlags(command)
	addJSONFlag(command)
	flags := command.Flags()
	flags.StringVar(&c.out, "out", "", "`folder` for the three parts, or one .jsonl file")
	flags.StringVar(&c.options.Untagged, "untagged", corpus.DropUntagged, "what to do with posts without a label tag: `drop` them, take them as negative, or keep the input's label")
	flags.StringVar(&c.cleaning, "clean", "unicode", "`unicode` keeps emoji and every script; paper keeps only ASCII")
	flags.BoolVar(&c.options.Numeric, "numeric", false, "keep only posts with a quantity")
	flags.BoolVar(&c.options.Balance, "balance", false, "cut the training part's larger class down to the smaller")
	flags.Float64Var(&c.options.Dev, "dev-share", 0.1, "`share` of the posts for dev.jsonl")
	flags.Float64Var(&c.options.Test, "test-share", 0.1, "`share` of the posts for test.jsonl")
	flags.Uint64Var(&c.options.Seed, "seed", 1, "the same seed gives the same split")
	_ = command.MarkFlagRequired("out")
	return command
}

// corpusPart is one file of a corpus.
type corpusPart struct {
	File      string `json:"file"`
	Posts     int    `json:"posts"`
	Sarcastic int    `json:"sarcastic"`
}

type corpusResult struct {
	Read  int           `json:"read"`
	Steps []corpus.Step `json:"steps"`
	Parts []corpusPart  `json:"parts"`
}

// prepare checks the flags and returns the files to write: one, or three.
func (c *corpusFlags) prepare(command *cobra.Command) (paths []string, err error) {
	err = errors.Join(
		checkChoice("untagged", c.options.Untagged, corpus.DropUntagged, corpus.UntaggedNegative, corpus.UntaggedByLabel),
		checkChoice("clean", c.cleaning, "unicode", "paper"))
	if err != nil {
		return nil, err
	}
	if dev, test := c.options.Dev, c.options.Test; !(dev >= 0 && test >= 0 && dev+test < 1) {
		return nil, usageErrorf("--dev-share and --test-share take shares that leave some posts for training")
	}
	c.options.ASCII = c.cleaning == "paper"
	if c.options.Tags, err = c.tags(); err != nil {
		return nil, err
	}
	switch files.Ending(c.out) {
	case ".csv", ".tsv", ".parquet":
		return nil, usageErrorf("a corpus is written as JSON Lines: name a folder or a .jsonl file, not %s", c.out)
	case ".jsonl", ".ndjson", ".json":
		if command.Flags().Changed("dev-share") || command.Flags().Changed("test-share") {
			return nil, usageErrorf("a split needs a folder as --out, and %s is one file", c.out)
		}
		c.options.Dev, c.options.Test, paths = 0, 0, []string{c.out}
	default:
		if err := os.MkdirAll(c.out, 0o777); err != nil {
			return nil, err
		}
		paths = []string{filepath.Join(c.out, "train.jsonl"), filepath.Join(c.out, "dev.jsonl"), filepath.Join(c.out, "test.jsonl")}
	}
	for _, path := range paths {
		if err := checkOutput(path, c.data.paths...); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

func (c *corpusFlags) input(args []string) (corpus.Posts, error) {
	byLabel := c.options.Untagged == corpus.UntaggedByLabel
	if c.topic.topic == "" {
		if err := c.data.take(args); err != nil || !byLabel {
			return c.data.plain(c.data.paths...), err
		}
		return c.data.labelled(c.data.paths...), nil
	}
	switch {
	case len(args)+len(c.data.paths) > 0:
		return nil, usageErrorf("name files or a --topic, not both")
	case byLabel:
		return nil, usageErrorf("--untagged label is for files: the labels on a topic are a model's own")
	}
	return corpusPosts(c.topic.posts(c.data.inputFlags)), nil
}

func (c *corpusFlags) run(command *cobra.Command, args []string) error {
	posts, err := c.input(args)
	if err != nil {
		return err
	}
	paths, err := c.prepare(command)
	if err != nil {
		return err
	}
	built, err := corpus.Build(posts, c.options)
	if err != nil {
		return err
	}
	result := corpusResult{Read: built.Read, Steps: built.Steps, Parts: []corpusPart{}}
	if len(built.Train) > 0 {
		if result.Parts, err = writeCorpus(paths, built.Train, built.Dev, built.Test); err != nil {
			return err
		}
	}
	if err := printResult(command, result, result.tables()...); err != nil {
		return err
	}
	switch {
	case len(built.Train) == 0:
		return fmt.Errorf("none of the %d posts is left, so nothing was written", built.Read)
	case result.Parts[0].Sarcastic == 0:
		err = partialErrorf("the corpus has only one class: no post is sarcastic")
	case result.Parts[0].Sarcastic == result.Parts[0].Posts:
		err = partialErrorf("the corpus has only one class: every post is sarcastic; --untagged negative takes untagged posts as the other")
	}
	return errors.Join(err, c.data.leftOutError())
}

// writeCorpus replaces no part until all are written, since parts of two
// different splits would share posts.
func writeCorpus(paths []string, rows ...[]corpus.Row) (parts []corpusPart, err error) {
	var commits []func() error
	for i, path := range paths {
		file, err := files.Create(path)
		if err != nil {
			return nil, err
		}
		defer file.Discard()
		buffered := bufio.NewWriter(file)
		if err := errors.Join(printJSONLines(buffered, rows[i]...), buffered.Flush()); err != nil {
			return nil, err
		}
		part := corpusPart{File: path, Posts: len(rows[i])}
		for _, row := range rows[i] {
			part.Sarcastic += row.Label
		}
		parts, commits = append(parts, part), append(commits, file.Commit)
	}
	for _, commit := range commits {
		if err := commit(); err != nil {
			return nil, err
		}
	}
	return parts, nil
}

func (r corpusResult) tables() []eval.Table {
	steps := eval.Table{Title: "Steps", Header: []string{"Step", "Removed", "Left"}, Rows: [][]string{{"read", "", strconv.Itoa(r.Read)}}}
	for _, step := range r.Steps {
		steps.Rows = append(steps.Rows, []string{step.Name, strconv.Itoa(step.Removed), strconv.Itoa(step.Left)})
	}
	parts := eval.Table{Title: "Written", Header: []string{"File", "Posts", "Sarcastic"}}
	for _, part := range r.Parts {
		parts.Rows = append(parts.Rows, []string{part.File, strconv.Itoa(part.Posts), strconv.Itoa(part.Sarcastic)})
	}
	return []eval.Table{steps, parts}
}
