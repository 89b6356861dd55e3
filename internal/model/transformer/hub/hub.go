// Package hub reads BERT and RoBERTa encoders in Hugging Face's layout, from a
// folder or by name.
package hub

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/deadpan/deadpan/internal/model/transformer"
)

const configFile, weightsFile = "config.json", "model.safetensors"

type config struct {
	Type          string            `json:"model_type"`
	Architectures []string          `json:"architectures"`
	Activation    string            `json:"hidden_act"`
	PositionKind  string            `json:"position_embedding_type"`
	Decoder       bool              `json:"is_decoder"`
	Layers        int               `json:"num_hidden_layers"`
	Hidden        int               `json:"hidden_size"`
	Heads         int               `json:"num_attention_heads"`
	Inner         int               `json:"intermediate_size"`
	Words         int               `json:"vocab_size"`
	Positions     int               `json:"max_position_embeddings"`
	Segments      int               `json:"type_vocab_size"`
	Pad           int               `json:"pad_token_id"`
	Epsilon       float32           `json:"layer_norm_eps"`
	Labels        map[string]string `json:"id2label"`
}

// Open reads the encoder in a folder or, failing that, downloads the one of this
// name into the user's cache. Its Head is nil unless it is a sequence
// classifier with one or two labels.
func Open(ctx context.Context, name string) (*transformer.Encoder, error) {
	e, err := open(ctx, name)
	if err != nil {
		return nil, fmt.Errorf("encoder %s: %w", name, err)
	}
	return e, nil
}

func open(ctx context.Context, name string) (*transformer.Encoder, error) {
	from, err := locate(name)
	if err != nil {
		return nil, err
	}
	c := config{Activation: "gelu", PositionKind: "absolute", Epsilon: 1e-12, Segments: 2, Pad: 1}
	if err := from.readJSON(ctx, configFile, &c); errors.Is(err, fs.ErrNotExist) && from.remote != "" {
		return nil, errors.New("there is no such folder, and the hub has no such model")
	} else if err != nil {
		return nil, err
	}
	e := new(transformer.Encoder)
	if e.Shape, err = c.shape(); err != nil {
		return nil, err
	}
	spec, err := readTokenizer(ctx, from, c.Type)
	if err != nil {
		return nil, err
	}
	if err := e.SetTokenizer(spec); err != nil {
		return nil, err
	}
	data, err := from.read(ctx, weightsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("it has no %s, the only form of weights that deadpan reads", weightsFile)
	} else if err != nil {
		return nil, err
	}
	if err := readWeights(e, &c, data); err != nil {
		return nil, fmt.Errorf("%s: %w", weightsFile, err)
	}
	return e, nil
}

func (s source) readJSON(ctx context.Context, file string, into any) error {
	data, err := s.read(ctx, file)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

// firstPosition is the row of the first token's position: RoBERTa counts on from its padding id.
func (c *config) firstPosition() int {
	if c.Type == "roberta" {
		return max(c.Pad+1, 0)
	}
	return 0
}

func (c *config) shape() (transformer.Shape, error) {
	shape := transformer.Shape{
		Layers: c.Layers, Hidden: c.Hidden, Heads: c.Heads, Inner: c.Inner, Words: c.Words,
		MaxTokens: c.Positions - c.firstPosition(), Epsilon: c.Epsilon,
	}
	switch {
	case c.Type != "bert" && c.Type != "roberta":
		return shape, fmt.Errorf("architecture %q is not supported, only bert and roberta", cmp.Or(c.Type, strings.Join(c.Architectures, ", ")))
	case c.Decoder:
		return shape, fmt.Errorf("a %s decoder is not supported", c.Type)
	case c.Activation != "gelu":
		return shape, fmt.Errorf("activation %q is not supported, only gelu", c.Activation)
	case c.PositionKind != "absolute":
		return shape, fmt.Errorf("position embedding %q is not supported, only absolute", c.PositionKind)
	case c.Segments < 1:
		return shape, errors.New("its type_vocab_size is below 1")
	}
	return shape, shape.Check()
}

// sarcasticLabel is the second of two labels, unless their names say otherwise.
func (c *config) sarcasticLabel() int {
	about, denial := regexp.MustCompile(`(?i)sarcas|iron`), regexp.MustCompile(`(?i)^(no|un)`)
	first, second := c.Labels["0"], c.Labels["1"]
	if about.MatchString(first) && !denial.MatchString(first) && (!about.MatchString(second) || denial.MatchString(second)) {
		return 0
	}
	return 1
}
