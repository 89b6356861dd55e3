package tokenize

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"
)

var kindMarks = [...]string{Word: "w", Hashtag: "h", Mention: "m", Link: "l", Emoji: "e", Emoticon: "o", Number: "n", Punctuation: "p"}

func describe(text string) string {
	doc := Parse(text)
	var parts []string
	for i, token := range doc.Tokens {
		parts = append(parts, kindMarks[token.Kind]+"="+doc.Raw(i))
	}
	return strings.Join(parts, " ")
}

func forms(text string) (all []string) {
	doc := Parse(text)
	for i := range doc.Tokens {
		all = append(all, doc.Form(i))
	}
	return all
}

func TestTokens(t *testing.T) {
	for text, want := range map[string]string{
		"படம் சூப்பர் #கிண்டல்":     "w=படம் w=சூப்பர் h=#கிண்டல்",
		"brilliant🙄🙄#sarcasm 🤦🏽‍♀️": "w=brilliant e=🙄 e=🙄 h=#sarcasm e=🤦🏽‍♀️",
		"ȺȺȺ's":                       "w=ȺȺȺ's",
		"ok :) :-((( ;P -_- <3 (: ^^": "w=ok o=:) o=:-((( o=;P o=-_- o=<3 o=(: o=^^",
		"note:Dave <30":               "w=note p=: w=Dave p=< n=30",
		"see (https://a.example/x_(y)), www.b.de/c.":  "w=see p=( l=https://a.example/x_(y) p=) p=, l=www.b.de/c p=.",
		"thishttp://t.co/a1 fine.thanks bit.ly/2x":    "w=this l=http://t.co/a1 w=fine p=. w=thanks l=bit.ly/2x",
		"cut https://t.c… https…":                     "w=cut l=https://t.c… l=https…",
		"@a-b.bsky.social. @ana@m.example hi @bo: yo": "m=@a-b.bsky.social p=. l=@ana@m.example w=hi m=@bo p=: w=yo",
		"wow!!! ?! 1️⃣ 🇮🇳🇬🇧":                          "w=wow p=!!! p=? p=! e=1️⃣ e=🇮🇳 e=🇬🇧",
		"45mins 4ever 2024-01-02 twenty-five days":    "n=45 w=mins w=4ever w=2024-01-02 n=twenty-five w=days",
		"\u200b\u00a0\t":                              "",
	} {
		assert.Equal(t, want, describe(text))
	}
}

func TestSpellingsOfOneTextGiveOneForm(t *testing.T) {
	want := []string{"i", "dont", "soo", "care", "!!", "..", "👍"}
	for _, text := range []string{
		"I don't sooooo care!!!... 👍", "i DON’T soo  care ! ! … 👍🏽", "I don ’ t SOOO care !! . . . 👍", "I do n't soo care!!.. 👍️", "I dont soo care!!..👍",
	} {
		assert.Equal(t, want, forms(text), text)
	}
}

func TestDecomposedTextGivesTheComposedForms(t *testing.T) {
	const text = "Café #Señor நொடி போ கௌரவம் ஔவை കൊച്ചി പോയി കൌതുകം"
	assert.NotEqual(t, text, norm.NFD.String(text))
	assert.Equal(t, forms(text), forms(norm.NFD.String(text)))
}

func TestLetterCase(t *testing.T) {
	var cases []Case
	for _, token := range Parse("so So SO I EXTRAORDINARy EXTRAORDINARY DON'T படம்").Tokens {
		cases = append(cases, token.Case)
	}
	assert.Equal(t, []Case{Lower, Capitalised, Upper, Capitalised, Capitalised, Upper, Upper, Uncased}, cases)
}

func TestDecodeEntities(t *testing.T) {
	for text, want := range map[string]string{
		"rain &amp; no coat &lt;3 it&#39;s fine": "rain & no coat <3 it's fine",
		"&amp;lt; once":                          "&lt; once",
		"a.example/?x=1&copy=2 R&D &notice; &":   "a.example/?x=1&copy=2 R&D &notice; &",
	} {
		assert.Equal(t, want, DecodeEntities(text))
	}
}

// Stored models are keyed by these hashes: a change needs a new Version and a
// migration.
func TestHashIsPinned(t *testing.T) {
	assert.Equal(t, [...]uint64{0xbdde6305e54cc1f8, 0xbdb31ebf1d045d83}, [...]uint64{Hash("great"), Hash("extraordinary")})
}

// checkDoc holds for any text. It also ties the short cut for plain words to
// the general path.
func checkDoc(t *testing.T, text string) {
	doc := Parse(text)
	var end int32
	numbers := 0
	for i, token := range doc.Tokens {
		if token.Start < end || token.End <= token.Start || token.Hash != Hash(doc.Form(i)) ||
			token.Kind == Word && token.Case != letterCase(doc.Raw(i)) {
			t.Fatalf("token %d of %q is %+v", i, text, token)
		}
		end = token.End
		if token.Kind == Number {
			require.Less(t, numbers, len(doc.Quantities), text)
			q := doc.Quantities[numbers]
			if int(q.Token) != i || q.Start > token.Start || q.End < token.End || math.IsInf(q.Value, 0) || math.IsNaN(q.Value) {
				t.Fatalf("quantity of token %d of %q is %+v", i, text, q)
			}
			numbers++
		}
	}
	require.Len(t, doc.Quantities, numbers, text)
}

var pieces = append(strings.Fields(`a b aa AAA great Extraordinary o 1 20 545 0 , . : - − / $ % # @ ' ’ _ ! ( ) < 3 http :// www com n't s
	two half an hundred and hour h m k am pm at minus 🙄 é த ° …`), " ", " ", " ", " ", "\n", "\xff", "\ufe0f", "\u200d")

func TestRandomTextsKeepTheInvariants(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkDoc(t, text.String())
	}
}

// A quadratic scan of any of these would outlast the test's time limit.
func TestLongRepeats(t *testing.T) {
	for _, piece := range []string{"!", "🙃", "a.", "a'", "1,", "1h", "#", "#1", "@a", "@a-", "-_", "a ' s", "two ", "🇮", "&a", "http://("} {
		text := strings.Repeat(piece, 50_000)
		tokens := Parse(DecodeEntities(text) + " #sarcasm").Tokens
		assert.Equal(t, Hashtag, tokens[len(tokens)-1].Kind, piece)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("RT @a: only $2,450.50 &amp; a 1.5hr queue at 4:30am :( 🙄 #not https://t.co/x")
	f.Add(strings.Join(pieces, ""))
	f.Fuzz(func(t *testing.T, text string) { checkDoc(t, DecodeEntities(text)) })
}

func BenchmarkParse(b *testing.B) {
	for _, piece := range []string{"@AirNorth Wonderful, only 6 hours on hold and I don't mind at all 🙄 #travel https://t.co/aB3dE5fG7h ", "a.", "1h", "@a-", "#1"} {
		for name, repeats := range map[string]int{"once": 1, "10000x": 10_000} {
			b.Run(piece[:2]+"/"+name, func(b *testing.B) {
				text, doc := strings.Repeat(piece, repeats), new(Doc)
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					doc.Parse(text)
				}
			})
		}
	}
}
