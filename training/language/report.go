package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/deadpan/deadpan/internal/language"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// report prints where the table sends each check's texts, with no hint.
func report(out io.Writer, table *language.Table, checks []check) error {
	columns := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, "Texts\tRows\tEnglish\tTamil\tMalayalam\tOther")
	var doc tokenize.Doc
	for _, c := range checks {
		var counts [language.Other + 1]int
		for _, text := range c.texts {
			doc.Parse(text)
			counts[table.Identify(&doc, "")]++
		}
		fmt.Fprintf(columns, "%s\t%d", c.name, len(c.texts))
		for _, count := range counts {
			fmt.Fprintf(columns, "\t%.2f%%", 100*float64(count)/float64(len(c.texts)))
		}
		fmt.Fprintln(columns)
	}
	return columns.Flush()
}
