package papers

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math/rand/v2"

	"github.com/deadpan/deadpan/training/corpus"
	"github.com/deadpan/deadpan/training/recipe"
)

// dataset is examples with a digest of all that a recipe sees of them.
type dataset struct {
	examples []recipe.Example
	digest   uint64
}

func newDataset(examples []recipe.Example) *dataset {
	hash := fnv.New64a()
	var data []byte
	for _, example := range examples {
		data = fmt.Append(data[:0], example.Sarcastic)
		for _, token := range example.Doc.Tokens {
			data = append(binary.LittleEndian.AppendUint64(data, token.Hash), byte(token.Kind), byte(token.Case))
		}
		_, _ = hash.Write(data)
	}
	return &dataset{examples, hash.Sum64()}
}

// String is the dataset's part in the name of a work file.
func (d *dataset) String() string { return fmt.Sprint(d.digest) }

func (d *dataset) describe() string {
	return fmt.Sprintf("%d posts (%d sarcastic)", len(d.examples), corpus.CountSarcastic(d.examples))
}

// read returns a data set in a seeded order, so that any prefix is a fair sample.
func (s *Study) read(name string, labelled bool) []recipe.Example {
	if s.err != nil {
		return nil
	}
	var examples []recipe.Example
	examples, s.err = s.Read(name, labelled)
	s.shuffle(examples)
	return examples
}

func (s *Study) shuffle(examples []recipe.Example) {
	rand.New(rand.NewPCG(s.Seed, 0x9a9e5)).Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
}

func atMost(examples []recipe.Example, limit int) []recipe.Example {
	if limit > 0 && limit < len(examples) {
		return examples[:limit]
	}
	return examples
}

// draw takes so many posts of each class. Where the pool or s.Rows does not
// allow that many, it takes fewer in the same ratio.
func (s *Study) draw(pool []recipe.Example, sarcastic, other int) *dataset {
	available := corpus.CountSarcastic(pool)
	scale := min(1, float64(available)/float64(sarcastic), float64(len(pool)-available)/float64(other))
	if s.Rows > 0 {
		scale = min(scale, float64(s.Rows)/float64(sarcastic+other))
	}
	return newDataset(corpus.Take(pool, int(scale*float64(sarcastic)+0.5), int(scale*float64(other)+0.5)))
}
