//go:build linux

package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"io"
	"os"

	"github.com/parquet-go/parquet-go"

	"github.com/deadpan/deadpan/stream/files"
)

type tweet struct {
	ID     string `json:"id" parquet:"id"`
	Text   string `json:"text" parquet:"text"`
	Source string `json:"source" parquet:"source"`
}

func readTweets(path string) (tweets []tweet, err error) {
	for post, err := range files.Posts(context.Background(), []string{path}, files.Options{}) {
		if err != nil {
			return nil, err
		}
		tweets = append(tweets, tweet{post.ID, post.Text, post.Origin})
	}
	return tweets, nil
}

func jsonLines(tweets []tweet) (lines [][]byte) {
	for _, t := range tweets {
		var line bytes.Buffer
		encoder := json.NewEncoder(&line)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(t) // strings always encode
		lines = append(lines, bytes.TrimSpace(line.Bytes()))
	}
	return lines
}

// writeJSON writes count records, going round lines as often as it takes.
func writeJSON(w io.Writer, lines [][]byte, count int, asArray bool) error {
	out := bufio.NewWriterSize(w, 1<<20)
	before, between, after := "", "\n", "\n"
	if asArray {
		before, between, after = "[", ",", "]"
	}
	for i := range count {
		_, _ = out.WriteString(before) // Flush reports errors
		_, _ = out.Write(lines[i%len(lines)])
		before = between
	}
	_, _ = out.WriteString(after)
	return out.Flush()
}

type input struct {
	name  string
	write func(io.Writer) error
}

// create returns the input's size before compression.
func (in input) create(path string) (int, error) {
	var content bytes.Buffer
	if err := in.write(&content); err != nil {
		return 0, err
	}
	output, err := files.Create(path)
	if err != nil {
		return 0, err
	}
	defer output.Discard()
	if _, err := output.Write(content.Bytes()); err != nil {
		return 0, err
	}
	return content.Len(), output.Commit()
}

func speedInputs(tweets []tweet, payloads string) []input {
	const payloadCount = 80_000
	lines := jsonLines(tweets)
	short := func(asArray bool) func(io.Writer) error {
		return func(w io.Writer) error { return writeJSON(w, lines, len(lines), asArray) }
	}
	full := func(asArray bool) func(io.Writer) error {
		return func(w io.Writer) error {
			content, err := os.ReadFile(payloads)
			if err != nil {
				return err
			}
			return writeJSON(w, bytes.Split(bytes.TrimSpace(content), []byte("\n")), payloadCount, asArray)
		}
	}
	return []input{
		{"v1.1.jsonl", full(false)},
		{"v1.1-array.json", full(true)},
		{"short.jsonl", short(false)},
		{"short-array.json", short(true)},
		{"short.jsonl.gz", short(false)},
		{"short.jsonl.zst", short(false)},
		{"short.csv", func(w io.Writer) error {
			rows := [][]string{{"id", "text", "source"}}
			for _, t := range tweets {
				rows = append(rows, []string{t.ID, t.Text, t.Source})
			}
			return csv.NewWriter(w).WriteAll(rows)
		}},
		{"short.parquet", func(w io.Writer) error { return parquet.Write(w, tweets) }},
	}
}
