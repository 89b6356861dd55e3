package labeltag

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/tokenize"
)

func strip(set *Set, text string) (Verdict, string) {
	doc := tokenize.Parse(text)
	verdict := set.Strip(doc)
	var forms []string
	for i := range doc.Tokens {
		forms = append(forms, doc.Form(i))
	}
	return verdict, strings.Join(forms, " ")
}

func TestStrip(t *testing.T) {
	for _, c := range []struct {
		text    string
		verdict Verdict
		left    string
	}{
		{"Adore cold showers #SARCASM", Sarcastic, "adore cold showers"},
		{"Adore cold showers #not #mondays 🙃", Sarcastic, "adore cold showers mondays 🙃"},
		{"Adore it #not!", Sarcastic, "adore it !"},
		{"@ana #sarcasm Best day", Sarcastic, "@user best day"},
		{"Best day. #sarcasm Going home", Sarcastic, "best day . going home"},
		{"Best day #fail#sarcasm https://t.co/a", Sarcastic, "best day fail <link>"},
		{"Good soup #notsarcastic", Sincere, "good soup"},
		{"Good soup #notsarcastic #not", Sarcastic, "good soup"},
		{"Our class on #sarcasm starts Monday", Untagged, "our class on starts monday"},
		{"Our class on #sarcasm Starts Monday", Untagged, "our class on starts monday"},
		{"#Sarcasm is like salt", Untagged, "is like salt"},
		{"Do you get #sarcasm?", Untagged, "do you get ?"},
		{"I am #not going out", Untagged, "i am not going out"},
		{"new #notebook", Untagged, "new notebook"},
		{"so fun #irony #SarcasticTweet #ironman", Untagged, "so fun ironman"},
		{"so fun#sarcasm", Untagged, "so fun"},
	} {
		verdict, left := strip(Default, c.text)
		assert.Equal(t, c.verdict, verdict, c.text)
		assert.Equal(t, c.left, left, c.text)
	}
}

func TestStripKeepsQuantitiesWithTheirTokens(t *testing.T) {
	doc := tokenize.Parse("#sarcasm Only 6 hours")
	Default.Strip(doc)
	require.Len(t, doc.Quantities, 1)
	assert.Equal(t, "6", doc.Raw(int(doc.Quantities[0].Token)))
}

func TestClosingTagAfterManyEmoji(t *testing.T) {
	assert.Equal(t, Sarcastic, Default.Strip(tokenize.Parse(strings.Repeat("🙃", 20_000)+"#sarcasm")))
}

func TestOwnLists(t *testing.T) {
	set, err := NewSet([]string{"#YeahRight"}, []string{})
	require.NoError(t, err)
	verdict, left := strip(set, "So fun #yeahright")
	assert.Equal(t, Sarcastic, verdict)
	assert.Equal(t, "so fun", left)
	verdict, left = strip(set, "So fun #sarcasm")
	assert.Equal(t, Untagged, verdict)
	assert.Equal(t, "so fun", left, "a model still must not see it")

	_, err = NewSet([]string{"two words"}, nil)
	require.ErrorContains(t, err, "not one hashtag")
	_, err = NewSet(nil, []string{"not"})
	require.ErrorContains(t, err, "both lists")
}
