package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/stream/broker"
)

// addWorkerFlags adds the topics and guarantees that run and check share.
func addWorkerFlags(command *cobra.Command) *broker.WorkerOptions {
	o, flags := new(broker.WorkerOptions), command.Flags()
	flags.StringSliceVar(&o.In, "in", nil, "`topics` to read")
	flags.StringVar(&o.Out.Topic, "out", "", "`topic` for the results")
	flags.StringVar(&o.Group, "group", "deadpan", "consumer `group`; its workers share the partitions")
	flags.StringVar(&o.DeadLetters, "dlq", "", "`topic` for records that cannot be read (default: --out plus .dlq, created if missing)")
	flags.BoolVar(&o.ExactlyOnce, "exactly-once", false, "write results, dead letters and offsets in one transaction")
	flags.DurationVar(&o.SessionTimeout, "session-timeout", broker.DefaultSessionTimeout, "how long a silent worker keeps its partitions")
	flags.BoolVar(&o.Out.CreateTopics, "create-topics", false, "create missing topics, with the cluster's defaults")
	flags.StringVar((*string)(&o.Out.Compression), "compression", "snappy", "`codec`: none, gzip, snappy, lz4 or zstd")
	flags.StringVar(&o.Out.DeletesTopic, "deletes-out", "", "`topic` for the tombstones of deleted posts (default: --out)")
	addSwitchFlag(command, &o.Out.SkipDeletes, "deletes", "tombstone", "skip", "what a deletion becomes")
	addSwitchFlag(command, &o.KeepKey, "key", "id", "input", "a result's Kafka key")
	addSwitchFlag(command, &o.KeepTime, "timestamp", "now", "input", "a result's Kafka timestamp")
	flags.Func("start", "`position` for a new group: earliest, latest, a time, or an age such as 36h (default earliest)", func(text string) (err error) {
		o.Start, err = broker.ParsePosition(text)
		return err
	})
	flags.Func("until", "exit at this `position`: end or a time (default: never)", func(text string) error {
		until, err := broker.ParsePosition(text)
		o.Until = &until
		return err
	})
	for _, name := range []string{"brokers", "in", "out"} {
		_ = command.MarkFlagRequired(name) // fails only for an unknown name
	}
	return o
}

// addSwitchFlag adds a flag that takes one of two words; the first is the default.
func addSwitchFlag(command *cobra.Command, target *bool, name, off, on, usage string) {
	words := []string{off, on}
	command.Flags().Func(name, fmt.Sprintf("%s: `%s` (default %s)", usage, strings.Join(words, "|"), off), func(text string) error {
		if *target = text == on; !slices.Contains(words, text) {
			return fmt.Errorf("%q is not %s or %s", text, off, on)
		}
		return nil
	})
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}
