package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"github.com/twmb/franz-go/pkg/kfake"
	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/broker"
	"github.com/deadpan/deadpan/stream/demo"
)

const demoInput, demoOutput = "tweets", "labelled"

func newDemoCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "demo",
		Short: "Watch sample tweets get labelled, with nothing else installed",
		Long: `Demo starts a Kafka broker in this process, feeds it model-written sample tweets,
runs the real worker on them, and serves the live page. It prints the broker's
address, so that any Kafka client can join in. Nothing is kept when it stops.`,
		Example: "  deadpan demo\n  deadpan demo --broker-port 9092 --rate 0",
		Args:    cobra.NoArgs,
	}
	port := command.Flags().Uint16("broker-port", 0, "loopback `port` for the broker (default: a free one)")
	rate := addRateFlag(command)
	pipeline, serviceFlags := addPipelineFlags(command), addServiceFlags(command, demoService)
	addJSONFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		log := newLogger(command)
		if !command.Flags().Changed("log-level") {
			log = log.WithOptions(zap.IncreaseLevel(zap.WarnLevel))
		}
		embedded, err := demo.StartBroker(kfake.Ports(int(*port)), kfake.AllowAutoTopicCreation(),
			kfake.SeedTopics(3, demoInput, demoOutput, broker.DeadLetterTopic(demoOutput)))
		if err != nil {
			return err
		}
		defer embedded.Close()
		client, err := broker.NewClient(broker.Config{Brokers: []string{embedded.Address()}, Log: log})
		if err != nil {
			return err
		}
		defer client.Close()
		s, err := serviceFlags.start(command, pipeline, log)
		if err != nil {
			return err
		}
		defer s.close()
		if err := s.showPage(client, demoOutput, pipeline.model); err != nil {
			return err
		}

		tasks, ctx := errgroup.WithContext(command.Context())
		began := time.Now()
		fmt.Fprintf(command.ErrOrStderr(), demoBanner, s.url, embedded.Address(), demoInput, demoOutput)
		tasks.Go(func() error { return sendSamples(ctx, client, demoInput, float64(*rate)) })
		tasks.Go(func() error { return showResults(ctx, command, client, began) })
		tasks.Go(func() error {
			return runWorker(ctx, client, s, broker.WorkerOptions{
				In: []string{demoInput}, Out: broker.SinkOptions{Topic: demoOutput}, Group: "deadpan-demo",
				OnBatch: func(*stream.Batch, time.Duration) {},
			})
		})
		return unlessInterrupted(command.Context(), tasks.Wait())
	}
	command.AddCommand(newFeedCommand())
	return command
}

const demoBanner = `Live page:    %[1]s
Kafka broker: %[2]s (topics %[3]s and %[4]s)
Send your own: echo "Lovely, 3 hours in the rain" | kcat -P -b %[2]s -t %[3]s
Stop with Ctrl-C.

`

// unlessInterrupted is for commands whose normal end is a signal.
func unlessInterrupted(ctx context.Context, err error) error {
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
