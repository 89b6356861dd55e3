package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/internal/labeltag"
	"github.com/deadpan/deadpan/internal/safefile"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/eval"
	"github.com/deadpan/deadpan/training/word2vec"
)

type word2vecFlags struct {
	data    *dataFlags
	tags    func() (*labeltag.Set, error)
	options word2vec.Options
	out     string
	binary  bool
}

func newWord2vecCommand() *cobra.Command {
	w := &word2vecFlags{options: word2vec.Defaults()}
	command := &cobra.Command{
		Use:   "word2vec --data FILE... --out VECTORS",
		Short: "Train word vectors on posts, in word2vec's text or binary format",
		Long: "Train word vectors on posts by skip-gram with negative sampling.\n\n" +
			"The words are deadpan's own tokens, without label tags. A recipe starts from\n" +
			"the file with 'deadpan train --set vectors=FILE'.",
		Example: "  deadpan word2vec --data archive.jsonl.gz --dim 200 --out vectors.bin",
		RunE:    w.run,
	}
	w.data, w.tags = addDataFlags(command, "`file` of posts"), addTagFlags(command)
	addJSONFlag(command)
	flags, o := command.Flags(), &w.options
	flags.StringVar(&w.out, "out", "", "`file` of vectors to write")
	flags.BoolVar(&w.binary, "binary", false, "write the binary format (default: if --out ends in .bin)")
	flags.IntVar(&o.Dim, "dim", o.Dim, "numbers in a vector")
	flags.IntVar(&o.Window, "window", o.Window, "the farthest neighbour that counts")
	flags.IntVar(&o.Negative, "negative", o.Negative, "noise words for each true one")
	flags.IntVar(&o.Epochs, "epochs", o.Epochs, "passes over the posts")
	flags.IntVar(&o.MinCount, "min-count", o.MinCount, "rarer words get no vector")
	flags.Float64Var(&o.Sample, "sample", o.Sample, "thin out words more frequent than this `share`; 0 keeps all")
	flags.Float64Var(&o.Rate, "rate", o.Rate, "learning rate at the start")
	flags.Uint64Var(&o.Seed, "seed", o.Seed, "with --workers 1, the same seed and posts give the same vectors")
	flags.IntVar(&o.Workers, "workers", runtime.GOMAXPROCS(0), "threads that train at once")
	return command
}

func (w *word2vecFlags) run(command *cobra.Command, args []string) error {
	if w.out == "" {
		return usageErrorf("name the file of vectors to write with --out")
	}
	if err := w.options.Check(); err != nil {
		return usageErrorf("--%w", err)
	}
	if err := errors.Join(w.data.take(args), checkOutput(w.out, w.data.paths...)); err != nil {
		return err
	}
	if !command.Flags().Changed("binary") {
		w.binary = strings.EqualFold(filepath.Ext(w.out), ".bin")
	}
	corpus, posts, err := w.read()
	if err != nil {
		return err
	}
	progress := newTrainingProgress(command)
	w.options.Progress = func(done, total int) { progress.report("word vectors", done, total, "") }
	vectors, err := corpus.Train(command.Context(), w.options)
	progress.clear()
	if err != nil {
		return fmt.Errorf("%s: %w", strings.Join(w.data.paths, ", "), err)
	}
	if err := w.write(vectors); err != nil {
		return err
	}
	result := map[string]any{"file": w.out, "posts": posts, "words": len(vectors.Words), "dim": vectors.Dim}
	table := eval.Table{
		Header: []string{"File", "Posts", "Words", "Dimensions"},
		Rows:   [][]string{{w.out, fmt.Sprint(posts), fmt.Sprint(len(vectors.Words)), fmt.Sprint(vectors.Dim)}},
	}
	if err := printResult(command, result, table); err != nil {
		return err
	}
	return w.data.leftOutError()
}

func (w *word2vecFlags) read() (corpus *word2vec.Corpus, posts int, err error) {
	tags, err := w.tags()
	if err != nil {
		return nil, 0, err
	}
	corpus = new(word2vec.Corpus)
	var doc tokenize.Doc
	for post, err := range w.data.plain(w.data.paths...) {
		if err != nil {
			return nil, 0, err
		}
		post.Parse(&doc, tags)
		corpus.AddDoc(&doc)
		posts++
	}
	return corpus, posts, nil
}

func (w *word2vecFlags) write(vectors *word2vec.Vectors) error {
	file, err := safefile.Create(w.out)
	if err != nil {
		return err
	}
	defer file.Discard()
	write := vectors.WriteText
	if w.binary {
		write = vectors.WriteBinary
	}
	if err := write(file); err != nil {
		return fmt.Errorf("cannot write %s: %w", w.out, err)
	}
	return file.Commit()
}
