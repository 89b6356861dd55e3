package dashboard

import (
	"encoding/json"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/stream/web/tally"
)

const explainedPosts = 512

// explainer finds the evidence in the posts on show, since few records carry it.
type explainer struct {
	session *detector.Session // used under Dashboard.viewing
	*detector.Detector
	// The feed is sent whole each second, and a large model is slow to explain.
	explained *lru.Cache[*tally.Post, []part]
}

func newExplainer(d *detector.Detector) *explainer {
	cache, _ := lru.New[*tally.Post, []part](explainedPosts) // the size is positive
	return &explainer{Detector: d, session: d.NewSession(), explained: cache}
}

func (e *explainer) usualRate(kind tally.Kind) float64 {
	for _, model := range e.Models() {
		if model.Name == kind.Model && model.Threshold == kind.Threshold {
			return model.FlagRate
		}
	}
	return 0
}

func (e *explainer) canExplain(p *tally.Post) bool {
	return p.Evidence() != "" || slices.ContainsFunc(e.Models(), func(m detector.ModelInfo) bool { return m.Name == p.Kind().Model })
}

// postView is a post as the page draws it.
type postView struct {
	ID     string `json:"id"`
	Author string `json:"author"`
	Time   int64  `json:"time"`
	verdict
	Retweet bool  `json:"retweet"`
	Copies  int64 `json:"copies"`
}

type verdict struct {
	Parts     []part           `json:"parts"`
	Label     detector.Label   `json:"label"`
	DecidedBy detector.Decider `json:"decidedBy"`
	Route     detector.Route   `json:"route"`
	Lang      string           `json:"lang"`
	Model     string           `json:"model"` // empty when unscored
	Score     float32          `json:"score"`
	Threshold float64          `json:"threshold"`
}

func (e *explainer) show(p *tally.Post, copies int64) postView {
	parts, known := e.explained.Get(p)
	if !known {
		parts = highlight(p.Text(), e.evidence(p))
		e.explained.Add(p, parts)
	}
	kind := p.Kind()
	return postView{
		ID: p.ID(), Author: p.Author(), Time: p.Time().UnixMilli(), Retweet: kind.Retweet, Copies: copies,
		verdict: verdict{parts, kind.Label, kind.DecidedBy, kind.Route, kind.Lang, kind.Model, p.Score(), kind.Threshold},
	}
}

// evidence returns what points to sarcasm in a sarcastic post. Another model's
// reasons would mislead, so it gives none unless it has the post's own model.
func (e *explainer) evidence(p *tally.Post) (evidence []detector.Evidence) {
	switch {
	case p.Kind().Label != detector.Sarcastic || !e.canExplain(p):
	case p.Evidence() != "":
		// The record's keys are the field names; what does not fit them is left out.
		_ = json.NewDecoder(strings.NewReader(p.Evidence())).Decode(&evidence)
	default:
		result := e.session.Classify(detector.Post{Text: p.Text(), Lang: p.Kind().Lang, Literal: true})
		if result.Model == p.Kind().Model {
			evidence = result.Evidence
		}
	}
	return slices.DeleteFunc(evidence, func(e detector.Evidence) bool { return e.Weight <= 0 })
}
