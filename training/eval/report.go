package eval

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/training/corpus"
)

// Summary describes a set of posts.
type Summary struct {
	Posts    int     `json:"posts"`
	Unscored int     `json:"unscored"`
	Flagged  int     `json:"flagged"`
	FlagRate float64 `json:"flag_rate"`
	*Metrics         // nil where the posts have no labels
}

// Summarise counts outcomes, and measures them if they are labelled.
func Summarise(outcomes []Outcome, labelled bool) Summary {
	summary := Summary{Posts: len(outcomes)}
	for _, outcome := range outcomes {
		if outcome.Flagged {
			summary.Flagged++
		} else if outcome.Score == Unscored {
			summary.Unscored++
		}
	}
	summary.FlagRate = ratio(summary.Flagged, summary.Posts)
	if labelled {
		summary.Metrics = new(Measure(outcomes))
	}
	return summary
}

// Model names a model that was measured.
type Model struct {
	Name      string  `json:"name"`
	Language  string  `json:"language"`
	Threshold float64 `json:"threshold"`
}

// Report is all that an evaluation found.
type Report struct {
	Models []Model `json:"models"`
	Summary
	Routes    map[string]Summary `json:"routes"`
	Languages map[string]Summary `json:"languages"`
	Sources   map[string]Summary `json:"sources,omitempty"`
	Ordinary  *Summary           `json:"ordinary,omitempty"`
	BaseRates []Expectation      `json:"base_rates,omitempty"`
	Against   *Comparison        `json:"against,omitempty"`

	// Gaps are the posts that were left out for want of a label, where others have one.
	Gaps corpus.Gaps `json:"-"`

	outcomes            []Outcome
	falseAlarms, misses []Row // the worst first
}

// Options say what an evaluation adds to the metrics.
type Options struct {
	// BaseRates are shares of sarcasm at which to work out the precision.
	BaseRates []float64
	// Ordinary posts, if not nil, give the rate of false alarms for BaseRates.
	Ordinary corpus.Posts
	// Against, if not nil, is compared with the detector on the Gated metrics.
	Against   *detector.Detector
	Gated     []string
	Tolerance float64
}

const (
	worstKept  = 15
	maxSources = 50 // more names than this are places or clients, not corpora
)

// tally gathers rows of one kind: those with a label, or those without.
type tally struct {
	outcomes                   [2][]Outcome // of the detector, and of the one it is held against
	routes, languages, sources map[string][]Outcome
	falseAlarms, misses        []Row
}

func newTally() *tally {
	return &tally{routes: map[string][]Outcome{}, languages: map[string][]Outcome{}, sources: map[string][]Outcome{}}
}

func (t *tally) add(rows [][]Row, i int, sarcastic bool) {
	for d := range rows {
		rows[d][i].Sarcastic = sarcastic
		t.outcomes[d] = append(t.outcomes[d], rows[d][i].Outcome)
	}
	row := &rows[0][i]
	t.routes[string(row.Route)] = append(t.routes[string(row.Route)], row.Outcome)
	t.languages[row.Language] = append(t.languages[row.Language], row.Outcome)
	if row.Origin != "" && len(t.sources) <= maxSources {
		t.sources[row.Origin] = append(t.sources[row.Origin], row.Outcome)
	}
	switch {
	case row.Flagged && !sarcastic:
		t.falseAlarms = keepWorst(t.falseAlarms, row, -1)
	case sarcastic && !row.Flagged && row.Score != Unscored:
		t.misses = keepWorst(t.misses, row, 1)
	}
}

// keepWorst keeps the rows whose score times sign is least.
func keepWorst(worst []Row, row *Row, sign float64) []Row {
	at, _ := slices.BinarySearchFunc(worst, row, func(kept Row, row *Row) int { return cmp.Compare(sign*kept.Score, sign*row.Score) })
	if at == worstKept {
		return worst
	}
	worst = slices.Insert(worst, at, *row)
	return worst[:min(len(worst), worstKept)]
}

