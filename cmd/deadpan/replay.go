package main

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/stream/broker"
	"github.com/deadpan/deadpan/stream/files"
)

type replayFlags struct {
	pipeline   *pipelineFlags
	connection *brokerFlags
	input      files.Options
	topic      broker.SinkOptions
	paths      []string

	out, format, rejects, deletesOut, checkpoint string
	rate                                         float64
}

func newReplayCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "replay FILE... [--out FILE]",
		Short: "Label the posts in files, folders and archives",
		Long: `Replay labels the posts of any export, in order: JSON from Twitter, Bluesky or
Mastodon, account archives, CSV, TSV, Parquet and plain text; gzip, bzip2, zstd,
tar and zip; folders, and - for standard input. It reports what it cannot read,
goes on, and then exits with status 3.`,
		Example: `  deadpan replay tweets.jsonl.gz --out labelled.csv
  deadpan replay archive/ --out labelled.jsonl.zst --rejects rejects.jsonl --checkpoint replay.json
  deadpan replay twitter-archive.zip --raw --rate 500 --brokers localhost:9092 --out-topic tweets`,
	}
	r, flags := &replayFlags{pipeline: addFilePipelineFlags(command), connection: addBrokerFlags(command)}, command.Flags()
	addFileFlags(command, &r.input)
	addJSONFlag(command)
	flags.StringVar(&r.out, "out", "", "`file` for the results: .jsonl, .csv or .tsv, perhaps with .gz, .zst or .bz2 (default: standard output)")
	flags.StringVar(&r.format, "format", "", "`jsonl|csv|tsv` (default: as the name of --out says)")
	flags.StringVar(&r.rejects, "rejects", "", "`file` that keeps what could not be read, with its place and the cause")
	flags.StringVar(&r.checkpoint, "checkpoint", "", "`file` from which the same command resumes after a kill")
	flags.StringVar(&r.topic.Topic, "out-topic", "", "Kafka `topic` for the results")
	flags.BoolVar(&r.pipeline.options.Raw, "raw", false, "send the posts on unlabelled, as for the input topic of 'deadpan run'")
	flags.Float64Var(&r.rate, "rate", 0, "at most so many `posts` a second (default: no limit)")
	flags.StringVar(&r.deletesOut, "deletes-out", "", "`file` for the ids of deleted posts; with --out-topic, a name unlike ./ids or ids.txt is a topic for tombstones")
	addSwitchFlag(command, &r.topic.SkipDeletes, "deletes", "tombstone", "skip", "what a deletion becomes on --out-topic")
	flags.BoolVar(&r.topic.CreateTopics, "create-topics", false, "create missing topics, with the cluster's defaults")
	flags.StringVar((*string)(&r.topic.Compression), "compression", "snappy", "`codec` on --out-topic: none, gzip, snappy, lz4 or zstd")
	command.RunE = func(command *cobra.Command, paths []string) error {
		r.paths, r.input.Stdin, r.input.Payload = paths, command.InOrStdin(), r.pipeline.options.Payload
		if err := r.check(command); err != nil {
			return err
		}
		return runReplay(command, r)
	}
	return command
}

func (r *replayFlags) check(command *cobra.Command) error {
	if len(r.paths) == 0 {
		if isTerminal(r.input.Stdin) {
			return usageErrorf("name the files or folders to read, or - for standard input")
		}
		r.paths = []string{"-"}
	}
	if r.out == "-" {
		r.out = ""
	}
	ending, toTopic, options := files.Ending(r.out), r.topic.Topic != "", &r.pipeline.options
	if r.format == "" && (ending == ".csv" || ending == ".tsv") {
		r.format = ending[1:]
	}
	switch {
	case r.format == "" && slices.Contains([]string{".parquet", ".xlsx", ".zip", ".tar", ".xz"}, ending):
		return usageErrorf("--out cannot write %s; name a .jsonl, .csv or .tsv file, perhaps with .gz, .zst or .bz2", ending)
	case toTopic && len(r.connection.Brokers) == 0:
		return usageErrorf("--out-topic needs --brokers")
	case options.Raw && options.Payload.NoText:
		return usageErrorf("--raw passes the posts' text on, which --no-text forbids")
	case options.Raw && cmp.Or(r.format, "jsonl") != "jsonl":
		return usageErrorf("--raw writes JSON Lines, not %s", r.format)
	case !(r.rate >= 0) || r.input.MaxExpansion < 1:
		return usageErrorf("--rate and --max-expansion must be positive")
	case r.checkpoint != "" && r.out == "" && !toTopic:
		return usageErrorf("--checkpoint needs --out or --out-topic")
	}
	if r.rate > 0 {
		r.input.BatchSize = int(max(1, min(r.rate/50, 1000)))
	}
	if toTopic && r.deletesOut != "" && !namesFile(r.deletesOut) {
		r.topic.DeletesTopic, r.deletesOut = r.deletesOut, ""
	}
	r.topic.SkipDeletes = r.topic.SkipDeletes || r.deletesOut != ""
	options.RawDeletions = !r.topic.SkipDeletes && r.topic.DeletesTopic == ""
	if err := checkChoice("format", cmp.Or(r.format, "jsonl"), "jsonl", "csv", "tsv"); err != nil {
		return err
	}
	return r.checkFiles(command)
}

// namesFile tells a file's name from a topic's, which may hold dots too.
func namesFile(name string) bool {
	return strings.ContainsAny(name, `/\`) || slices.Contains([]string{".txt", ".ids", ".csv", ".tsv", ".jsonl", ".json", ".log"}, files.Ending(name))
}

// checkFiles keeps each output off the inputs and the other outputs.
func (r *replayFlags) checkFiles(command *cobra.Command) error {
	inputs := slices.Concat(r.paths, r.pipeline.model.files())
	var written []string
	for _, path := range []string{r.out, r.rejects, r.deletesOut, r.checkpoint} {
		info, err := os.Stat(path)
		if path == "" || err == nil && !info.Mode().IsRegular() && !info.IsDir() {
			continue
		}
		if slices.Contains(written, files.Resolve(path)) {
			return usageErrorf("%s is named for two outputs", path)
		}
		if written = append(written, files.Resolve(path)); err == nil && slices.Contains(r.paths, "-") && isFile(r.input.Stdin, info) {
			return usageErrorf("%s is an input, and would be overwritten", path)
		}
		if err := checkOutput(path, inputs...); err != nil {
			return err
		}
	}
	for _, path := range r.paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && isFile(command.OutOrStdout(), info) {
			return usageErrorf("%s is both an input and standard output", path)
		}
		if r.checkpoint != "" && strings.HasPrefix(files.Resolve(r.checkpoint), files.Resolve(path)+string(filepath.Separator)) {
			return usageErrorf("the checkpoint must lie outside the input folder %s", path)
		}
	}
	return nil
}

func isFile(stream any, info fs.FileInfo) bool {
	file, ok := stream.(*os.File)
	if !ok {
		return false
	}
	opened, err := file.Stat()
	return err == nil && os.SameFile(opened, info)
}
