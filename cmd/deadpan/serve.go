package main

import (
	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/stream/web"
	"github.com/deadpan/deadpan/stream/web/api"
	"github.com/deadpan/deadpan/stream/web/monitor"
)

func newServeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "serve",
		Short: "Classify posts over HTTP, without Kafka",
		Long: `Answer POST /v1/classify with the records that the worker writes. The body is one post
or an array of them, in any shape that the worker reads. /openapi.json describes the call.`,
		Example: `  deadpan serve
  curl localhost:8081/v1/classify -d '{"text": "Wonderful, only 6 hours on hold"}'
  deadpan serve --http 0.0.0.0:8081 --token-file token.txt`,
		Args: cobra.NoArgs,
	}
	pipeline, service := addPipelineFlags(command), addServiceFlags(command, apiService)
	var limits api.Options
	command.Flags().Int64Var(&limits.MaxBody, "max-body", api.DefaultMaxBody, "most `bytes` in a request's body")
	command.Flags().IntVar(&limits.MaxPosts, "max-posts", api.DefaultMaxPosts, "most `posts` in a batch")
	command.Flags().DurationVar(&limits.Timeout, "timeout", web.DefaultTimeout, "how long a request may take to arrive and be classified")

	command.RunE = func(command *cobra.Command, _ []string) error {
		if limits.MaxBody <= 0 || limits.MaxPosts <= 0 || limits.Timeout <= 0 {
			return usageErrorf("--max-body, --max-posts and --timeout must be above 0")
		}
		service.http.Timeout = limits.Timeout
		s, err := service.start(command, pipeline, newLogger(command))
		if err != nil {
			return err
		}
		defer s.close()
		limits.Observe = s.observe
		api.Mount(s.server.Mux, s.pipeline, limits)
		s.monitor.Watch(monitor.Worker{})
		s.server.Start()
		<-command.Context().Done()
		return nil
	}
	return command
}
