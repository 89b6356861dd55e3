package detector

import (
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/sharedtest"
)

// These tests hold the bundled model to its card. Run them with -v for the figures.

func checkPairs(t *testing.T, path string) {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	d, gap := load(t, Options{}), regexp.MustCompile(`\{\w*\}`)
	lines := strings.Split(strings.TrimSpace(string(data)), "\n")[1:]
	var ranked, labelled float64
	for _, line := range lines {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		sarcastic, sincere := d.Classify(gap.ReplaceAllLiteralString(cells[0], cells[1])), d.Classify(gap.ReplaceAllLiteralString(cells[0], cells[2]))
		if sarcastic.Score > sincere.Score {
			ranked++
		}
		if sarcastic.Label == Sarcastic && sincere.Label == NotSarcastic {
			labelled++
		}
	}
	t.Logf("of %d pairs, %v are in the right order and %v have both labels right", len(lines), ranked, labelled)
	assert.GreaterOrEqual(t, ranked/float64(len(lines)), 0.85)
	assert.GreaterOrEqual(t, labelled/float64(len(lines)), 0.5)
}

func TestOwnNumberPairs(t *testing.T) { checkPairs(t, "testdata/number-pairs.tsv") }

func TestHeldOutNumberPairs(t *testing.T) {
	checkPairs(t, sharedtest.Path(t, "cases", "number-pairs.tsv"))
}

func TestFewOrdinaryPostsAreFlagged(t *testing.T) {
	d, rows, flagged := load(t, Options{}), sharedtest.Corpus(t, "en/ordinary-test"), 0.0
	for _, row := range rows {
		if d.Classify(row.Text).Label == Sarcastic {
			flagged++
		}
	}
	assert.LessOrEqual(t, flagged/float64(len(rows)), 0.055)
}

func TestHarmlessEditsKeepTheLabel(t *testing.T) {
	d, rows := load(t, Options{}), sharedtest.Corpus(t, "en/dev")
	for name, edit := range map[string]func(string) string{
		"a link":         func(text string) string { return text + " https://t.co/aB3dE5fG7h" },
		"a mention":      func(text string) string { return "@someone " + text },
		"double spaces":  strings.NewReplacer(" ", "  ").Replace,
		"spaced marks":   strings.NewReplacer(", ", " , ", "! ", " ! ", ". ", " . ").Replace,
		"the apostrophe": strings.NewReplacer("'", "’", "’", "'").Replace,
	} {
		flipped := 0
		for _, row := range rows {
			if d.Classify(row.Text).Label != d.Classify(edit(row.Text)).Label {
				flipped++
			}
		}
		t.Logf("%s flips %d of %d labels", name, flipped, len(rows))
		assert.Less(t, flipped*100, len(rows), name)
	}
}

func TestTopEvidenceMattersMoreThanARandomWord(t *testing.T) {
	explaining, plain, random := load(t, Options{Explain: true}), load(t, Options{}), rand.New(rand.NewPCG(1, 2))
	var posts, withoutTop, withoutRandom float64
	for _, row := range sharedtest.Corpus(t, "en/dev") {
		r := explaining.Classify(row.Text)
		if !r.Scored || r.Score < r.Threshold || len(r.Evidence) == 0 {
			continue
		}
		runes, top, words := []rune(r.Text), r.Evidence[0], strings.Fields(r.Text)
		words[random.IntN(len(words))] = ""
		posts++
		withoutTop += r.Score - plain.Classify(string(runes[:top.Start])+" "+string(runes[top.End:])).Score
		withoutRandom += r.Score - plain.Classify(strings.Join(words, " ")).Score
	}
	t.Logf("in %v flagged posts the score falls by %.3f without the top evidence, %.3f without a random word", posts, withoutTop/posts, withoutRandom/posts)
	assert.Greater(t, withoutTop, 3*withoutRandom)
}

func BenchmarkClassify(b *testing.B) {
	rows := sharedtest.Corpus(b, "en/ordinary-dev")
	for name, options := range map[string]Options{"default": {}, "english": {Lang: "en"}, "explain": {Explain: true}} {
		b.Run(name, func(b *testing.B) {
			session, i := load(b, options).NewSession(), 0
			for b.Loop() {
				session.Classify(Post{Text: rows[i%len(rows)].Text})
				i++
			}
		})
	}
}
