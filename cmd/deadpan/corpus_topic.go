package main

import (
	"errors"
	"iter"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/stream/broker"
	"github.com/deadpan/deadpan/stream/payload"
)

// topicFlags let corpus read a stretch of a topic, with no consumer group.
type topicFlags struct {
	broker       *brokerFlags
	registry     registryFlag
	topic        string
	since, until broker.Position
}

func addTopicFlags(command *cobra.Command) *topicFlags {
	t, flags := &topicFlags{broker: addBrokerFlags(command), until: broker.End}, command.Flags()
	into := func(position *broker.Position) func(string) error {
		return func(text string) (err error) {
			*position, err = broker.ParsePosition(text)
			return err
		}
	}
	flags.StringVar(&t.topic, "topic", "", "read this `topic`, in place of files")
	flags.Func("since", "where in the topic to start: a `time`, a date or an age such as 36h (default: its start)", into(&t.since))
	flags.Func("until", "`time` at which to stop (default: the topic's present end)", into(&t.until))
	t.registry.add(command)
	return t
}

var errEnough = errors.New("the reader of posts has stopped")

// posts is inputFlags.posts for the topic.
func (t *topicFlags) posts(input *inputFlags) iter.Seq2[inputPost, error] {
	return func(yield func(inputPost, error) bool) {
		format := input.options.Payload
		if err := t.registry.apply(&format); err != nil {
			yield(inputPost{}, err)
			return
		}
		client, err := t.broker.client(input.command)
		if err != nil {
			yield(inputPost{}, err)
			return
		}
		defer client.Close()
		decoder := payload.NewDecoder(format)
		options := broker.ReadOptions{Topic: t.topic, Start: t.since, Until: &t.until}
		err = client.ReadTopic(input.command.Context(), options, func(records []broker.Record) error {
			for _, record := range records {
				if format.Registry != nil {
					if err := format.Registry.Fetch(input.command.Context(), record.Value); err != nil {
						return err
					}
				}
				if !yieldRecord(record, decoder, input, yield) {
					return errEnough
				}
			}
			return nil
		})
		if err != nil && !errors.Is(err, errEnough) {
			yield(inputPost{}, withRemedy(err))
		}
	}
}

func yieldRecord(record broker.Record, decoder *payload.Decoder, input *inputFlags, yield func(inputPost, error) bool) bool {
	var post inputPost
	post.Place.Prefix, post.Place.Number = record.Partition.String()+"/", record.Offset
	var items []payload.Post
	err := record.Err
	if err == nil {
		items, err = decoder.Decode(nil, record.Value)
	}
	if err != nil {
		input.reject(post.Place, err)
		return true
	}
	for _, item := range items {
		if item.Kind == payload.KindRejected {
			input.reject(post.Place, item.Problem)
		}
		if post.Post.Post = item; item.Kind == payload.KindPost && !yield(post, nil) {
			return false
		}
	}
	return true
}
