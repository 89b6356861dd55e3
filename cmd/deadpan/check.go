package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/stream/broker"
	"github.com/deadpan/deadpan/training/eval"
)

func newCheckCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check",
		Short: "Test the settings for run, and say how to mend what fails",
		Long: `Check takes run's flags. It tests the model, the connection and login, the topics
and permissions, and reads the newest input records. It joins no group and writes
no record, so it is safe beside running workers.`,
		Example: "  deadpan check --brokers localhost:9092 --in tweets --out labelled --group deadpan",
		Args:    cobra.NoArgs,
	}
	connection, options, pipelineFlags := addBrokerFlags(command).beBrief(command), addWorkerFlags(command), addPipelineFlags(command)
	addJSONFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		if err := options.Validate(); err != nil {
			return statusError{err, exitUsage}
		}
		client, err := connection.client(command)
		if err != nil {
			return err
		}
		defer client.Close()

		model := checkResult{Check: "model"}
		pipeline, err := pipelineFlags.build()
		if model.OK = err == nil; model.OK {
			var names []string
			for _, info := range pipeline.Detector().Models() {
				names = append(names, info.Name)
			}
			model.Detail = strings.Join(names, ", ")
		} else {
			model.Detail, model.Remedy = err.Error(), "name a file that 'deadpan train' wrote, or leave out --model for the bundled one"
		}
		results, passed := []checkResult{model}, model.OK
		for _, finding := range client.Check(command.Context(), pipeline, *options) {
			result := checkResult{Check: finding.Subject, OK: finding.Err == nil, Detail: finding.Detail}
			if !result.OK {
				result.Detail, result.Remedy, passed = finding.Err.Error(), broker.Remedy(finding.Err), false
			}
			results = append(results, result)
		}
		if wantsJSON(command) {
			err = printJSONLines(command.OutOrStdout(), results...)
		} else {
			printChecks(command.OutOrStdout(), results)
		}
		if err == nil && !passed {
			err = errors.New("some checks failed")
		}
		return err
	}
	return command
}

type checkResult struct {
	Check  string `json:"check"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

func printChecks(w io.Writer, results []checkResult) {
	for _, result := range results {
		verdict := "ok    "
		if !result.OK {
			verdict = "FAILED"
		}
		fmt.Fprintf(w, "%s  %s: %s\n", verdict, result.Check, eval.Printable(result.Detail))
		if result.Remedy != "" {
			fmt.Fprintf(w, "        To mend it: %s\n", result.Remedy)
		}
	}
}
