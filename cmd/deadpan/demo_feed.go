package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/stream/broker"
	"github.com/deadpan/deadpan/stream/demo"
)

func newFeedCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "feed",
		Short:   "Send the demo's sample tweets to a topic of your own, until stopped",
		Example: "  deadpan demo feed --brokers localhost:9092 --topic tweets",
		Args:    cobra.NoArgs,
	}
	connection, rate := addBrokerFlags(command), addRateFlag(command)
	topic := command.Flags().String("topic", "", "`topic` to write")
	_ = command.MarkFlagRequired("topic") // fails only for an unknown name
	command.RunE = func(command *cobra.Command, _ []string) error {
		client, err := connection.client(command)
		if err != nil {
			return err
		}
		defer client.Close()
		return withRemedy(unlessInterrupted(command.Context(), sendSamples(command.Context(), client, *topic, float64(*rate))))
	}
	return command
}

func addRateFlag(command *cobra.Command) *uint {
	return command.Flags().Uint("rate", 3, "sample `tweets` a second; 0 sends none")
}

func sendSamples(ctx context.Context, client *broker.Client, topic string, rate float64) error {
	if rate == 0 {
		return nil
	}
	sink, err := client.NewSink(ctx, broker.SinkOptions{Topic: topic})
	if err != nil {
		return err
	}
	const mostHistory = 20_000 // posts; a fast feed goes back less far
	history := min(demo.History, time.Duration(mostHistory/rate*float64(time.Second)))
	return demo.NewFeed(time.Now().Add(-history)).Run(ctx, rate, func(posts []demo.Post) error {
		records := make([]broker.Record, len(posts))
		for i, post := range posts {
			records[i] = broker.Record{Key: post.Key, Value: post.Value}
		}
		return sink.Produce(ctx, records)
	})
}
