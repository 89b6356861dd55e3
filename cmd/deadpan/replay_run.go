package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/files"
)

const checkpointInterval = time.Second

// replay is one run of the command.
type replay struct {
	flags    *replayFlags
	command  *cobra.Command
	pipeline *stream.Pipeline
	progress replayProgress
	sinks    stream.Sinks
	outputs  []*files.Output

	checkpoint *files.Checkpoint // nil without the flag
	position   files.Position
	saved      time.Time
}

func runReplay(command *cobra.Command, flags *replayFlags) (err error) {
	r := &replay{flags: flags, command: command, progress: replayProgress{out: command.ErrOrStderr()}}
	if r.pipeline, err = flags.pipeline.build(); err != nil {
		return err
	}
	if finished, err := r.openCheckpoint(); err != nil {
		return err
	} else if finished {
		return r.progress.summarise(0)
	}
	flags.input.After = r.position
	source, err := files.Open(flags.paths, flags.input)
	if err != nil {
		return err
	}
	defer source.Close()

	if flags.rate > 0 {
		r.sinks = append(r.sinks, stream.Pace(flags.rate))
	}
	if flags.topic.Topic != "" { // before the others, since a topic may refuse a record
		client, err := flags.connection.client(command)
		if err != nil {
			return err
		}
		defer client.Close()
		sink, err := client.NewSink(command.Context(), flags.topic)
		if err != nil {
			return withRemedy(err)
		}
		r.sinks = append(r.sinks, sink)
	}
	defer func() {
		for _, output := range r.outputs {
			output.Discard()
		}
	}()
	if err := r.addFileSinks(); err != nil {
		return err
	}
	if isTerminal(r.progress.out) && (flags.out != "" || flags.topic.Topic != "" || !isTerminal(command.OutOrStdout())) {
		r.progress.showBar(files.Size(flags.paths), source.BytesRead)
	}
	err = r.pipeline.Run(command.Context(), source, append(r.sinks, &r.progress, stream.SinkFunc(r.advance)))
	if r.progress.clear(); err != nil {
		return withRemedy(err)
	}
	if err := r.commit(); err != nil {
		return err
	}
	return r.progress.summarise(source.PassedOver())
}

func (r *replay) openCheckpoint() (finished bool, err error) {
	if r.flags.checkpoint == "" {
		return false, nil
	}
	if r.checkpoint, err = files.OpenCheckpoint(r.flags.checkpoint, r.flags.paths, r.settings()); err != nil {
		return false, err
	}
	if r.position, r.progress.counts, finished = r.checkpoint.Progress(); finished {
		fmt.Fprintf(r.progress.out, "deadpan: this replay has finished already; delete %s to run it again\n", r.flags.checkpoint)
	}
	return finished, nil
}

// settings is all that decides what is written, besides the inputs.
func (r *replay) settings() any {
	values := map[string]string{}
	for _, name := range []string{
		"out", "format", "rejects", "deletes-out", "out-topic", "raw", "no-text", "keep", "encoding", "max-expansion",
		"text-field", "id-field", "time-field", "id-prefix", "time-format", "timezone",
	} {
		values[name] = r.command.Flag(name).Value.String()
	}
	var models []detector.ModelInfo
	if d := r.pipeline.Detector(); d != nil {
		models = d.Models()
	}
	return []any{values, r.flags.pipeline.model.Options, models, r.flags.topic.SkipDeletes}
}

func (r *replay) addFileSinks() error {
	if err := r.addResultSink(); err != nil {
		return err
	}
	for path, newSink := range map[*string]func(io.Writer) stream.Sink{
		&r.flags.deletesOut: files.DeletionSink,
		&r.flags.rejects:    func(w io.Writer) stream.Sink { return files.RejectSink(w, r.pipeline.NoText()) },
	} {
		if *path == "" {
			continue
		}
		output, err := r.create(*path)
		if err != nil {
			return err
		}
		r.sinks = append(r.sinks, newSink(output))
	}
	return nil
}

func (r *replay) addResultSink() error {
	out, empty := r.command.OutOrStdout(), true
	switch flags := r.flags; {
	case flags.out != "":
		output, err := r.create(flags.out)
		if err != nil {
			return err
		}
		out, empty = output, output.Empty()
	case flags.topic.Topic != "":
		return nil
	case flags.format == "" && !flags.pipeline.options.Raw:
		r.sinks = append(r.sinks, standardOutputSink(r.command))
		return nil
	case isTerminal(out):
		out = inertLines{out}
	}
	separator, isTable := map[string]rune{"csv": ',', "tsv": '\t'}[r.flags.format]
	if !isTable {
		r.sinks = append(r.sinks, files.RecordSink(out))
		return nil
	}
	table := files.NewCSVSink(out, separator, r.pipeline.Fields())
	if r.sinks = append(r.sinks, table); !empty {
		return nil
	}
	return table.WriteHeader()
}

func (r *replay) create(path string) (*files.Output, error) {
	create := files.Create
	if r.checkpoint != nil {
		create = r.checkpoint.Create
	}
	output, err := create(path)
	if err == nil {
		r.outputs = append(r.outputs, output)
	}
	return output, err
}

// advance is the last sink: all up to its batch has been written.
func (r *replay) advance(_ context.Context, batch *stream.Batch) error {
	if r.position = files.PositionOf(batch); r.checkpoint == nil || time.Since(r.saved) < checkpointInterval {
		return nil
	}
	defer func() { r.saved = time.Now() }()
	return r.checkpoint.Save(r.position, r.progress.counts, false)
}

func (r *replay) commit() error {
	outputs, counts := r.outputs, r.progress.counts
	if r.checkpoint != nil {
		if err := r.checkpoint.Save(r.position, counts, true); err != nil {
			return err
		}
	} else if info, err := os.Stat(r.flags.out); err == nil && info.Size() > 0 && counts[stream.Labelled] == 0 && counts[stream.Rejected] > 0 {
		outputs = outputs[1:] // a wrong flag must not cost earlier results
		fmt.Fprintf(r.progress.out, "deadpan: no post could be read, so %s is left as it was\n", r.flags.out)
	}
	for _, output := range outputs {
		if err := output.Commit(); err != nil {
			return err
		}
	}
	return nil
}
