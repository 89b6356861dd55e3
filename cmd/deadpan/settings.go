package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"
)

// applySettings fills the flags that were not given from their DEADPAN_*
// variables, then from the config file.
func applySettings(command *cobra.Command) error {
	flags := command.Flags()
	err := fillFlags(flags, func(name string) (string, []string) {
		variable := "DEADPAN_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		if value := os.Getenv(variable); value != "" {
			return variable, []string{value}
		}
		return variable, nil
	})
	path, _ := flags.GetString("config")
	if err != nil || path == "" {
		return err
	}

	config := viper.New()
	config.SetConfigFile(path)
	if err := config.ReadInConfig(); err != nil {
		return fmt.Errorf("config file %s: %w", path, err)
	}
	for _, key := range slices.Sorted(slices.Values(config.AllKeys())) {
		if !anyCommandHasFlag(command.Root(), key) {
			return fmt.Errorf("config file %s: unknown key %q; keys are flag names, such as session-timeout", path, key)
		}
	}
	return fillFlags(flags, func(name string) (string, []string) {
		origin := fmt.Sprintf("config file %s: key %q", path, name)
		switch config.Get(name).(type) {
		case nil:
			return origin, nil
		case []any:
			return origin, config.GetStringSlice(name)
		}
		return origin, []string{config.GetString(name)}
	})
}

func fillFlags(flags *pflag.FlagSet, lookup func(name string) (origin string, values []string)) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed || flag.Name == "help" || flag.Name == "version" {
			return
		}
		origin, values := lookup(flag.Name)
		if _, isList := flag.Value.(pflag.SliceValue); len(values) > 1 && !isList {
			err = errors.Join(err, fmt.Errorf("%s takes one value, not a list", origin))
			return
		}
		for _, value := range values {
			if setErr := flags.Set(flag.Name, value); setErr != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", origin, setErr))
			}
		}
	})
	return err
}

// One config file may serve several commands, so a key need only belong to one.
func anyCommandHasFlag(command *cobra.Command, name string) bool {
	return command.Flag(name) != nil || slices.ContainsFunc(command.Commands(), func(sub *cobra.Command) bool {
		return anyCommandHasFlag(sub, name)
	})
}
