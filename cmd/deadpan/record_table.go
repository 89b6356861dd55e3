package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/files"
	"github.com/deadpan/deadpan/training/eval"
)

// standardOutputSink writes a table for people, and JSON Lines for programs.
func standardOutputSink(command *cobra.Command) stream.Sink {
	out := command.OutOrStdout()
	if wantsJSON(command) {
		return files.RecordSink(out)
	}
	return &recordTable{out: out, colour: isTerminal(out) && os.Getenv("NO_COLOR") == ""}
}

const (
	tableRow = "%-13s  %5s  %-7s  %-7s  "

	styleSarcastic = "\x1b[1;35m"
	styleTowards   = "\x1b[1;4;35m"
	styleAgainst   = "\x1b[4;36m"
	styleFaint     = "\x1b[2m"
	styleEnd       = "\x1b[0m"
)

// recordTable has columns of fixed width, so that each row can be shown at once.
type recordTable struct {
	out     io.Writer
	colour  bool
	started bool
}

type tableRecord struct {
	ID        string
	Text      *string
	Label     detector.Label
	DecidedBy string `json:"decided_by"`
	Score     *float64
	Route     string
	Evidence  []detector.Evidence
}

func (t *recordTable) Write(_ context.Context, batch *stream.Batch) error {
	var rows strings.Builder
	for line := range bytes.Lines(batch.Records) {
		var record tableRecord
		if err := json.Unmarshal(line, &record); err != nil {
			return err
		}
		if !t.started {
			t.started = true
			fmt.Fprintln(&rows, t.styled(styleFaint, fmt.Sprintf(tableRow+"POST", "LABEL", "SCORE", "BY", "ROUTE")))
		}
		t.addRow(&rows, &record)
	}
	_, err := io.WriteString(t.out, rows.String())
	return err
}

func (t *recordTable) addRow(rows *strings.Builder, r *tableRecord) {
	score := "-"
	if r.Score != nil {
		score = fmt.Sprintf("%.3f", *r.Score)
	}
	columns := fmt.Sprintf(tableRow, r.Label, score, r.DecidedBy, r.Route)
	if r.Label == detector.Sarcastic {
		columns = t.styled(styleSarcastic, columns)
	}
	if r.Text == nil {
		fmt.Fprintln(rows, columns+"id "+inert(r.ID))
		return
	}
	fmt.Fprintln(rows, columns+t.highlighted(*r.Text, r.Evidence))
	for _, e := range r.Evidence {
		reason := fmt.Sprintf("%+.2f  %s", e.Weight, e.Text)
		if u := e.Usual; u != nil {
			reason += strings.TrimRight(fmt.Sprintf("  usual for %s: %.4g to %.4g %s", u.Topic, u.Low, u.High, u.Unit), " ")
		}
		fmt.Fprintf(rows, tableRow+"  %s\n", "", "", "", "", t.styled(styleFaint, inert(reason)))
	}
}

// highlighted marks the evidence in the text. Where pieces overlap, the stronger shows.
func (t *recordTable) highlighted(text string, evidence []detector.Evidence) string {
	characters := []rune(inert(text))
	styles := make([]string, len(characters))
	for _, e := range evidence {
		style := styleTowards
		if e.Weight < 0 {
			style = styleAgainst
		}
		for i := max(e.Start, 0); i < min(e.End, len(styles)); i++ {
			if styles[i] == "" {
				styles[i] = style
			}
		}
	}
	var shown strings.Builder
	for start, end := 0, 1; start < len(characters); end++ {
		if end == len(characters) || styles[end] != styles[start] {
			shown.WriteString(t.styled(styles[start], string(characters[start:end])))
			start = end
		}
	}
	return shown.String()
}

func (t *recordTable) styled(style, text string) string {
	if !t.colour || style == "" {
		return text
	}
	return style + text + styleEnd
}

// inert is eval.Printable that also keeps a text from reversing the direction of its line.
func inert(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, eval.Printable(text))
}

// inertLines guards a terminal that was asked for CSV or raw payloads.
type inertLines struct{ io.Writer }

func (w inertLines) Write(p []byte) (int, error) {
	lines := strings.Split(string(p), "\n")
	for i, line := range lines {
		lines[i] = inert(line)
	}
	_, err := io.WriteString(w.Writer, strings.Join(lines, "\n"))
	return len(p), err
}
