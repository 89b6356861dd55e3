// Package tiny writes small random encoders in Hugging Face's layout, so that
// tests need no download. The same arguments always give the same files.
package tiny

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nlpodyssey/safetensors"

	"github.com/deadpan/deadpan/internal/model/transformer/subword"
)

const layers, hidden, heads, inner, positions = 2, 64, 4, 128, 66

const words = "the a i it is to and my so love great just thanks oh wow hours waiting late train again day good really not ing"

type object = map[string]any

// Write fills folder with a "bert" or "roberta" sequence classifier of so many
// labels, or for none, a bare encoder.
func Write(folder, architecture string, labels int) error {
	tokenizer, size := wordPieceFile()
	class, pad := "Bert", 0
	if architecture == "roberta" {
		tokenizer, size = bytePairFile()
		class, pad = "Roberta", 1
	}
	names, task := object{}, "Model"
	for i := range labels {
		names[fmt.Sprint(i)], task = fmt.Sprint("LABEL_", i), "ForSequenceClassification"
	}
	config := object{
		"model_type": architecture, "architectures": []string{class + task}, "id2label": names, "hidden_act": "gelu",
		"num_hidden_layers": layers, "hidden_size": hidden, "num_attention_heads": heads, "intermediate_size": inner,
		"vocab_size": size, "max_position_embeddings": positions, "type_vocab_size": 2, "pad_token_id": pad, "layer_norm_eps": 1e-5,
	}
	write := func(name string) func([]byte, error) error {
		return func(data []byte, err error) error {
			return errors.Join(err, os.WriteFile(filepath.Join(folder, name), data, 0o666))
		}
	}
	return errors.Join(os.MkdirAll(folder, 0o777),
		write("config.json")(json.Marshal(config)),
		write("tokenizer.json")(json.Marshal(tokenizer)),
		write("model.safetensors")(safetensors.Serialize(weights(architecture, size, labels), nil)))
}

func weights(architecture string, words, labels int) map[string]safetensors.TensorView {
	all, random := map[string]safetensors.TensorView{}, rand.NewPCG(1, 2)
	add := func(name string, centre, bound float64, rows int, cols ...int) {
		shape, size := []uint64{uint64(rows)}, rows
		for _, n := range cols {
			shape, size = append(shape, uint64(n)), size*n
		}
		var data []byte
		for range size {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(centre+bound*float64(int16(random.Uint64()))/(1<<15))))
		}
		all[name], _ = safetensors.NewTensorView(safetensors.F32, shape, data)
	}
	linear := func(name string, inputs, outputs int) {
		add(name+".weight", 0, 1.5/math.Sqrt(float64(inputs)), outputs, inputs)
		add(name+".bias", 0, 0.1, outputs)
	}
	norm := func(owner string) {
		add(owner+".LayerNorm.weight", 1, 0.3, hidden)
		add(owner+".LayerNorm.bias", 0, 0.1, hidden)
	}
	prefix := ""
	if labels > 0 {
		prefix = architecture + "."
	}
	add(prefix+"embeddings.word_embeddings.weight", 0, 1, words, hidden)
	add(prefix+"embeddings.position_embeddings.weight", 0, 0.2, positions, hidden)
	add(prefix+"embeddings.token_type_embeddings.weight", 0, 0.1, 2, hidden)
	norm(prefix + "embeddings")
	for i := range layers {
		layer := fmt.Sprintf("%sencoder.layer.%d.", prefix, i)
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			linear(layer+"attention."+name, hidden, hidden)
		}
		linear(layer+"intermediate.dense", hidden, inner)
		linear(layer+"output.dense", inner, hidden)
		norm(layer + "attention.output")
		norm(layer + "output")
	}
	if labels > 0 && architecture == "roberta" {
		linear("classifier.dense", hidden, hidden)
		linear("classifier.out_proj", hidden, labels)
	} else if labels > 0 {
		linear(prefix+"pooler.dense", hidden, hidden)
		linear("classifier", hidden, labels)
	}
	return all
}

// vocabulary numbers the pieces, of which the first five are special.
func vocabulary(pieces []string) (ids object, added []object) {
	ids = object{}
	for _, piece := range pieces {
		if _, seen := ids[piece]; !seen {
			ids[piece] = len(ids)
		}
	}
	for id, piece := range pieces[:5] {
		added = append(added, object{
			"id": id, "content": piece, "special": true, "lstrip": piece == "<mask>", "rstrip": false, "single_word": false, "normalized": false,
		})
	}
	return ids, added
}

func wordPieceFile() (file object, size int) {
	pieces := strings.Fields("[PAD] [UNK] [CLS] [SEP] [MASK] 中 文 ß … ##ing " + words)
	for c := '!'; c <= '~'; c++ {
		pieces = append(pieces, string(c), "##"+string(c))
	}
	ids, added := vocabulary(pieces)
	return object{
		"added_tokens":   added,
		"normalizer":     object{"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": true},
		"pre_tokenizer":  object{"type": "BertPreTokenizer"},
		"post_processor": object{"type": "BertProcessing", "cls": []any{"[CLS]", 2}, "sep": []any{"[SEP]", 3}},
		"model":          object{"type": "WordPiece", "vocab": ids, "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100},
	}, len(ids)
}

func bytePairFile() (file object, size int) {
	symbols := subword.ByteSymbols()
	pieces, merges := append(strings.Fields("<s> <pad> </s> <unk> <mask>"), symbols[:]...), []string{}
	for word := range strings.FieldsSeq("'s 't !!! ĠĠ Ġ" + strings.ReplaceAll(words, " ", " Ġ") + " " + words) {
		for letters, n := []rune(word), 2; n <= len(letters); n++ {
			if piece := string(letters[:n]); !slices.Contains(pieces, piece) {
				pieces, merges = append(pieces, piece), append(merges, string(letters[:n-1])+" "+string(letters[n-1]))
			}
		}
	}
	ids, added := vocabulary(pieces)
	return object{
		"added_tokens":   added,
		"pre_tokenizer":  object{"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true},
		"post_processor": object{"type": "BertProcessing", "cls": []any{"<s>", 0}, "sep": []any{"</s>", 2}},
		"model":          object{"type": "BPE", "vocab": ids, "merges": merges},
	}, len(ids)
}
