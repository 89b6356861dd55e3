package backprop

import (
	"math"

	"github.com/deadpan/deadpan/internal/kernel"
)

// Optimizer moves a graph's weights, and the rows of its embeddings that the
// batch used. Rate and Decay may change between steps.
type Optimizer struct {
	Rate  float64
	Decay float64 // decoupled, as in AdamW; Adagrad has none
	// Steps and State are all that a checkpoint needs. State has an array for
	// each of the graph's Weights and then each of its Embeddings.
	Steps int
	State [][]float32

	graph    *Graph
	perValue int // numbers of state for each weight
	rule     func(o *Optimizer, rate float64) update
}

type update func(weights, gradient, state []float32)

// NewAdam returns Adam with its usual constants. Call it when the graph is complete.
func NewAdam(g *Graph, rate float64) *Optimizer { return newOptimizer(g, rate, 2, adam) }

// NewAdagrad returns Adagrad. Call it when the graph is complete.
func NewAdagrad(g *Graph, rate float64) *Optimizer { return newOptimizer(g, rate, 1, adagrad) }

func newOptimizer(g *Graph, rate float64, perValue int, rule func(*Optimizer, float64) update) *Optimizer {
	o := &Optimizer{Rate: rate, graph: g, perValue: perValue, rule: rule}
	for _, values := range g.Parameters() {
		o.State = append(o.State, make([]float32, perValue*len(values)))
	}
	return o
}

// Parameters returns the data of the graph's Weights and then of its Embeddings.
func (g *Graph) Parameters() [][]float32 {
	var all [][]float32
	for _, t := range g.Weights {
		all = append(all, t.Data)
	}
	for _, e := range g.Embeddings {
		all = append(all, e.Table.Data)
	}
	return all
}

// Step applies the gradients that Backward left.
func (o *Optimizer) Step() {
	o.Steps++
	apply := o.rule(o, o.Rate)
	for i, t := range o.graph.Weights {
		apply(t.Data, t.Gradient(), o.State[i])
	}
	for i, e := range o.graph.Embeddings {
		if e.RateScale == 0 {
			continue
		}
		apply, state, size := o.rule(o, o.Rate*e.RateScale), o.State[len(o.graph.Weights)+i], o.perValue*e.Table.Cols
		words, gradient := e.gradient()
		for j, word := range words {
			const ahead = 4
			if j+ahead < len(words) {
				kernel.Prefetch(state, size, words[j+ahead:][:1])
			}
			apply(e.Table.Row(int(word)), gradient.Row(j), state[int(word)*size:][:size])
		}
	}
}

func adam(o *Optimizer, rate float64) update {
	const beta1, beta2, epsilon = 0.9, 0.999, 1e-8
	spread := math.Sqrt(1 - math.Pow(beta2, float64(o.Steps)))
	step := kernel.AdamStep{
		Rate: float32(rate * spread / (1 - math.Pow(beta1, float64(o.Steps)))), Keep: float32(1 - rate*o.Decay),
		Beta1: beta1, Beta2: beta2, Epsilon: float32(epsilon * spread),
	}
	return func(weights, gradient, state []float32) {
		kernel.Adam(weights, gradient, state[:len(weights)], state[len(weights):], step)
	}
}

// adagradStart is the first sum of squares. From zero, the first step would
// move every weight by the whole rate.
const adagradStart = 0.001

func adagrad(_ *Optimizer, rate float64) update {
	return func(weights, gradient, squares []float32) {
		for i, g := range gradient {
			squares[i] += g * g
			weights[i] -= float32(rate) * g / float32(math.Sqrt(float64(adagradStart+squares[i])))
		}
	}
}
