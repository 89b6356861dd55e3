package main

import (
	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/payload"
)

// pipelineFlags are shared by every command that turns payloads into records.
type pipelineFlags struct {
	model    *modelFlags
	options  stream.Options
	registry registryFlag
}

// addTextPipelineFlags is enough where the input is only text.
func addTextPipelineFlags(command *cobra.Command) *pipelineFlags {
	p := &pipelineFlags{model: addModelFlags(command), options: stream.Options{Warn: newWarner(command)}}
	command.Flags().BoolVar(&p.options.Payload.NoText, "no-text", false, "keep the posts' words out of everything that is written")
	return p
}

// addFilePipelineFlags leaves out what only Kafka's values need.
func addFilePipelineFlags(command *cobra.Command) *pipelineFlags {
	p := addTextPipelineFlags(command)
	addPayloadFlags(command, &p.options.Payload)
	command.Flags().StringSliceVar(&p.options.Payload.Keep, "keep", nil, "input `fields` to copy into extra, such as a,b.c; . is the whole payload")
	return p
}

func addPipelineFlags(command *cobra.Command) *pipelineFlags {
	p := addFilePipelineFlags(command)
	p.registry.add(command)
	return p
}

func (p *pipelineFlags) build() (*stream.Pipeline, error) {
	options := p.options
	if len(options.Payload.Keep) > payload.MaxKeptFields {
		return nil, usageErrorf("--keep takes at most %d fields; '--keep .' keeps all", payload.MaxKeptFields)
	}
	if err := p.registry.apply(&options.Payload); err != nil {
		return nil, err
	}
	if options.Raw {
		return stream.NewPipeline(nil, options), nil
	}
	d, err := p.model.load()
	if err != nil {
		return nil, err
	}
	return stream.NewPipeline(d, options), nil
}
