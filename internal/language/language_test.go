package language

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/tokenize"
)

func identify(text, hint string) Language { return Identify(tokenize.Parse(text), hint) }

func samples(tb testing.TB, language Language) []string {
	tb.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", language.String()+".txt"))
	require.NoError(tb, err)
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

// The table is learned and some samples are close calls, so one in twenty may go wrong.
func TestSamples(t *testing.T) {
	for want := range Other + 1 {
		texts := samples(t, want)
		var wrong []string
		for _, text := range texts {
			if got := identify(text, ""); got != want {
				wrong = append(wrong, got.String()+": "+text)
			}
		}
		assert.LessOrEqual(t, len(wrong), len(texts)/20, "want %v, got %q", want, wrong)
	}
}

func TestClearTextBeatsEveryHint(t *testing.T) {
	for text, want := range map[string]Language{
		"I just love it when the train is late again":            English,
		"indha padam romba nalla irukku, ellarum poi paarunga":   Tamil,
		"ee padam valare nannayittund, ellarum poyi kaanuka":     Malayalam,
		"no tengo ganas de hacer nada hoy, estoy muy cansada":    Other,
		"இந்த படம் ரொம்ப நல்லா இருக்கு":                          Tamil,
		"ഈ സിനിമ വളരെ നന്നായിട്ടുണ്ട്":                           Malayalam,
		"また電車が遅れてる":                                              Other,
		"😂😂😂":                                                    English,
		"@user #buenosdias https://example.com/la-casa-de-papel": English,
		"": English,
	} {
		for _, hint := range []string{"", "en", "ta", "ml", "es", "in", "tl", "und"} {
			assert.Equal(t, want, identify(text, hint), "%q with hint %q", text, hint)
		}
	}
}

func TestShortPostNeedsHint(t *testing.T) {
	assert.Equal(t, English, identify("muchas gracias", ""))
	assert.Equal(t, English, identify("muchas gracias", "und"))
	assert.Equal(t, Other, identify("muchas gracias", "es"))
	assert.Equal(t, English, identify("thank you", "es"))
}

func TestFacesAreNoLanguage(t *testing.T) {
	for _, face := range []string{`¯\_(ツ)_/¯`, "ಠ_ಠ", "(ノಠ益ಠ)ノ彡┻━┻", "(ΦωΦ)", "ㅠㅠ", "щ(ﾟДﾟщ)", "(๑•̀ㅂ•́)و✧", "ლ(ಠ益ಠლ)", "(ﾉ◕ヮ◕)ﾉ*:･ﾟ✧", "ヽ(°〇°)ﾉ"} {
		assert.Equal(t, English, identify(face, ""), face)
		assert.Equal(t, English, identify("why "+face, ""), face)
	}
}

func TestLongPosts(t *testing.T) {
	for want, text := range map[Language]string{
		English: "this is the best thing that you have ever said ",
		Tamil:   "romba nalla irukku ",
		Other:   "muchas gracias por todo ",
	} {
		for _, repeats := range []int{1, 12, 32, 33, 43, 44, 1000} {
			assert.Equal(t, want, identify(strings.Repeat(text, repeats), ""), "%d × %q", repeats, text)
		}
	}
	assert.Equal(t, Other, identify(strings.Repeat("@a 😂 ", 200)+"muchas gracias por todo", ""))
}

func TestHinted(t *testing.T) {
	for code, want := range map[string]Language{
		"en": English, "EN-gb": English, "en_US": English, "ta": Tamil, "ta-Latn": Tamil, "tam": Tamil,
		"ml": Malayalam, "ml-IN": Malayalam, "pt-BR": Other, "in": Other, "fil": Other, "qu": Other,
	} {
		got, ok := hinted(code)
		assert.True(t, ok, code)
		assert.Equal(t, want, got, code)
	}
	for _, code := range []string{"", "und", "zxx", "qme", "qht", "art", "xx-lc", "NaN", "null", "e", "12", "-", "é"} {
		_, ok := hinted(code)
		assert.False(t, ok, code)
	}
}

func TestNoAllocation(t *testing.T) {
	docs := []*tokenize.Doc{tokenize.Parse(strings.Repeat("Ⱥ", 32) + " " + strings.Repeat("ab", 500))}
	for language := range Other + 1 {
		for _, text := range samples(t, language) {
			docs = append(docs, tokenize.Parse(text))
		}
	}
	assert.Zero(t, testing.AllocsPerRun(3, func() {
		for _, doc := range docs {
			Identify(doc, "pt-BR")
		}
	}))
}

func FuzzShortCutChangesNoAnswer(f *testing.F) {
	for language := range Other + 1 {
		for _, text := range samples(f, language) {
			f.Add(text, "")
			f.Add("I have been waiting for this all of my life "+text, []string{"en", "ta", "ml", "es"}[language])
		}
	}
	f.Fuzz(func(t *testing.T, text, hint string) {
		doc := tokenize.Parse(text)
		evidence := bundled().weigh(doc)
		require.Equal(t, evidence.decide(hint), Identify(doc, hint))
	})
}
