package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/files"
)

func newClassifyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "classify [TEXT...]",
		Short: "Label texts given as arguments, or as lines of standard input",
		Long: `Classify labels each argument or, without any, each line of standard input. It
answers a line at once, so another program can keep it open on a pipe. A line is
always a text: for JSON, tables and archives use 'deadpan replay'.`,
		Example: `  deadpan classify --explain "Wonderful, only 6 hours on hold"
  deadpan classify < texts.txt | jq .label
  deadpan classify -- "-10 degrees, my favourite"`,
	}
	flags, input := addTextPipelineFlags(command), files.Options{Lines: true}
	addEncodingFlag(command, &input)
	addJSONFlag(command)
	command.RunE = func(command *cobra.Command, texts []string) error {
		pipeline, err := flags.build()
		if err != nil {
			return err
		}
		var rejected int64
		sink := stream.Sinks{standardOutputSink(command), stream.SinkFunc(func(_ context.Context, batch *stream.Batch) error {
			for message, cause := range batch.Rejects() {
				rejected++
				printReject(command.ErrOrStderr(), rejected, message.Place, cause)
			}
			return nil
		})}
		if len(texts) > 0 {
			err = classifyArguments(command.Context(), pipeline, texts, sink)
		} else {
			err = classifyLines(command, pipeline, input, sink)
		}
		if err == nil && rejected > 0 {
			return partialErrorf("could not read %d of the texts", rejected)
		}
		return err
	}
	return command
}

func classifyArguments(ctx context.Context, pipeline *stream.Pipeline, texts []string, sink stream.Sink) error {
	var batch stream.Batch
	for i, text := range texts {
		batch.Messages = append(batch.Messages, stream.Message{Place: stream.Place{Prefix: "argument:", Number: int64(i + 1)}, Value: []byte(text), Text: true})
	}
	pipeline.Process(&batch)
	return sink.Write(ctx, &batch)
}

func classifyLines(command *cobra.Command, pipeline *stream.Pipeline, input files.Options, sink stream.Sink) error {
	if input.Stdin = command.InOrStdin(); isTerminal(input.Stdin) {
		fmt.Fprintln(command.ErrOrStderr(), "Type one text on each line. Ctrl-D ends.")
	}
	source, err := files.Open([]string{"-"}, input)
	if err != nil {
		return err
	}
	defer source.Close()
	return pipeline.Run(command.Context(), source, sink)
}
