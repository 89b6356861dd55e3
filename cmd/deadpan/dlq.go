package main

import (
	"cmp"
	"fmt"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/stream/broker"
	"github.com/deadpan/deadpan/training/eval"
)

func newDLQCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "dlq",
		Short:   "Show dead letters, or send them back",
		Example: "  deadpan dlq list --brokers localhost:9092 --out labelled\n  deadpan dlq redrive --brokers localhost:9092 --out labelled",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(newDLQListCommand(), newDLQRedriveCommand())
	return command
}

// dlqAction is what a subcommand does with the dead letters of topic.
type dlqAction func(command *cobra.Command, client *broker.Client, topic string, since broker.Position) error

// withDLQFlags names the topic as run does, so that one config file serves both.
func withDLQFlags(command *cobra.Command, action dlqAction) *cobra.Command {
	connection, flags := addBrokerFlags(command).beBrief(command), command.Flags()
	topic := flags.String("dlq", "", "dead-letter `topic` (default: --out plus .dlq)")
	out := flags.String("out", "", "the worker's output `topic`")
	var since broker.Position
	flags.Func("since", "leave out letters from before this `time`, or an age such as 36h", func(text string) (err error) {
		since, err = broker.ParsePosition(text)
		return err
	})
	addJSONFlag(command)
	command.MarkFlagsOneRequired("dlq", "out")
	command.Args = cobra.NoArgs
	command.RunE = func(command *cobra.Command, _ []string) error {
		client, err := connection.client(command)
		if err != nil {
			return err
		}
		defer client.Close()
		return withRemedy(action(command, client, cmp.Or(*topic, broker.DeadLetterTopic(*out)), since))
	}
	return command
}

func newDLQListCommand() *cobra.Command {
	return withDLQFlags(&cobra.Command{
		Use:     "list",
		Short:   "Show dead letters with their source and reason",
		Example: "  deadpan dlq list --brokers localhost:9092 --dlq labelled.dlq --since 24h",
	}, listDeadLetters)
}

// listedLetter has the value as text, or in base64 where it is not UTF-8.
type listedLetter struct {
	At          string    `json:"at"`
	Time        time.Time `json:"time"`
	Source      string    `json:"source"`
	Reason      string    `json:"reason"`
	Key         string    `json:"key"`
	Value       *string   `json:"value"`
	ValueBase64 []byte    `json:"value_base64"`
	Size        int       `json:"size"`
	Partial     bool      `json:"partial"`
}

func listDeadLetters(command *cobra.Command, client *broker.Client, topic string, since broker.Position) error {
	table, asJSON := eval.Table{Header: []string{"time", "source", "reason", "value"}}, wantsJSON(command)
	err := client.ReadTopic(command.Context(), broker.ReadOptions{Topic: topic, Start: since, Until: &broker.End}, func(records []broker.Record) error {
		var listed []listedLetter
		for i, record := range records {
			letter := broker.ParseDeadLetter(&records[i])
			if !asJSON {
				table.Rows = append(table.Rows, []string{letter.Time.Format(time.DateTime), letter.Source, letter.Reason, fmt.Sprintf("%.60s", letter.Value)})
				continue
			}
			entry := listedLetter{
				At: fmt.Sprintf("%s/%d", record.Partition, record.Offset), Time: letter.Time.UTC(), Source: letter.Source, Reason: letter.Reason,
				Key: string(letter.Key), ValueBase64: letter.Value, Size: letter.Size, Partial: letter.Partial,
			}
			if utf8.Valid(letter.Value) {
				entry.Value, entry.ValueBase64 = new(string(letter.Value)), nil
			}
			listed = append(listed, entry)
		}
		return printJSONLines(command.OutOrStdout(), listed...)
	})
	if err != nil || asJSON {
		return err
	}
	table.Title = fmt.Sprintf("Dead letters in %s: %d", topic, len(table.Rows))
	return eval.WriteText(command.OutOrStdout(), table)
}

func newDLQRedriveCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "redrive",
		Short: "Send dead letters back to the topics that they came from",
		Long: `Redrive sends each dead letter back with its original key, value and headers, once
the cause is mended. It remembers how far it got, so a second run sends only new ones.`,
		Example: "  deadpan dlq redrive --brokers localhost:9092 --out labelled",
	}
	var options broker.RedriveOptions
	command.Flags().StringVar(&options.To, "to", "", "send them all to this `topic`")
	command.Flags().StringVar(&options.Group, "redrive-group", "", "`group` that remembers the progress (default: the dead-letter topic plus .redrive)")
	command.Flags().BoolVar(&options.Again, "again", false, "also send those that were sent before")
	return withDLQFlags(command, func(command *cobra.Command, client *broker.Client, topic string, since broker.Position) error {
		options.Topic, options.Since, options.Group = topic, since, cmp.Or(options.Group, topic+".redrive")
		if options.To == topic {
			return usageErrorf("--to names the dead-letter topic itself")
		}
		counts, err := client.Redrive(command.Context(), options)
		if err == nil {
			err = printResult(command, counts, eval.Table{Header: []string{"sent", "left"}, Rows: [][]string{{strconv.Itoa(counts.Sent), strconv.Itoa(counts.Left)}}})
		}
		if err == nil && counts.Left > 0 {
			err = partialErrorf("%d could not be sent", counts.Left)
		}
		return err
	})
}
