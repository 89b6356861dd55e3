package main

import (
	"errors"

	"github.com/spf13/cobra"
)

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
	addGroup(root, "Label posts:", newDemoCommand(), newRunCommand(), newReplayCommand(), newClassifyCommand(), newServeCommand())
	addGroup(root, "Watch and mend a stream:", newDashboardCommand(), newCheckCommand(), newDLQCommand())
	addGroup(root, "Make and measure models:", newCorpusCommand(), newSampleCommand(), newTrainCommand(), newCalibrateCommand(),
		newEvalCommand(), newModelsCommand(), newWord2vecCommand(), newTablesCommand())
	return root, started
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}
