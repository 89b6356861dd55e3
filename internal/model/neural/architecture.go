package neural

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// Architecture is the one description of a network, which training and serving
// both build from: embeddings, then a convolution, recurrent layers or both,
// then one output. It is stored in model files.
type Architecture struct {
	Dim       int  `json:"dim"`
	MaxTokens int  `json:"max_tokens"`
	KeepEnd   bool `json:"keep_end,omitempty"` // a long text loses its front
	Prepad    bool `json:"prepad,omitempty"`   // a short text is padded at the front

	// A convolution reads a text padded at the end, and has Filters of each
	// width. It takes the maximum over each Pool positions if recurrent layers
	// follow, and else over all.
	Widths  []int `json:"widths,omitempty"`
	Filters int   `json:"filters,omitempty"`
	Pool    int   `json:"pool,omitempty"`

	Cell  kernel.Cell `json:"cell,omitempty"`
	Units []int       `json:"units,omitempty"` // of each layer
	Mean  bool        `json:"mean,omitempty"`  // the output reads the mean over time, not the last step
}

// Bounds of an Architecture.
const (
	MaxSize   = 4096 // of embeddings and layers
	MaxTokens = 1000
	MaxWidth  = 16
	maxLayers = 8
)

// Check reports an architecture that cannot be built.
func (a *Architecture) Check() error {
	within := func(limit int, values ...int) bool {
		return len(values) == 0 || slices.Min(values) >= 1 && slices.Max(values) <= limit
	}
	convolves, recurs := len(a.Widths) > 0, len(a.Units) > 0
	switch {
	case !within(MaxSize, a.Dim), !within(MaxTokens, a.MaxTokens), !within(MaxSize, a.Units...),
		!within(MaxWidth, a.Widths...), len(a.Widths) > maxLayers, len(a.Units) > maxLayers,
		convolves && !within(MaxSize, a.Filters):
		return errors.New("a size of the network is out of range")
	case !convolves && !recurs, recurs && a.Cell != kernel.LSTM && a.Cell != kernel.GRU, convolves && a.Prepad,
		convolves && recurs && (len(a.Widths) > 1 || !within(MaxTokens, a.Pool)), !recurs && a.Pool != 0:
		return errors.New("the network's layers do not fit together")
	case convolves && a.MaxTokens < a.reach():
		return fmt.Errorf("max-tokens is %d, and the filters need at least %d", a.MaxTokens, a.reach())
	}
	return nil
}

// reach is the tokens that it takes to fill one pool of the widest filters.
func (a *Architecture) reach() int { return slices.Max(a.Widths) + max(a.Pool, 1) - 1 }

// Cut returns the tokens that the network reads.
func (a *Architecture) Cut(tokens []tokenize.Token) []tokenize.Token {
	if a.KeepEnd {
		return tokens[max(0, len(tokens)-a.MaxTokens):]
	}
	return tokens[:min(len(tokens), a.MaxTokens)]
}

// PaddedLength is how far a convolution needs a text padded to give what
// padding to MaxTokens would: past it, every window is like one before.
func (a *Architecture) PaddedLength(tokens int) int {
	if a.Pool > 0 {
		tokens = roundUp(tokens, a.Pool)
	}
	return min(tokens+a.reach(), a.MaxTokens)
}

// Pools yields the start and end of the tokens under each maximum, in a text
// padded to PaddedLength. Pools of padding alone are the same span again.
func (a *Architecture) Pools(padded int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		if a.Pool == 0 {
			yield(0, padded)
			return
		}
		reach := a.reach()
		for i := range a.PoolCount() {
			start := min(i*a.Pool, padded-reach)
			if !yield(start, start+reach) {
				return
			}
		}
	}
}

// PoolCount is the number of Pools, which is the same for every text.
func (a *Architecture) PoolCount() int {
	if a.Pool == 0 {
		return 1
	}
	return (a.MaxTokens-a.reach())/a.Pool + 1
}

// Layers holds a value for each linear map of a network.
type Layers[T any] struct {
	Banks     []T    // of filters, one for each width
	Recurrent [][2]T // each layer's weights for its input and for its earlier output
	Output    T
}

// Shape is a linear map's size, and its name in a model file.
type Shape struct {
	Name            string
	Inputs, Outputs int
}

// Build calls build for each linear map of a network, in a fixed order.
func Build[T any](a *Architecture, build func(Shape) T) Layers[T] {
	var layers Layers[T]
	features := a.Dim
	for i, width := range a.Widths {
		layers.Banks = append(layers.Banks, build(Shape{fmt.Sprint("bank", i), width * a.Dim, a.Filters}))
		features = len(a.Widths) * a.Filters
	}
	for i, units := range a.Units {
		gates := units * a.Cell.Gates()
		layers.Recurrent = append(layers.Recurrent, [2]T{
			build(Shape{fmt.Sprint("input", i), features, gates}), build(Shape{fmt.Sprint("state", i), units, gates}),
		})
		features = units
	}
	layers.Output = build(Shape{"output", features, 1})
	return layers
}
