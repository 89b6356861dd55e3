package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/stream/broker"
	"github.com/deadpan/deadpan/stream/demo"
	"github.com/deadpan/deadpan/training/eval"
)

// shownResult is the part of a result record that the demo's lines show.
type shownResult struct {
	CreatedAt time.Time `json:"created_at"`
	Author    string
	Text      string
	Label     detector.Label
	Score     *float64
	Route     detector.Route
}

// showResults prints what arrives on the output topic, but for the feed's history.
func showResults(ctx context.Context, command *cobra.Command, client *broker.Client, began time.Time) error {
	out, asJSON := command.OutOrStdout(), wantsJSON(command)
	colour := isTerminal(out) && os.Getenv("NO_COLOR") == ""
	return client.ReadTopic(ctx, broker.ReadOptions{Topic: demoOutput}, func(records []broker.Record) (err error) {
		for _, record := range records {
			var result shownResult
			if json.Unmarshal(record.Value, &result) != nil {
				continue // a tombstone
			}
			if age := began.Sub(result.CreatedAt); 2*time.Second < age && age < demo.History+time.Minute {
				continue
			}
			if asJSON {
				_, err = fmt.Fprintf(out, "%s\n", record.Value)
			} else {
				err = result.print(out, colour)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (r *shownResult) print(w io.Writer, colour bool) error {
	score := "   -"
	if r.Score != nil {
		score = fmt.Sprintf("%.2f", *r.Score)
	}
	line := eval.Printable(fmt.Sprintf("%-13s  %s  %-7s  %-16s  %s", r.Label, score, r.Route, r.Author, r.Text))
	if colour && r.Label == detector.Sarcastic {
		line = "\x1b[1;35m" + line + "\x1b[0m"
	}
	_, err := fmt.Fprintln(w, line)
	return err
}
