package leaks

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/recipe"
)

func TestRepair(t *testing.T) {
	for _, c := range []struct{ origin, text, want string }{
		{"dubey2019", "my 3 rd flat tyre is fun not", "my 3rd flat tyre is fun "},
		{"dubey2019", "not a bad 2 hours sarcasm", "not a bad 2 hours "},
		{"swadhin2015", "I don t mind", "I don't mind"},
		{"mine", "fun or not", "fun or not"},
	} {
		examples := []recipe.Example{{Doc: tokenize.Parse(c.text), Origin: c.origin, Sarcastic: true}}
		mended := Repair(examples)
		assert.Equal(t, c.want, mended[0].Doc.Text)
		assert.True(t, mended[0].Sarcastic)
		assert.Equal(t, c.text, examples[0].Doc.Text)
	}
}
