package language

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deadpan/deadpan/internal/sharedtest"
	"github.com/deadpan/deadpan/internal/tokenize"
)

func readCorpus(tb testing.TB, name string) (texts []string) {
	tb.Helper()
	for _, row := range sharedtest.Corpus(tb, name) {
		texts = append(texts, tokenize.DecodeEntities(row.Text))
	}
	return texts
}

func TestCorporaReachTheirModel(t *testing.T) {
	for _, corpus := range []struct {
		name  string
		want  Language
		share float64
	}{
		{"en/test-ghosh", English, 0.995},
		{"en/test-isarcasm", English, 0.995},
		// These files also hold comments in English, Hindi and each other's language.
		{"tamil/dev", Tamil, 0.9},
		{"malayalam/dev", Malayalam, 0.9},
	} {
		t.Run(corpus.name, func(t *testing.T) {
			texts := readCorpus(t, corpus.name)
			var shares [Other + 1]float64
			for _, text := range texts {
				shares[Identify(tokenize.Parse(text), "")] += 1 / float64(len(texts))
			}
			t.Logf("shares of English, Tamil, Malayalam and Other: %.4f", shares)
			assert.Greater(t, shares[corpus.want], corpus.share)
		})
	}
}
