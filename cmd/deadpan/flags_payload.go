package main

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/payload"
	"github.com/deadpan/deadpan/training/eval"
)

// addPayloadFlags adds the flags that say where a payload keeps its post.
func addPayloadFlags(command *cobra.Command, o *payload.Options) {
	flags := command.Flags()
	flags.StringVar(&o.TextField, "text-field", "", "`field` or column with the text, such as data.body (default: by the payload's shape)")
	flags.StringVar(&o.IDField, "id-field", "", "`field` or column with the post's id")
	flags.StringVar(&o.TimeField, "time-field", "", "`field` or column with the post's date")
	flags.StringVar(&o.IDPrefix, "id-prefix", "", "`text` to put before every id, which keeps merged feeds apart")
	addParsedFlag(command, &o.TimeFormat, "time-format", payload.ParseTimeFormat, "how dates are written: day-first, month-first or a `pattern` such as '%d/%m/%Y %H:%M'")
	addParsedFlag(command, &o.Timezone, "timezone", payload.ParseTimezone, "`zone` of dates that name none or an ambiguous one, such as Asia/Kolkata or +05:30 (default UTC)")
}

// registryFlag is no parsedFlag, since a refused value is echoed and this one may hold a password.
type registryFlag struct{ url string }

func (r *registryFlag) add(command *cobra.Command) {
	command.Flags().StringVar(&r.url, "schema-registry", "", "Schema Registry's `URL`, for Avro and JSON values that it framed; set one with a password in DEADPAN_SCHEMA_REGISTRY")
}

func (r *registryFlag) apply(o *payload.Options) (err error) {
	if r.url == "" {
		return nil
	}
	if o.Registry, err = payload.NewRegistry(r.url); err != nil {
		return usageErrorf("--schema-registry: %w", err)
	}
	return nil
}

// parsedFlag is a flag whose value is checked as it is set.
type parsedFlag[T any] struct {
	target *T
	parse  func(string) (T, error)
	text   string
}

func addParsedFlag[T any](command *cobra.Command, target *T, name string, parse func(string) (T, error), usage string) {
	command.Flags().Var(&parsedFlag[T]{target: target, parse: parse}, name, usage)
}

func (f *parsedFlag[T]) Set(text string) (err error) {
	f.text = text
	*f.target, err = f.parse(text)
	return err
}

func (f *parsedFlag[T]) String() string { return f.text }

func (*parsedFlag[T]) Type() string { return "string" }

// newWarner logs the first of each kind of problem with a post's date or id.
func newWarner(command *cobra.Command) func(stream.Place, error) {
	var seen sync.Map
	return func(place stream.Place, problem error) {
		if _, again := seen.LoadOrStore(errors.Unwrap(problem), true); !again {
			newLogger(command).Warn(problem.Error(), zap.String("source", eval.Printable(place.String())))
		}
	}
}

const maxPrintedRejects = 100

// printReject reports the n-th piece of input that could not be read.
func printReject(w io.Writer, n int64, place stream.Place, cause error) {
	if n <= maxPrintedRejects {
		fmt.Fprintln(w, eval.Printable(fmt.Sprintf("deadpan: rejected %s: %v", place, cause)))
	} else if n == maxPrintedRejects+1 {
		fmt.Fprintln(w, "deadpan: further rejects are only counted; 'replay --rejects FILE' keeps them all")
	}
}
