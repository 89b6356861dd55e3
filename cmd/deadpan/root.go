package main

import (
	"errors"

	"github.com/spf13/cobra"
)

// subcommands gathers the constructors: each file adds its own in init.
var subcommands []func() *cobra.Command

// newRootCommand also returns whether the command line was accepted, which
// tells a failure from bad usage.
func newRootCommand() (root *cobra.Command, started *bool) {
	started = new(bool)
	root = &cobra.Command{
		Use:           "deadpan",
		Short:         "Find sarcasm in tweets, on Kafka topics and in archives",
		Example:       "  deadpan demo\n  deadpan classify \"Wonderful, only 6 hours on hold\"",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			if err := applySettings(command); err != nil {
				return err
			}
			err := errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups())
			*started = err == nil
			return err
		},
	}
	root.PersistentFlags().String("config", "", "YAML, TOML or JSON `file` whose keys are flag names")
	addLogFlags(root)
	for _, newCommand := range subcommands {
		root.AddCommand(newCommand())
	}
	return root, started
}
