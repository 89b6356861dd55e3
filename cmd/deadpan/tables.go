package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/deadpan/deadpan/internal/labeltag"
	"github.com/deadpan/deadpan/training/eval"
	"github.com/deadpan/deadpan/training/papers"
	"github.com/deadpan/deadpan/training/recipe"
)

type tablesFlags struct {
	data         *dataFlags
	study        papers.Study
	folder, lang string
	markdown     bool
}

var codeMixedFolders = map[string]string{"ta": "tamil", "ml": "malayalam"}

func newTablesCommand() *cobra.Command {
	t := new(tablesFlags)
	command := &cobra.Command{
		Use:   "tables numerical|code-mixed --data FOLDER",
		Short: "Regenerate a paper's tables, beside the figures that it reports",
		Long: "Train and test every system of a paper. Each result is kept in --work, so the same command\n" +
			"resumes an interrupted run. FOLDER holds these files, in any format that replay reads:\n\n" +
			"  numerical   en/train.*  en/unlabelled.*  en/test-general.*  en/test-numeric.*\n" +
			"  code-mixed  tamil/train.*  tamil/dev.*, or the same under malayalam/ with --lang ml",
		Example: "  deadpan tables numerical --data corpora\n  deadpan tables code-mixed --data corpora --rows 6000 --set epochs=3 --markdown",
		Args:    cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs), ValidArgs: []string{"numerical", "code-mixed"},
		RunE: t.run,
	}
	t.data = &dataFlags{inputFlags: addInputFlags(command)}
	addJSONFlag(command)
	flags := command.Flags()
	flags.StringVar(&t.folder, "data", "", "`folder` of the data sets")
	flags.StringVar(&t.lang, "lang", "ta", "`language` of the code-mixed tables: ta or ml")
	flags.StringVar(&t.study.Work, "work", "", "`folder` for results, word vectors and checkpoints (default: deadpan/tables in the user's cache folder)")
	flags.IntVar(&t.study.Rows, "rows", 0, "train each system on at most this many posts")
	flags.IntVar(&t.study.VectorPosts, "vector-posts", 0, "train word vectors on at most this many posts")
	flags.StringArrayVar(&t.study.Settings, "set", nil, "change a setting in every recipe that has it, as `name=value`")
	flags.StringSliceVar(&t.study.Only, "only", nil, "run only these `recipes`")
	flags.Uint64Var(&t.study.Seed, "seed", 1, "seed of the samples and of every recipe")
	flags.BoolVar(&t.markdown, "markdown", false, "write Markdown")
	_ = command.MarkFlagRequired("data")
	return command
}

func (t *tablesFlags) prepare() error {
	if err := errors.Join(checkChoice("lang", t.lang, "ta", "ml"), t.study.Check()); err != nil {
		return usageErrorf("%w", err)
	}
	if t.study.Rows < 0 || t.study.VectorPosts < 0 {
		return usageErrorf("--rows and --vector-posts cannot be negative")
	}
	if t.study.Work == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return fmt.Errorf("%w: name a folder with --work", err)
		}
		t.study.Work = filepath.Join(cache, "deadpan", "tables")
	}
	t.study.Read, t.study.Version = t.read, version()
	return os.MkdirAll(t.study.Work, 0o777)
}

func (t *tablesFlags) run(command *cobra.Command, args []string) error {
	err := t.prepare()
	if err != nil {
		return err
	}
	progress := newTrainingProgress(command)
	progress.log.Info("keeping results", zap.String("folder", t.study.Work))
	t.study.Progress = progress.report
	var tables []eval.Table
	if args[0] == "numerical" {
		tables, err = t.study.Numerical(command.Context())
	} else {
		tables, err = t.study.CodeMixed(command.Context(), codeMixedFolders[t.lang])
	}
	progress.clear()
	switch {
	case err != nil:
	case t.markdown:
		err = eval.WriteMarkdown(command.OutOrStdout(), tables...)
	default:
		err = printResults(command, tables, tables...)
	}
	if err != nil {
		return err
	}
	return t.data.leftOutError()
}

// read finds a data set by its name without the ending.
func (t *tablesFlags) read(name string, labelled bool) ([]recipe.Example, error) {
	folder, stem := filepath.Split(filepath.Join(t.folder, name))
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var found []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), stem+".") {
			found = append(found, filepath.Join(folder, entry.Name()))
		}
	}
	switch {
	case len(found) != 1:
		return nil, fmt.Errorf("%s must hold one file named %s.*, and holds %d", folder, stem, len(found))
	case labelled:
		return t.data.labelledExamples(labeltag.Default, found...)
	}
	return t.data.plainExamples(labeltag.Default, found...)
}
