package eval

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"
)

// WriteText writes tables in aligned columns. A table may lack a header.
func WriteText(w io.Writer, tables ...Table) error {
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for i, table := range tables {
		if i > 0 {
			fmt.Fprintln(columns)
		}
		fmt.Fprintln(columns, Printable(table.Title))
		for _, row := range append([][]string{table.Header}, table.Rows...) {
			line := ""
			for _, cell := range row {
				line += "\t" + Printable(cell)
			}
			if len(row) > 0 {
				fmt.Fprintln(columns, line)
			}
		}
	}
	return columns.Flush()
}

// WriteMarkdown writes tables whose cells hold no markup.
func WriteMarkdown(w io.Writer, tables ...Table) error {
	var text strings.Builder
	line := func(cells []string) { text.WriteString("| " + strings.Join(cells, " | ") + " |\n") }
	for _, table := range tables {
		text.WriteString(table.Title + ".\n\n")
		line(table.Header)
		text.WriteString(strings.Repeat("|---", len(table.Header)) + "|\n")
		for _, row := range table.Rows {
			line(row)
		}
		text.WriteString("\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// Printable keeps text from the input from steering the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
