package main

import (
	"encoding/json"
	"io"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/training/eval"
)

func addJSONFlag(command *cobra.Command) {
	command.Flags().Bool("json", false, "write JSON; --json=false writes tables (default: tables on a terminal, else JSON)")
}

func wantsJSON(command *cobra.Command) bool {
	if flag := command.Flag("json"); flag.Changed {
		return flag.Value.String() == "true"
	}
	return !isTerminal(command.OutOrStdout())
}

// printResult writes value as a line of JSON, or its tables for people.
func printResult(command *cobra.Command, value any, tables ...eval.Table) error {
	return printResults(command, []any{value}, tables...)
}

func printResults[T any](command *cobra.Command, values []T, tables ...eval.Table) error {
	if wantsJSON(command) {
		return printJSONLines(command.OutOrStdout(), values...)
	}
	return eval.WriteText(command.OutOrStdout(), tables...)
}

func printJSONLines[T any](w io.Writer, values ...T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		if err := encoder.Encode(value); err != nil {
			return err
		}
	}
	return nil
}
