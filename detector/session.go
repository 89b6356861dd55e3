package detector

import (
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/deadpan/deadpan/internal/labeltag"
	"github.com/deadpan/deadpan/internal/language"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// Session classifies posts on one goroutine, reusing its memory.
type Session struct {
	detector *Detector
	scorers  []model.Scorer // beside detector.models, made on first use
	doc      tokenize.Doc
	reduced  tokenize.Doc // doc without one part, for explain
	result   Result
	names    []byte
}

// NewSession returns a Session for one goroutine.
func (d *Detector) NewSession() *Session {
	return &Session{detector: d, scorers: make([]model.Scorer, len(d.models))}
}

var tagLabels = [...]Label{labeltag.Sarcastic: Sarcastic, labeltag.Sincere: NotSarcastic}

// Classify labels a post. The result, with its lists and the names in them, is
// valid until the next call: see Result.Clone.
func (s *Session) Classify(post Post) *Result {
	text := post.Text
	if !post.Literal {
		text = tokenize.DecodeEntities(text)
	}
	s.doc.Parse(text)

	r := &s.result
	*r = Result{
		Text: text, Lang: post.Lang, Label: Unscored, Route: General, NoText: len(s.doc.Tokens) == 0,
		Hashtags: r.Hashtags[:0], Mentions: r.Mentions[:0], Numbers: r.Numbers[:0], Evidence: r.Evidence[:0],
	}
	if r.NoText {
		return r
	}
	s.listEntities()
	r.HashtagLabel = tagLabels[s.detector.tags.Strip(&s.doc)]

	slot := &s.detector.general
	if len(r.Numbers) > 0 {
		r.Route, slot = Numeric, &s.detector.numeric
	}
	lang := language.English
	if slot.gated {
		lang = language.Identify(&s.doc, post.Lang)
	}
	if r.UnsupportedLanguage = lang == language.Other; !r.UnsupportedLanguage {
		s.score(slot.byLanguage[lang])
	}
	if r.HashtagLabel != "" {
		r.Label, r.DecidedBy = r.HashtagLabel, ByHashtag
	}
	return r
}

func (s *Session) listEntities() {
	r := &s.result
	s.names = s.names[:0]
	for i := range s.doc.Tokens {
		switch s.doc.Tokens[i].Kind {
		case tokenize.Hashtag:
			r.Hashtags = append(r.Hashtags, s.name(i))
		case tokenize.Mention:
			r.Mentions = append(r.Mentions, s.name(i))
		}
	}
	for _, q := range s.doc.Quantities {
		r.Numbers = append(r.Numbers, Number{Text: r.Text[q.Start:q.End], Value: q.Value, Unit: q.Unit})
	}
}

// name returns a tag in lower case and without its sign. An ASCII one lives in
// s.names, since allocating it would cost a twentieth of all the work.
func (s *Session) name(token int) string {
	tag := s.doc.Raw(token)
	_, sign := utf8.DecodeRuneInString(tag)
	start := len(s.names)
	s.names = append(s.names, tag[sign:]...)
	name := s.names[start:]
	for i, c := range name {
		if c >= utf8.RuneSelf {
			return strings.ToLower(tag[sign:])
		}
		if c-'A' < 26 {
			c |= 0x20
		}
		name[i] = c
	}
	return unsafe.String(&name[0], len(name))
}

func (s *Session) scorer(index int) model.Scorer {
	if s.scorers[index] == nil {
		s.scorers[index] = s.detector.models[index].NewScorer()
	}
	return s.scorers[index]
}

func (s *Session) score(index int) {
	score := s.scorer(index).Score(&s.doc)
	if first := s.detector.models[index]; first.doubts(score) {
		index = first.secondStage
		score = s.scorer(index).Score(&s.doc)
	}
	r, m := &s.result, s.detector.models[index]
	r.Scored, r.Score = true, model.Round(score)
	r.Lang, r.Threshold, r.Model = m.Lang, m.Threshold, m.Name
	r.Label, r.DecidedBy = NotSarcastic, ByModel
	if r.Score >= r.Threshold {
		r.Label = Sarcastic
	}
	if s.detector.explain {
		s.explain(s.scorer(index), score)
	}
}
