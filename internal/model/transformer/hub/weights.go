package hub

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/nlpodyssey/safetensors"
	"github.com/x448/float16"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model/transformer"
)

// tensors keeps the first error, so that a reader checks once.
type tensors struct {
	byName map[string]safetensors.TensorView
	err    error
}

func readWeights(e *transformer.Encoder, c *config, data []byte) (err error) {
	defer func() {
		if problem := recover(); problem != nil { // the library trusts some of the header
			err = fmt.Errorf("damaged: %v", problem)
		}
	}()
	file, err := safetensors.Deserialize(data)
	if err != nil {
		return err
	}
	t := &tensors{byName: map[string]safetensors.TensorView{}}
	oldNames := strings.NewReplacer(".gamma", ".weight", ".beta", ".bias")
	for _, tensor := range file.Tensors() {
		t.byName[oldNames.Replace(strings.TrimPrefix(tensor.Name, c.Type+"."))] = tensor.TensorView
	}
	h := e.Hidden
	e.Vectors.Floats, e.Norm = t.get("embeddings.word_embeddings.weight", e.Words, h), t.norm("embeddings", h)
	places, segments := t.get("embeddings.position_embeddings.weight", c.Positions, h), t.get("embeddings.token_type_embeddings.weight", c.Segments, h)
	if t.err != nil {
		return t.err
	}
	e.Places = places[c.firstPosition()*h:]
	for place := range slices.Chunk(e.Places, h) {
		kernel.Axpy(1, segments[:h], place)
	}
	for i := range e.Layers {
		layer := fmt.Sprintf("encoder.layer.%d.", i)
		self, attended := layer+"attention.self.", layer+"attention.output"
		e.Blocks = append(e.Blocks,
			transformer.Block{In: t.linear(h, h, self+"query", self+"key", self+"value"), Out: t.linear(h, h, attended+".dense"), Norm: t.norm(attended, h)},
			transformer.Block{In: t.linear(h, e.Inner, layer+"intermediate.dense"), Out: t.linear(e.Inner, h, layer+"output.dense"), Norm: t.norm(layer+"output", h)})
	}
	e.Head = t.head(c)
	return t.err
}

func (t *tensors) get(name string, shape ...int) []float32 {
	tensor, ok := t.byName[name]
	switch {
	case t.err != nil:
	case !ok:
		t.err = fmt.Errorf("tensor %s is missing", name)
	case !slices.EqualFunc(tensor.Shape(), shape, func(a uint64, b int) bool { return a == uint64(b) }):
		t.err = fmt.Errorf("tensor %s has shape %v, and %s says %v", name, tensor.Shape(), configFile, shape)
	case !slices.Contains([]safetensors.DType{safetensors.F32, safetensors.F16, safetensors.BF16}, tensor.DType()):
		t.err = fmt.Errorf("tensor %s is of type %s, which is not supported", name, tensor.DType())
	default:
		return decode(tensor.Data(), tensor.DType())
	}
	return nil
}

func decode(data []byte, kind safetensors.DType) []float32 {
	values := make([]float32, len(data)/int(kind.Size()))
	for i := range values {
		switch kind {
		case safetensors.F16:
			values[i] = float16.Frombits(binary.LittleEndian.Uint16(data[2*i:])).Float32()
		case safetensors.BF16:
			values[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[2*i:])) << 16)
		default:
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		}
	}
	return values
}

func (t *tensors) norm(owner string, size int) transformer.Norm {
	return transformer.Norm{Gain: t.get(owner+".LayerNorm.weight", size), Bias: t.get(owner+".LayerNorm.bias", size)}
}

// linear puts the outputs of the named layers side by side.
func (t *tensors) linear(inputs, outputs int, names ...string) (l transformer.Linear) {
	var byOutput []float32
	for _, name := range names {
		byOutput, l.B = append(byOutput, t.get(name+".weight", outputs, inputs)...), append(l.B, t.get(name+".bias", outputs)...)
	}
	if t.err == nil {
		l.W = make([]float32, len(byOutput))
		kernel.Copy(kernel.Dense(l.W, inputs, len(l.B)), kernel.Dense(byOutput, len(l.B), inputs).T())
	}
	return l
}

// head folds a classifier's two logits into their difference.
func (t *tensors) head(c *config) *transformer.Head {
	pool, out, h := "pooler.dense", "classifier", c.Hidden
	if c.Type == "roberta" {
		pool, out = "classifier.dense", "classifier.out_proj"
	}
	labels := t.byName[out+".bias"].Shape()
	if !slices.ContainsFunc(c.Architectures, func(a string) bool { return strings.HasSuffix(a, "ForSequenceClassification") }) ||
		len(labels) != 1 || labels[0] != 1 && labels[0] != 2 {
		return nil
	}
	n := int(labels[0])
	head := &transformer.Head{
		Pool: t.get(pool+".weight", h, h), PoolBias: t.get(pool+".bias", h),
		Out: t.get(out+".weight", n, h), OutBias: t.get(out+".bias", n),
	}
	if t.err == nil && n == 2 {
		yes := c.sarcasticLabel()
		difference := func(both []float32, size int) []float32 {
			kernel.Axpy(-1, both[(1-yes)*size:][:size], both[yes*size:][:size])
			return both[yes*size:][:size]
		}
		head.Out, head.OutBias = difference(head.Out, h), difference(head.OutBias, 1)
	}
	return head
}
