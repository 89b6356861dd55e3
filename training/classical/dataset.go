package classical

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/deadpan/deadpan/internal/feature"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/internal/vector"
	"github.com/deadpan/deadpan/training/corpus"
	"github.com/deadpan/deadpan/training/recipe"
	"github.com/deadpan/deadpan/training/smote"
)

// Dataset is a job's training posts as vectors.
type Dataset struct {
	Space  *feature.Space
	Rows   *vector.Matrix
	Labels []bool
}

// NewDataset learns the features that the job's settings name, from its
// training posts alone, and applies max-rows and then SMOTE.
func NewDataset(ctx context.Context, job *recipe.Job) (*Dataset, error) {
	groups, err := feature.ParseGroups(job.Settings.String("features"))
	if err != nil {
		return nil, fmt.Errorf("setting features: %w", err)
	}
	options := feature.Options{Groups: groups, MaxTerms: job.Settings.Int("terms")}
	if groups.Has(feature.Embedding) {
		if options.Vectors, err = wordVectors(ctx, job); err != nil {
			return nil, err
		}
	}
	examples, note := job.Train, ""
	if limit, ok := job.Settings["max-rows"].(int); ok && limit < len(examples) {
		examples = subsample(examples, limit, job.Seed)
		note = fmt.Sprintf("a sample of %d of the %d posts (max-rows)", len(examples), len(job.Train))
	}

	job.Progress("features", 0, 2, note)
	docs, labels := unzip(examples)
	data := &Dataset{Labels: labels}
	if data.Space, err = feature.Fit(ctx, docs, labels, options); err != nil {
		return nil, err
	}
	job.Progress("features", 1, 2, note)
	if data.Rows, err = data.Space.Matrix(ctx, docs); err != nil {
		return nil, err
	}
	job.Progress("features", 2, 2, note)

	if job.Settings.Bool(smote.Setting.Name) {
		job.Progress("SMOTE", 0, 1, "")
		if data.Labels, err = smote.Balance(ctx, data.Rows, labels, job.Seed); err != nil {
			return nil, err
		}
		job.Progress("SMOTE", 1, 1, fmt.Sprintf("added %d rows", len(data.Labels)-len(labels)))
	}
	return data, nil
}

// Vectorise gives other posts the dataset's features.
func (d *Dataset) Vectorise(ctx context.Context, examples []recipe.Example) (*vector.Matrix, []bool, error) {
	docs, labels := unzip(examples)
	rows, err := d.Space.Matrix(ctx, docs)
	return rows, labels, err
}

func unzip(examples []recipe.Example) (docs []*tokenize.Doc, labels []bool) {
	for _, example := range examples {
		docs, labels = append(docs, example.Doc), append(labels, example.Sarcastic)
	}
	return docs, labels
}

// subsample draws limit examples, each class in proportion and never with none.
func subsample(examples []recipe.Example, limit int, seed uint64) []recipe.Example {
	if len(examples) <= limit {
		return examples
	}
	sarcastic := min(max(corpus.CountSarcastic(examples)*limit/len(examples), 1), limit-1)
	shuffled := slices.Clone(examples)
	rand.New(rand.NewPCG(seed, 0x5a3b1e)).Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	return corpus.Take(shuffled, sarcastic, limit-sarcastic)
}
