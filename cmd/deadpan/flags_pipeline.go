package main

import (
	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/stream"
)

// pipelineFlags are shared by every command that turns payloads into records.
type pipelineFlags struct {
	model   *modelFlags
	options stream.Options
}

func addPipelineFlags(command *cobra.Command) *pipelineFlags {
	return &pipelineFlags{model: addModelFlags(command)}
}

func (p *pipelineFlags) build() (*stream.Pipeline, error) {
	d, err := p.model.load()
	if err != nil {
		return nil, err
	}
	return stream.NewPipeline(d, p.options), nil
}
