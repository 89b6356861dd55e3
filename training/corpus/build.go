package corpus

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/deadpan/deadpan/internal/labeltag"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// What becomes of a post without a label tag.
const (
	DropUntagged     = "drop"
	UntaggedNegative = "negative"
	UntaggedByLabel  = "label" // it keeps the input's own label, if it has one
)

// Options say how a corpus is built.
type Options struct {
	Tags      *labeltag.Set
	Untagged  string
	ASCII     bool    // drop every other character, as the numerical-sarcasm paper does
	Numeric   bool    // keep only posts with a quantity
	Balance   bool    // cut the training part's larger class down to the smaller
	Dev, Test float64 // shares of the posts
	Seed      uint64
}

// Row is a post of a corpus, as it is written.
type Row struct {
	ID         string `json:"id"`
	Text       string `json:"text"`
	Label      int    `json:"label"`
	LabelledBy string `json:"labelled_by"` // hashtag, input or untagged
	Source     string `json:"source,omitempty"`

	fingerprint       uint64
	numeric, disputed bool
}

// Step says how many posts one step removed.
type Step struct {
	Name    string `json:"step"`
	Removed int    `json:"removed"`
	Left    int    `json:"left"`
}

// The steps, in order.
const (
	stepRetweets = iota
	stepUntagged
	stepUnclear
	stepEmpty
	stepDuplicates
	stepDisputed
	stepNumeric
	stepBalance
)

var stepNames = [...]string{"retweets", "no label", "tag inside the sentence", "empty once cleaned", "duplicates", "copies with both labels", "no quantity", "balancing"}

// Corpus is a built corpus. No text is in two parts, or twice in one.
type Corpus struct {
	Read             int
	Steps            []Step
	Train, Dev, Test []Row
}

type builder struct {
	Options
	rows            []Row
	seen            map[uint64]int
	removed         [len(stepNames)]int
	whole, stripped tokenize.Doc
}

// Build labels posts by their hashtags, cleans them and splits them.
func Build(posts Posts, options Options) (*Corpus, error) {
	b, corpus := &builder{Options: options, seen: map[uint64]int{}}, new(Corpus)
	for post, err := range posts {
		if err != nil {
			return nil, err
		}
		corpus.Read++
		b.add(&post)
	}
	b.split(corpus)
	left := corpus.Read
	for step, removed := range b.removed {
		left -= removed
		corpus.Steps = append(corpus.Steps, Step{stepNames[step], removed, left})
	}
	return corpus, nil
}

func (b *builder) add(post *Post) {
	b.whole.Parse(post.Decoded())
	if post.Retweet || opensRetweet(&b.whole) {
		b.removed[stepRetweets]++
		return
	}
	b.stripped.CopyWithout(&b.whole, keepAll)
	row := Row{Source: post.Origin, LabelledBy: "hashtag"}
	switch verdict := b.Tags.Strip(&b.stripped); {
	case verdict == labeltag.Sarcastic:
		row.Label = 1
	case verdict == labeltag.Sincere:
	case b.Untagged == UntaggedByLabel && post.Class != Unlabelled:
		if row.LabelledBy = "input"; post.Class == Sarcastic {
			row.Label = 1
		}
	case len(b.stripped.Tokens) < len(b.whole.Tokens):
		// It has #irony, say, or speaks of #sarcasm: no safe negative.
		b.removed[stepUnclear]++
		return
	case b.Untagged == UntaggedNegative:
		row.LabelledBy = "untagged"
	default:
		b.removed[stepUntagged]++
		return
	}
	if row.Text = clean(&b.whole, &b.stripped); b.ASCII {
		row.Text = onlyASCII(row.Text)
	}
	b.stripped.Parse(row.Text)
	b.Tags.Strip(&b.stripped)
	if !slices.ContainsFunc(b.stripped.Tokens, func(t tokenize.Token) bool { return t.Kind != tokenize.Punctuation }) {
		b.removed[stepEmpty]++
		return
	}
	row.ID, row.Text = post.Name(), Escape(row.Text)
	b.keep(row)
}

func keepAll(int) bool { return false }

// keep adds a row unless its text is known. A stated label beats the mere lack
// of a tag, and two stated labels that differ cancel.
func (b *builder) keep(row Row) {
	row.fingerprint, row.numeric = Fingerprint(&b.stripped), len(b.stripped.Quantities) > 0
	i, known := b.seen[row.fingerprint]
	if !known {
		b.seen[row.fingerprint], b.rows = len(b.rows), append(b.rows, row)
		return
	}
	b.removed[stepDuplicates]++
	switch first := &b.rows[i]; {
	case row.LabelledBy == "untagged":
	case first.LabelledBy == "untagged":
		*first = row
	case first.Label != row.Label:
		first.disputed = true
	}
}

// split deals each class out in a seeded order. Only the training part is
// balanced, so that the others keep the feed's own share of sarcasm.
func (b *builder) split(corpus *Corpus) {
	var classes [2][]Row
	for _, row := range b.rows {
		switch {
		case row.disputed:
			b.removed[stepDisputed]++
		case b.Numeric && !row.numeric:
			b.removed[stepNumeric]++
		default:
			classes[row.Label] = append(classes[row.Label], row)
		}
	}
	random := rand.New(rand.NewPCG(b.Seed, 0xc0a9))
	shuffle := func(rows []Row) {
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	}
	for label, rows := range classes {
		// A topic's partitions arrive in any order, which must not change the split.
		slices.SortFunc(rows, func(a, b Row) int { return cmp.Compare(a.fingerprint, b.fingerprint) })
		shuffle(rows)
		test := partSize(b.Test, len(rows), len(rows))
		dev := partSize(b.Dev, len(rows), len(rows)-test)
		corpus.Test, corpus.Dev = append(corpus.Test, rows[:test]...), append(corpus.Dev, rows[test:test+dev]...)
		classes[label] = rows[test+dev:]
	}
	for _, rows := range classes {
		size := len(rows)
		if b.Balance {
			size = cmp.Or(min(len(classes[0]), len(classes[1])), size)
		}
		b.removed[stepBalance] += len(rows) - size
		corpus.Train = append(corpus.Train, rows[:size]...)
	}
	shuffle(corpus.Train)
	shuffle(corpus.Dev)
	shuffle(corpus.Test)
}

// partSize is a share of total, but at least one, and fewer than are left.
func partSize(share float64, total, left int) int {
	if share == 0 {
		return 0
	}
	return max(min(max(int(math.Round(share*float64(total))), 1), left-1), 0)
}
