package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/broker"
	"github.com/deadpan/deadpan/stream/web/monitor"
)

const progressLogInterval = time.Minute

func newRunCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "run",
		Short: "Label the posts of Kafka topics",
		Long: `Run reads posts from Kafka as a consumer group, and writes one result for each.
It commits only what the broker has acknowledged, sends what it cannot read to
the dead-letter topic, and waits out outages. SIGTERM drains and commits.`,
		Example: `  deadpan run --brokers localhost:9092 --in tweets --out labelled --group deadpan
  deadpan run --brokers localhost:9092 --in tweets --out labelled --exactly-once --http :9090
  deadpan run --brokers localhost:9092 --in tweets --out march --group backfill --start 2026-03-01 --until 2026-04-01`,
		Args: cobra.NoArgs,
	}
	connection, options := addBrokerFlags(command), addWorkerFlags(command)
	pipeline, serviceFlags := addPipelineFlags(command), addServiceFlags(command, workerService)
	command.Flag("connect-timeout").Usage += ", as it does with --http"
	command.RunE = func(command *cobra.Command, _ []string) error {
		if err := options.Validate(); err != nil {
			return statusError{err, exitUsage}
		}
		if command.Flags().Changed("http") && !command.Flags().Changed("connect-timeout") {
			connection.ConnectTimeout = 0 // /readyz tells whoever is watching
		}
		client, err := connection.client(command)
		if err != nil {
			return err
		}
		defer client.Close()
		log := newLogger(command)
		s, err := serviceFlags.start(command, pipeline, log)
		if err != nil {
			return err
		}
		defer s.close()

		var counts stream.Counts
		logged := time.Now()
		options.OnBatch = func(batch *stream.Batch, _ time.Duration) {
			if counts.Add(batch); time.Since(logged) >= progressLogInterval {
				logged = time.Now()
				log.Info("progress", countFields(counts)...)
			}
		}
		if err := runWorker(command.Context(), client, s, *options); err != nil {
			return err
		}
		log.Info("stopped", countFields(counts)...)
		if rejected := counts[stream.Rejected]; rejected > 0 && command.Context().Err() == nil {
			return partialErrorf("finished, but rejected %d; see 'deadpan dlq list'", rejected)
		}
		return nil
	}
	return command
}

// runWorker runs a worker that the service watches.
func runWorker(ctx context.Context, client *broker.Client, s *service, options broker.WorkerOptions) error {
	onBatch := options.OnBatch
	options.OnBatch = func(batch *stream.Batch, latency time.Duration) {
		s.observe(batch, latency)
		onBatch(batch, latency)
	}
	worker, err := client.NewWorker(s.pipeline, options)
	if err != nil {
		return err
	}
	s.monitor.Watch(monitor.Worker{Ready: worker.Ready, Expired: worker.ExpiredOffsets, Lag: func() (lags []monitor.Lag) {
		for partition, lag := range worker.Lag() {
			lags = append(lags, monitor.Lag{Topic: partition.Topic, Partition: int(partition.Index), Records: lag})
		}
		return lags
	}})
	return withRemedy(worker.Run(ctx))
}

func countFields(counts stream.Counts) []zap.Field {
	return []zap.Field{
		zap.Int64("labelled", counts[stream.Labelled]), zap.Int64("deleted", counts[stream.Deleted]),
		zap.Int64("skipped", counts[stream.Skipped]), zap.Int64("rejected", counts[stream.Rejected]),
	}
}
