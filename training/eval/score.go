package eval

import (
	"context"
	"fmt"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/parallel"
	"github.com/deadpan/deadpan/training/corpus"
	"github.com/deadpan/deadpan/training/recipe"
)

// ScoreExamples returns the outcomes of parsed posts, with none yet Flagged.
func ScoreExamples(ctx context.Context, m model.Model, examples []recipe.Example) ([]Outcome, error) {
	outcomes := make([]Outcome, len(examples))
	err := parallel.For(ctx, len(examples), func() func(int) {
		scorer := m.NewScorer()
		return func(i int) {
			outcomes[i] = Outcome{Score: model.Round(scorer.Score(examples[i].Doc)), Sarcastic: examples[i].Sarcastic}
		}
	})
	for _, outcome := range outcomes {
		if !(outcome.Score >= 0 && outcome.Score <= 1) {
			return nil, fmt.Errorf("the model gives a score of %v: its training diverged", outcome.Score)
		}
	}
	return outcomes, err
}

// Row is a post with a detector's answer.
type Row struct {
	corpus.Post
	Outcome
	Threshold float64
	Route     detector.Route
	Language  string // of the model; "none" where no model read the post
}

// Scan scores posts on every core and hands them over in order, a batch at a
// time. Each batch has one slice of rows for each detector.
func Scan(ctx context.Context, posts corpus.Posts, detectors []*detector.Detector, take func(rows [][]Row) error) error {
	const batchSize = 8192
	batches := make([][]Row, len(detectors))
	flush := func() error {
		for i, d := range detectors {
			if i > 0 {
				batches[i] = append(batches[i][:0], batches[0]...)
			}
			if err := classify(ctx, d, batches[i]); err != nil {
				return err
			}
		}
		err := take(batches)
		batches[0] = batches[0][:0]
		return err
	}
	for post, err := range posts {
		if err != nil {
			return err
		}
		if batches[0] = append(batches[0], Row{Post: post}); len(batches[0]) == batchSize {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	return flush()
}

func classify(ctx context.Context, d *detector.Detector, rows []Row) error {
	return parallel.For(ctx, len(rows), func() func(int) {
		session := d.NewSession()
		return func(i int) {
			row := &rows[i]
			result := session.Classify(detector.Post{Text: row.Text, Lang: row.Lang, Literal: row.Literal})
			row.Outcome, row.Route, row.Language = Outcome{Score: Unscored}, result.Route, "none"
			if result.Scored {
				row.Score, row.Flagged = result.Score, result.Score >= result.Threshold
				row.Threshold, row.Language = result.Threshold, result.Lang
			}
		}
	})
}
