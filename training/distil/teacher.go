// Package distil passes what a large model knows to a small one: its scores of
// many posts, and its word vectors.
package distil

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/model/transformer"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/parallel"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/leaks"
	"github.com/deadpan/deadpan/training/recipe"
)

// Teacher scores a job's posts for its recipe to learn from.
type Teacher struct {
	Model model.Model
	// Limit is the most posts to score, or 0 for all. A higher limit adds to
	// the posts of a lower one.
	Limit int
	// Variants is how many shortened copies of those posts to score as well.
	Variants int
	Cache    string // a file of scores; may be empty
}

// question is a post for the teacher.
type question struct {
	key  uint64
	text string // for an encoder
	doc  *tokenize.Doc
}

const (
	scoredTogether = 64
	savedTogether  = 32 * scoredTogether
)

// Teach sets Teacher and Taught in job's Train and Unlabelled, and adds the
// variants to Unlabelled.
func (t *Teacher) Teach(ctx context.Context, job *recipe.Job) (err error) {
	scores, err := openCache(t.Cache)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, scores.close()) }()

	checksum, err := weightsChecksum(t.Model)
	if err != nil {
		return err
	}
	chosen := choose(job, t.Limit)
	posts := make([]recipe.Example, len(chosen))
	for i, example := range chosen {
		posts[i] = *example
	}
	posts = leaks.Repair(posts)
	posts = append(posts, variants(posts, t.Variants, job.Seed)...)

	keys, asked := make([]uint64, len(posts)), map[uint64]bool{}
	var open []question
	for i, post := range posts {
		q := t.question(checksum, post.Doc)
		if _, known := scores.logits[q.key]; !known && !asked[q.key] {
			open, asked[q.key] = append(open, q), true
		}
		keys[i] = q.key
	}
	left := len(open)
	for part := range slices.Chunk(open, savedTogether) {
		job.Progress("asking the teacher", len(posts)-left, len(posts), "")
		logits, err := t.answer(ctx, part)
		if err != nil {
			return err
		}
		if err := scores.add(part, logits); err != nil {
			return fmt.Errorf("the teacher's cache: %w", err)
		}
		left -= len(part)
	}
	job.Progress("asking the teacher", len(posts), len(posts), "")

	for i, example := range chosen {
		example.Teacher, example.Taught = scores.logits[keys[i]], true
	}
	for i := len(chosen); i < len(posts); i++ {
		job.Unlabelled = append(job.Unlabelled, recipe.Example{Doc: posts[i].Doc, Teacher: scores.logits[keys[i]], Taught: true})
	}
	return nil
}

// weightsChecksum keeps teachers apart in a cache. A new threshold does not change it.
func weightsChecksum(m model.Model) (uint64, error) {
	file, err := model.Pack(m, modelfile.Header{})
	if err != nil {
		return 0, err
	}
	data, err := file.Bytes()
	return xxhash.Sum64(data), err
}

// question's key covers just what the teacher reads.
func (t *Teacher) question(checksum uint64, doc *tokenize.Doc) question {
	if _, ok := t.Model.(*transformer.Encoder); ok {
		text := transformer.Text(doc)
		return question{key: tokenize.Mix(checksum, xxhash.Sum64String(text)), text: text}
	}
	key := tokenize.Mix(checksum, xxhash.Sum64String(doc.Text))
	for _, token := range doc.Tokens {
		key = tokenize.Mix(key, token.Hash)
	}
	return question{key: key, doc: doc}
}

func (t *Teacher) answer(ctx context.Context, questions []question) ([]float32, error) {
	logits, groups := make([]float32, len(questions)), slices.Collect(slices.Chunk(questions, scoredTogether))
	return logits, parallel.For(ctx, len(groups), func() func(int) {
		scorer := t.Model.NewScorer()
		encoder, batches := scorer.(*transformer.Scorer)
		return func(group int) {
			out, texts := logits[group*scoredTogether:], []string(nil)
			for i, q := range groups[group] {
				if batches {
					texts = append(texts, q.text)
				} else {
					out[i] = float32(model.Logit(scorer.Score(q.doc)))
				}
			}
			if batches {
				copy(out, encoder.Logits(texts...))
			}
		}
	})
}
