package eval

import (
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/training/corpus"
	"github.com/deadpan/deadpan/training/recipe"
)

// inParts runs work on every core, over the numbers below n. newWorker is
// called once on each goroutine.
func inParts(ctx context.Context, n int, newWorker func() func(i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	parts := min(runtime.GOMAXPROCS(0), n)
	for part := range parts {
		group.Go(func() error {
			work := newWorker()
			for i := part * n / parts; i < (part+1)*n/parts; i++ {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := work(i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// ScoreExamples returns the outcomes of parsed posts, with none yet Flagged.
func ScoreExamples(ctx context.Context, m model.Model, examples []recipe.Example) ([]Outcome, error) {
	outcomes := make([]Outcome, len(examples))
	return outcomes, inParts(ctx, len(examples), func() func(int) error {
		scorer := m.NewScorer()
		return func(i int) error {
			score := scorer.Score(examples[i].Doc)
			if !(score >= 0 && score <= 1) {
				return fmt.Errorf("the model gives a score of %v: its training diverged", score)
			}
			outcomes[i] = Outcome{Score: model.Round(score), Sarcastic: examples[i].Sarcastic}
			return nil
		}
	})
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
	return inParts(ctx, len(rows), func() func(int) error {
		session := d.NewSession()
		return func(i int) error {
			row := &rows[i]
			result := session.Classify(detector.Post{Text: row.Text, Lang: row.Lang, Literal: row.Literal})
			row.Outcome, row.Route, row.Language = Outcome{Score: Unscored}, result.Route, "none"
			if result.Scored {
				row.Score, row.Flagged = result.Score, result.Score >= result.Threshold
				row.Threshold, row.Language = result.Threshold, result.Lang
			}
			return nil
		}
	})
}
