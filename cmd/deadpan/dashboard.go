package main

import (
	"fmt"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/stream/broker"
	"github.com/deadpan/deadpan/stream/web/monitor"
)

func newDashboardCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "dashboard",
		Short: "Watch a worker's output topic on a live page",
		Long: `Read a worker's output topic and serve a page of charts, rankings and posts. It joins no
consumer group and stores nothing: a restart rebuilds the page from the topic.

Give it the worker's model flags, if any, so that it can highlight the evidence.`,
		Example: `  deadpan dashboard --brokers localhost:9092 --topic labelled
  deadpan dashboard --brokers kafka:9092 --topic labelled --since 168h --http 0.0.0.0:8080 --token-file token.txt`,
		Args: cobra.NoArgs,
	}
	brokers, model := addBrokerFlags(command), addModelFlags(command)
	listener := addHTTPFlags(command, defaultPageAddress, "the page, health probes and metrics", false)
	page, flags := pageSettings{}, command.Flags()
	flags.StringVar(&page.topic, "topic", "", "the worker's output `topic`")
	since := flags.String("since", "24h", "start with the results written since this `time`: an age such as 36h, a date, earliest or latest")
	flags.IntVar(&page.memory, "memory", defaultPageMemory, "`MiB` for posts; past it, older posts are sampled and their counts estimated")
	flags.Float64Var(&page.usualRate, "usual-rate", 0, "`share` of posts that is usually flagged, such as 0.05 (default: the model's own)")
	_ = command.MarkFlagRequired("brokers")
	_ = command.MarkFlagRequired("topic")
	flags.Lookup("connect-timeout").DefValue = "0s"
	_ = flags.MarkHidden("explain") // the page always does

	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		if page.start, page.keep, err = parseSince(*since); err != nil {
			return err
		}
		if page.memory < 1 || page.memory > maxPageMemory {
			return usageErrorf("--memory takes MiB from 1 to %d", maxPageMemory)
		}
		if !(page.usualRate >= 0 && page.usualRate < 1) {
			return usageErrorf("--usual-rate takes a share between 0 and 1, such as 0.05")
		}
		if !flags.Changed("connect-timeout") {
			brokers.ConnectTimeout = 0 // the page and /readyz say what is wrong
		}
		return runDashboard(command, brokers, model, listener, page)
	}
	return command
}

// parseSince also says how long posts are kept: an age slides with the clock,
// and any other start stays where it is.
func parseSince(text string) (start broker.Position, keep time.Duration, err error) {
	if start, err = broker.ParsePosition(text); err != nil {
		return start, 0, usageErrorf("--since: %w", err)
	}
	if age, err := time.ParseDuration(text); err == nil || start == broker.End {
		keep = max(age.Abs(), 24*time.Hour)
	}
	return start, keep, nil
}

func runDashboard(command *cobra.Command, brokers *brokerFlags, model *modelFlags, listener *httpFlags, settings pageSettings) error {
	// The posts are most of the heap, which Go would otherwise let double.
	defer debug.SetGCPercent(debug.SetGCPercent(40))
	log, health := newLogger(command), monitor.New(version())
	client, err := brokers.client(command)
	if err != nil {
		return err
	}
	defer client.Close()
	models := newLiveModels(command, health, log)
	defer models.close()
	page, err := newLivePage(settings, model, models, log)
	if err != nil {
		return err
	}
	server, err := listener.listen(command, log)
	if err != nil {
		return err
	}
	defer server.Close(pagePatience)
	health.Watch(monitor.Worker{Ready: page.ready})
	health.Mount(server.Mux)
	page.board.Mount(server.Mux)
	server.Start()
	fmt.Fprintln(command.OutOrStdout(), "Dashboard:", server.URL)
	return withRemedy(page.follow(command.Context(), client))
}
