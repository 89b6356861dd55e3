package transformer

import (
	"errors"
	"fmt"
	"math"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/model/transformer/subword"
	"github.com/deadpan/deadpan/internal/modelfile"
)

// Kind names these models in their files.
const Kind = "transformer"

func init() { model.Register(Kind, load) }

// Kind is the name under which the loader is registered.
func (*Encoder) Kind() string { return Kind }

// arrays names and sizes every array of a file, for saving and loading alike.
func (e *Encoder) arrays(quantised bool, floats func(string, *[]float32, int), bytes func(string, *[]int8, int)) {
	table := func(name string, t *Table, rows, cols int) {
		bytes(name+".bytes", &t.Bytes, rows*cols)
		floats(name+".scales", &t.Scales, rows)
	}
	linear := func(name string, l *Linear, inputs, outputs int) {
		if floats(name+".bias", &l.B, outputs); quantised {
			table(name, &l.rounded, outputs, inputs)
			floats(name+".balance", &l.balance, inputs)
		} else {
			floats(name+".weights", &l.W, inputs*outputs)
		}
	}
	norm := func(name string, n *Norm) {
		floats(name+".gain", &n.Gain, e.Hidden)
		floats(name+".bias", &n.Bias, e.Hidden)
	}
	if quantised {
		table("vectors", &e.Vectors, e.Words, e.Hidden)
	} else {
		floats("vectors", &e.Vectors.Floats, e.Words*e.Hidden)
	}
	floats("places", &e.Places, e.MaxTokens*e.Hidden)
	norm("norm", &e.Norm)
	for i := range e.Blocks {
		name := fmt.Sprint("block", i)
		expanded, mixed := e.BlockWidths(i)
		linear(name+".in", &e.Blocks[i].In, e.Hidden, expanded)
		linear(name+".out", &e.Blocks[i].Out, mixed, e.Hidden)
		norm(name+".norm", &e.Blocks[i].Norm)
	}
	floats("head.pool.weights", &e.Head.Pool, e.Hidden*e.Hidden)
	floats("head.pool.bias", &e.Head.PoolBias, e.Hidden)
	floats("head.out.weights", &e.Head.Out, e.Hidden)
	floats("head.out.bias", &e.Head.OutBias, 1)
}

// Save puts the encoder, its head and its tokeniser into file.
func (e *Encoder) Save(file *modelfile.File) error {
	e.arrays(e.Vectors.Bytes != nil,
		func(name string, values *[]float32, size int) { modelfile.Put(file, name, (*values)[:size]) },
		func(name string, values *[]int8, _ int) { modelfile.Put(file, name, *values) })
	return errors.Join(modelfile.PutJSON(file, "shape", e.Shape), modelfile.PutJSON(file, "tokenizer", e.Tokenizer.Spec))
}

func load(file *modelfile.File) (model.Model, error) {
	e, reader := &Encoder{Head: new(Head)}, &modelfile.Reader{File: file}
	var spec subword.Spec
	reader.JSON("shape", &e.Shape)
	if reader.JSON("tokenizer", &spec); reader.Err != nil {
		return nil, reader.Err
	}
	if err := errors.Join(e.Check(), e.SetTokenizer(spec)); err != nil {
		return nil, err
	}
	e.Blocks = make([]Block, 2*e.Layers)
	quantised := file.Has("vectors.bytes")
	e.arrays(quantised, func(name string, values *[]float32, size int) {
		*values = modelfile.Get[float32](reader, name, size)
		if sum := float64(kernel.Sum(*values)); math.IsNaN(sum) || math.IsInf(sum, 0) {
			reader.Err = fmt.Errorf("array %q holds a number that is not finite", name)
		}
	}, func(name string, values *[]int8, size int) { *values = modelfile.Get[int8](reader, name, size) })
	if reader.Err != nil {
		return nil, reader.Err
	}
	for i := 0; quantised && i < len(e.Blocks); i++ {
		e.Blocks[i].In.pack()
		e.Blocks[i].Out.pack()
	}
	return e, nil
}

// SetTokenizer builds the tokeniser, which must not have more pieces than e has vectors.
func (e *Encoder) SetTokenizer(spec subword.Spec) (err error) {
	if len(spec.Pieces) > e.Words {
		return fmt.Errorf("its tokeniser has %d pieces, and its encoder only %d", len(spec.Pieces), e.Words)
	}
	e.Tokenizer, err = subword.New(spec)
	return err
}
