package detector

import "strings"

// Post is a text to classify.
type Post struct {
	Text string
	// Lang is the platform's language code, if any. It is only a hint.
	Lang string
	// Literal says that Text holds no HTML entities, so "&amp;" was typed so.
	Literal bool
}

// Label is the answer for a post.
type Label string

// The labels. Unscored means no text, or a language with no model.
const (
	Sarcastic    Label = "sarcastic"
	NotSarcastic Label = "not_sarcastic"
	Unscored     Label = "unscored"
)

// Decider is what settled the label.
type Decider string

// An author's tag wins over the model.
const (
	ByHashtag Decider = "hashtag"
	ByModel   Decider = "model"
)

// Route is the detector that a post goes to.
type Route string

// A post with a quantity is Numeric, any other General.
const (
	Numeric Route = "numeric"
	General Route = "general"
)

// Result is all that was found in a post. An empty string means "none".
type Result struct {
	Text         string // with entities decoded
	Lang         string // the model's language; the post's hint where no model applies
	Label        Label
	DecidedBy    Decider
	HashtagLabel Label
	Route        Route

	// Scored says that a model read the post, and so that Score, Threshold
	// and Model are set. Where it is false, NoText or UnsupportedLanguage is true.
	Scored              bool
	NoText              bool
	UnsupportedLanguage bool

	Score     float64 // probability of sarcasm, without the label tags, to six decimals
	Threshold float64 // the model says sarcastic from this score up
	Model     string  // recipe@checksum

	Hashtags []string // lower case, without their sign
	Mentions []string
	Numbers  []Number
	Evidence []Evidence // most sarcastic first; only with Options.Explain
}

// Clone returns a copy that shares no memory with the Session that made r.
func (r *Result) Clone() Result {
	clone := *r
	clone.Hashtags, clone.Mentions = cloneNames(r.Hashtags), cloneNames(r.Mentions)
	clone.Numbers, clone.Evidence = append([]Number(nil), r.Numbers...), append([]Evidence(nil), r.Evidence...)
	return clone
}

func cloneNames(names []string) (clones []string) {
	for _, name := range names {
		clones = append(clones, strings.Clone(name))
	}
	return clones
}

// Number is a quantity in the text.
type Number struct {
	Text  string
	Value float64
	Unit  string // such as "hour", "money" or "clock"; empty for a bare number
}

// Evidence is a part of the text that moved the score.
type Evidence struct {
	Text       string
	Start, End int     // place in Result.Text, in Unicode code points
	Weight     float64 // log-odds lost without it; positive is towards sarcasm
	Usual      *Range  // for a number, what it was held against, if anything
}

// Range is the usual span of a quantity, in the unit that the post used.
type Range struct {
	Topic     string
	Low, High float64
	Unit      string
}
