package files

import (
	"bufio"
	"context"
	"encoding/csv"
	"io"
	"slices"

	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/internal/jsonscan"
)

// CSVSink writes records as the rows of a table that is safe to open in a spreadsheet.
type CSVSink struct {
	writer  *csv.Writer
	names   []string
	paths   jsonscan.Paths
	columns []csvColumn
	found   jsonscan.Found
	row     []string
	cell    []byte
	scratch []byte
}

type csvColumn struct {
	slot  jsonscan.Slot
	guard func(string) string
	words bool // a list of strings, written with spaces between them
}

// NewCSVSink has a column for each of the records' fields.
func NewCSVSink(w io.Writer, separator rune, fields []string) *CSVSink {
	s := &CSVSink{writer: csv.NewWriter(bufio.NewWriterSize(w, readBytes)), names: fields, row: make([]string, len(fields))}
	s.writer.Comma = separator
	for _, name := range fields {
		column := csvColumn{s.paths.Add(name), TextCell, slices.Contains([]string{"hashtags", "mentions", "flags"}, name)}
		if slices.Contains([]string{"id", "author_id", "reply_to", "quote_of", "retweet_of", "edit_of"}, name) {
			column.guard = IDCell
		}
		s.columns = append(s.columns, column)
	}
	return s
}

// WriteHeader writes the columns' names.
func (s *CSVSink) WriteHeader() error { return s.writer.WriteAll([][]string{s.names}) }

// Write writes a row for each record.
func (s *CSVSink) Write(_ context.Context, batch *stream.Batch) error {
	for i := range batch.Outcomes {
		if batch.Outcomes[i].Kind != stream.Labelled {
			continue
		}
		if _, err := s.paths.Scan(batch.Record(&batch.Outcomes[i]), &s.found); err != nil {
			return err
		}
		for k := range s.columns {
			s.row[k] = s.text(&s.columns[k])
		}
		if err := s.writer.Write(s.row); err != nil {
			return err
		}
	}
	s.writer.Flush()
	return s.writer.Error()
}

func (s *CSVSink) text(column *csvColumn) string {
	value := s.found.Get(column.slot)
	switch {
	case value.IsNull():
		return ""
	case value.IsString():
		return column.guard(string(value.Text(&s.scratch)))
	case !column.words:
		return string(value)
	}
	s.cell = s.cell[:0]
	for word := range value.Elements() {
		s.cell = append(append(s.cell, word.Text(&s.scratch)...), ' ')
	}
	return column.guard(string(s.cell[:max(0, len(s.cell)-1)]))
}
