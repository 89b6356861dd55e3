// Command language trains the language gate's table:
//
//	go run ./training/language -data FOLDER
//
// The folder holds en/{train,unlabelled,dev}, tamil/train and malayalam/train,
// each as .jsonl.gz with a "text" field. docs/languages.md describes the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
)

type options struct {
	data, out string
	seed      uint64
	holdOut   bool
}

func main() {
	var o options
	flag.StringVar(&o.data, "data", "", "the `folder` with en/, tamil/ and malayalam/")
	flag.StringVar(&o.out, "out", "internal/language/gate.model", "the `file` to write")
	flag.Uint64Var(&o.seed, "seed", 1, "the same seed and data give the same table")
	flag.BoolVar(&o.holdOut, "hold-out", false, "leave a tenth of the Tamil and Malayalam comments out, and report on them")
	flag.Parse()
	if err := run(o, os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "language:", err)
		os.Exit(1)
	}
}

func run(o options, results, progress io.Writer) error {
	if o.data == "" {
		return errors.New("-data must name the data folder")
	}
	data, err := readData(o.data, o.holdOut)
	if err != nil {
		return err
	}
	table := train(data, o.seed, progress)
	if err := table.File(o.seed).Write(o.out); err != nil {
		return err
	}
	return report(results, table, data.checks)
}
