package training

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/internal/labeltag"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/corpus"
	"github.com/deadpan/deadpan/training/eval"
	"github.com/deadpan/deadpan/training/recipe"
)

// Why a post was picked for labelling.
const (
	PickRandom    = "random"    // shows the feed as it is
	PickFlagged   = "flagged"   // finds the sarcasm, which is rare, and the false alarms
	PickUncertain = "uncertain" // nearest the threshold
	PickMixed     = "mixed"     // a quarter, a quarter and a half of those
)

// SampleOptions say which posts to pick.
type SampleOptions struct {
	Count    int
	Strategy string
	Seed     uint64
	Tags     *labeltag.Set
	Exclude  []recipe.Example
}

// Pick is a post worth labelling.
type Pick struct {
	eval.Row
	Why string

	text     uint64  // its fingerprint
	priority float64 // the lowest are taken
}

// shortlist keeps the best picks of one kind, each text once.
type shortlist struct {
	why   string
	share float64
	picks []Pick
	bar   float64 // a pick at this priority or above cannot be among the best
}

func (s *shortlist) offer(row *eval.Row, text uint64, priority float64, size int) {
	if priority >= s.bar {
		return
	}
	if s.picks = append(s.picks, Pick{*row, s.why, text, priority}); len(s.picks) >= 2*size {
		s.trim(size)
	}
}

func (s *shortlist) trim(size int) {
	slices.SortStableFunc(s.picks, func(a, b Pick) int { return cmp.Compare(a.priority, b.priority) })
	seen := make(map[uint64]bool, len(s.picks))
	s.picks = slices.DeleteFunc(s.picks, func(pick Pick) bool {
		repeated := seen[pick.text]
		seen[pick.text] = true
		return repeated
	})
	if len(s.picks) >= size {
		s.picks, s.bar = s.picks[:size], s.picks[size-1].priority
	}
}

// Sample picks the posts whose labels would teach a model most, in a shuffled
// order. It passes over copies of a text and posts that d does not score. Its
// memory grows with the sample, not with the feed.
func Sample(ctx context.Context, d *detector.Detector, posts corpus.Posts, options SampleOptions) ([]Pick, error) {
	random := &shortlist{why: PickRandom, share: 0.25, bar: math.Inf(1)}
	flagged := &shortlist{why: PickFlagged, share: 0.25, bar: math.Inf(1)}
	uncertain := &shortlist{why: PickUncertain, share: 1, bar: math.Inf(1)}
	excluded := corpus.Fingerprints(options.Exclude)
	var doc tokenize.Doc
	err := eval.Scan(ctx, posts, []*detector.Detector{d}, func(rows [][]eval.Row) error {
		for i := range rows[0] {
			row := &rows[0][i]
			row.Parse(&doc, options.Tags)
			text := corpus.Fingerprint(&doc)
			if row.Score == eval.Unscored || len(doc.Tokens) == 0 || excluded[text] {
				continue
			}
			// Copies draw the same lot, so a text that is often retweeted is no likelier.
			lot := rand.NewPCG(options.Seed, text)
			random.offer(row, text, float64(lot.Uint64()), options.Count)
			if row.Flagged {
				flagged.offer(row, text, float64(lot.Uint64()), options.Count)
			}
			uncertain.offer(row, text, math.Abs(model.Logit(row.Score)-model.Logit(row.Threshold)), options.Count)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	var picks []Pick
	taken := map[uint64]bool{}
	for _, list := range []*shortlist{random, flagged, uncertain} {
		if options.Strategy == list.why {
			list.share = 1
		} else if options.Strategy != PickMixed {
			continue
		}
		list.trim(options.Count)
		goal := min(len(picks)+int(list.share*float64(options.Count)), options.Count)
		for _, pick := range list.picks {
			if len(picks) < goal && !taken[pick.text] {
				taken[pick.text], picks = true, append(picks, pick)
			}
		}
	}
	rand.New(rand.NewPCG(options.Seed, 0x5a3)).Shuffle(len(picks), func(i, j int) { picks[i], picks[j] = picks[j], picks[i] })
	return picks, nil
}
