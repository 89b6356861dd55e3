package postag

import (
	"strings"
	"testing"

	"github.com/jdkato/prose/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/tokenize"
)

func nounPhraseWords(text string) string {
	doc := tokenize.Parse(text)
	var words []string
	for _, span := range NewTagger().NounPhraseWords(doc) {
		words = append(words, string(span.AppendForm(nil, doc)))
	}
	return strings.Join(words, " ")
}

func TestThePapersNounPhraseLists(t *testing.T) {
	assert.Equal(t, "phone awesome battery backup hours", nounPhraseWords("This phone has an awesome battery back-up of 2 hours"))
	assert.Equal(t, "meetings way birthday weekend", nounPhraseWords("8:30 am meetings are the best way to start birthday weekend"))
}

func TestMarksAndAddressesAreNoNouns(t *testing.T) {
	assert.Equal(t, "train", nounPhraseWords("@rail the train is late!!! 🙄 :) https://example.com/a ~"))
	assert.Empty(t, nounPhraseWords(""))
}

func TestTagsAgreeWithProse(t *testing.T) {
	const text = "The engineers quietly replaced a broken pump in 1998 , and nobody at the station has thanked them since . " +
		"She will happily wait 40 minutes for cold coffee because patience builds character ."
	theirs, err := prose.NewDocument(text, prose.WithExtraction(false), prose.WithSegmentation(false))
	require.NoError(t, err)
	var want []Tag
	for _, token := range theirs.Tokens() {
		want = append(want, Tag(token.Tag))
	}
	assert.Equal(t, want, NewTagger().Tag(tokenize.Parse(text)))
}

func TestContractionsTakeTheTagOfTheirFirstPart(t *testing.T) {
	for _, text := range []string{"We don't work", "We don’t work", "We do n't work"} {
		assert.Equal(t, []Tag{"PRP", "VBP", "VB"}, NewTagger().Tag(tokenize.Parse(text)), text)
	}
}

func FuzzEveryTokenGetsOneTag(f *testing.F) {
	for _, seed := range []string{"ȺȺȺ's", "a-b-c- -d n't 's #x's I'd've", "\xff'\xfe", strings.Repeat("a-", 500) + "!!!"} {
		f.Add(seed)
	}
	tagger := NewTagger()
	f.Fuzz(func(t *testing.T, text string) {
		doc := tokenize.Parse(text)
		require.Len(t, tagger.Tag(doc), len(doc.Tokens))
		for _, span := range tagger.NounPhraseWords(doc) {
			span.AppendForm(nil, doc)
		}
	})
}