// Evaluate measures d on posts. Where none has a label, it only counts flags.
func Evaluate(ctx context.Context, d *detector.Detector, posts corpus.Posts, options Options) (*Report, error) {
	detectors := []*detector.Detector{d}
	if options.Against != nil {
		detectors = append(detectors, options.Against)
	}
	var gaps corpus.Gaps
	found, unlabelled := newTally(), newTally()
	err := Scan(ctx, posts, detectors, func(rows [][]Row) error {
		for i := range rows[0] {
			if post := &rows[0][i].Post; post.Class == corpus.Unlabelled {
				gaps.Add(post)
				unlabelled.add(rows, i, false)
			} else {
				found.add(rows, i, post.Class == corpus.Sarcastic)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	labelled := len(found.outcomes[0]) > 0
	if !labelled {
		if gaps.Count == 0 {
			return nil, errors.New("the data is empty: it holds no posts")
		}
		found, gaps = unlabelled, corpus.Gaps{}
	}
	report := found.report(labelled)
	report.Models, report.Gaps = modelsOf(d), gaps
	if err := report.addBaseRates(ctx, d, options); err != nil {
		return nil, err
	}
	if options.Against != nil {
		if !labelled || report.AUC == nil {
			return nil, errors.New("comparing two models needs labelled posts of both classes")
		}
		differences, err := Compare(ctx, found.outcomes[0], found.outcomes[1])
		if err != nil {
			return nil, err
		}
		report.Against = &Comparison{modelsOf(options.Against), differences, Regressions(differences, options.Gated, options.Tolerance)}
	}
	return report, nil
}

func (t *tally) report(labelled bool) *Report {
	summarise := func(groups map[string][]Outcome) map[string]Summary {
		summaries := map[string]Summary{}
		for name, outcomes := range groups {
			summaries[name] = Summarise(outcomes, labelled)
		}
		return summaries
	}
	report := &Report{
		Summary: Summarise(t.outcomes[0], labelled), Routes: summarise(t.routes), Languages: summarise(t.languages),
		outcomes: t.outcomes[0], falseAlarms: t.falseAlarms, misses: t.misses,
	}
	if len(t.sources) > 1 && len(t.sources) <= maxSources {
		report.Sources = summarise(t.sources)
	}
	return report
}

func modelsOf(d *detector.Detector) (models []Model) {
	for _, info := range d.Models() {
		models = append(models, Model{info.Name, info.Lang, info.Threshold})
	}
	return models
}

func (r *Report) addBaseRates(ctx context.Context, d *detector.Detector, options Options) error {
	if options.Ordinary != nil {
		var outcomes []Outcome
		err := Scan(ctx, options.Ordinary, []*detector.Detector{d}, func(rows [][]Row) error {
			for i := range rows[0] {
				outcomes = append(outcomes, rows[0][i].Outcome)
			}
			return nil
		})
		if err != nil {
			return err
		}
		if len(outcomes) == 0 {
			return errors.New("the file of ordinary posts is empty")
		}
		r.Ordinary = new(Summarise(outcomes, false))
	}
	if len(options.BaseRates) == 0 {
		return nil
	}
	if r.Metrics == nil || r.Sarcastic.Support == 0 || r.Ordinary == nil && r.NotSarcastic.Support == 0 {
		return errors.New("the precision at a base rate needs labelled posts of both classes")
	}
	falseAlarmRate := Share(r.Confusion.FalsePositive, r.NotSarcastic.Support)
	if r.Ordinary != nil {
		falseAlarmRate = Share(r.Ordinary.Flagged, r.Ordinary.Posts)
	}
	for _, rate := range options.BaseRates {
		r.BaseRates = append(r.BaseRates, Expect(rate, Share(r.Confusion.TruePositive, r.Sarcastic.Support), falseAlarmRate))
	}
	return nil
}
