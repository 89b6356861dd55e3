package main

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/deadpan/deadpan/internal/labeltag"
	"github.com/deadpan/deadpan/stream/files"
	"github.com/deadpan/deadpan/training"
	"github.com/deadpan/deadpan/training/corpus"
)

type sampleFlags struct {
	data    *dataFlags
	model   *modelFlags
	exclude []string
	out     string
	options training.SampleOptions
}

func newSampleCommand() *cobra.Command {
	s := new(sampleFlags)
	command := &cobra.Command{
		Use:   "sample --data FILE... [--count N] [--out FILE.csv]",
		Short: "Pick the posts most worth labelling, as a CSV sheet",
		Long: "Pick posts from a feed and write them as a sheet with an empty label column. Fill that\n" +
			"with 1 (sarcastic) or 0, and train, eval and calibrate read the sheet as it is.\n\n" +
			"Strategies:\n" +
			"  mixed      half uncertain, a quarter flagged, a quarter random: for training\n" +
			"  uncertain  the posts nearest the threshold\n" +
			"  flagged    flagged posts, at random: to measure precision\n" +
			"  random     any posts: for a fair test set",
		Example: "  deadpan sample --data feed.jsonl --strategy random --out test.csv\n" +
			"  deadpan sample --data feed.jsonl --count 400 --exclude test.csv --out train.csv",
		RunE: s.run,
	}
	s.data, s.model = addDataFlags(command, "`file` of posts to pick from"), addModelFlags(command)
	flags := command.Flags()
	flags.IntVarP(&s.options.Count, "count", "n", 300, "how many posts to pick")
	flags.StringVar(&s.options.Strategy, "strategy", training.PickMixed, "how to pick: `mixed`, uncertain, flagged or random")
	flags.Uint64Var(&s.options.Seed, "seed", 1, "the same seed gives the same sample")
	flags.StringArrayVar(&s.exclude, "exclude", nil, "`file` of posts not to pick, such as an earlier sheet")
	flags.StringVar(&s.out, "out", "", "CSV `file` to write (default: standard output)")
	return command
}

func (s *sampleFlags) check(ctx context.Context) error {
	const maxCount = 1_000_000
	if s.options.Count < 1 || s.options.Count > maxCount {
		return usageErrorf("--count takes a number from 1 to %d", maxCount)
	}
	if err := checkChoice("strategy", s.options.Strategy, training.PickMixed, training.PickUncertain, training.PickFlagged, training.PickRandom); err != nil || s.out == "" {
		return err
	}
	if slices.Contains([]string{".json", ".jsonl", ".ndjson", ".tsv", ".xlsx", ".parquet"}, files.Ending(s.out)) {
		return usageErrorf("a sheet is written as CSV: name a .csv file, not %s", s.out)
	}
	if err := checkOutput(s.out, slices.Concat(s.data.paths, s.exclude, s.model.files())...); err != nil {
		return err
	}
	if info, err := os.Stat(s.out); err == nil && info.Mode().IsRegular() {
		for post, unreadable := range files.Posts(ctx, []string{s.out}, files.Options{}) {
			if unreadable == nil && strings.TrimSpace(post.Label) != "" {
				return fmt.Errorf("%s already holds labels, which would be lost: name another file", s.out)
			}
		}
	}
	return nil
}

func (s *sampleFlags) run(command *cobra.Command, args []string) error {
	if err := s.data.take(args); err != nil {
		return err
	}
	if err := s.check(command.Context()); err != nil {
		return err
	}
	d, err := s.model.load()
	if err != nil {
		return err
	}
	if s.options.Tags, err = labeltag.NewSet(s.model.SarcasticTags, s.model.SincereTags); err != nil {
		return err
	}
	if s.options.Exclude, err = s.data.plainExamples(s.options.Tags, s.exclude...); err != nil {
		return err
	}
	picks, err := training.Sample(command.Context(), d, s.data.plain(s.data.paths...), s.options)
	if err != nil {
		return err
	}
	if len(picks) == 0 {
		return errors.New("found no post to pick: the input is empty, or all of it is unscored, excluded or outside the strategy")
	}
	if s.out == "" {
		err = writeSheet(command.OutOrStdout(), picks)
	} else {
		err = saveSheet(s.out, picks)
	}
	if err != nil {
		return err
	}
	newLogger(command).Info("picked posts: fill the label column with 1 (sarcastic) or 0", zap.Int("picked", len(picks)), zap.Int("wanted", s.options.Count))
	return s.data.leftOutError()
}

func saveSheet(path string, picks []training.Pick) error {
	file, err := files.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	// Without the byte-order mark, Excel garbles emoji and Indic scripts.
	_, err = io.WriteString(file, "\ufeff")
	if err := errors.Join(err, writeSheet(file, picks)); err != nil {
		return err
	}
	return file.Commit()
}

func writeSheet(w io.Writer, picks []training.Pick) error {
	rows := [][]string{{"id", "label", "text", "score", "why", "place"}}
	for _, pick := range picks {
		rows = append(rows, []string{
			files.IDCell(pick.Name()), "", files.TextCell(corpus.Escape(pick.Decoded())),
			strconv.FormatFloat(pick.Score, 'f', 6, 64), pick.Why, files.TextCell(pick.Place.String()),
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
