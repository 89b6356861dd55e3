package files

import (
	"bytes"
	"encoding/csv"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/deadpan/deadpan/internal/property"
	"github.com/deadpan/deadpan/stream/payload"
)

var tableLayouts = map[string]string{
	"clean":            "id,text,label\n1,\"a, \"\"b\"\"\nc\",1\n2,d,0\n",
	"European Excel":   "\uFEFFID;Text;Label\r\n1;\"a, \"\"b\"\"\r\nc\";1\r\n2;d;0\r\n;;\r\n",
	"Excel for Mac":    "id,text,label\r1,\"a, \"\"b\"\"\nc\",1\r2,d,0",
	"tabs":             "id\ttext\tlabel\n1\t\"a, \"\"b\"\"\nc\"\t1\n2\td\t0\n",
	"title and totals": "sep=|\nTweets||\nExported|5 March|\n\nTweet ID|Tweet Text |Sarcastic\n1|\"a, \"\"b\"\"\nc\"|1\n  \n2|d|0\nTotal||1\n",
	"spaces":           "id, text, label\n1, \"a, \"\"b\"\"\nc\", 1\n2, d, 0\n",
	"joined files":     ",id,text,label\n0,1,\"a, \"\"b\"\"\nc\",1\n,id,text,label\n0,=\"2\",d,0,,\n",
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	for name, content := range tableLayouts {
		for _, file := range []string{"f.CSV", "f.txt"} {
			r := readFile(t, file, content)
			var got []string
			for _, post := range r.posts {
				got = append(got, post.ID, post.Text, post.Label)
			}
			assert.Equal(t, []string{"1", "a, \"b\"\nc", "1", "2", "d", "0"}, got, name, file)
			assert.Empty(t, r.rejects, name, file)
		}
	}
}

func TestStrayQuotesSwallowNoRows(t *testing.T) {
	r := readFile(t, "f.tsv", "id\ttext\n1\t\"Great\" job\n2\t\"open\n3\t5\" tall\n4\tend\"\n")
	assert.Equal(t, []string{`"Great" job`, `"open`, `5" tall`, `end"`}, r.texts())

	r = readFile(t, "f.csv", "id,text\n1,\"say \"hi\", ok\"\n2,\"open\n3,fine\n4,\"quoted\"\n5,one,too many\n6\n7,\"cut")
	assert.Equal(t, []string{"fine", "quoted"}, r.texts())
	assert.Equal(t, []string{
		"f.csv:2: the row has 3 cells, but the table has 2 columns", "f.csv:3: a quote is never closed",
		"f.csv:6: the row has 3 cells, but the table has 2 columns", "f.csv:7: the row has 1 cell, but the table has 2 columns",
		"f.csv:8: a quote is never closed",
	}, r.rejects)
	assert.Equal(t, []string{`say "hi" ok`, `say "hi"`}, readFile(t, "f.csv", "id,text\n1,\"say \"hi\" ok\"\n2,\"say \\\"hi\\\"\"\n").texts())
}

func TestARowHasALimit(t *testing.T) {
	r := readFile(t, "f.csv", "id,text\n"+strings.Repeat(",", 2*maxColumns)+"\n2,b\n")
	assert.Equal(t, []string{"b"}, r.texts())
	assert.Regexp(t, "f.csv:2: .*limit", r.rejects)
}

func TestTablesWithoutAKnownHeader(t *testing.T) {
	assert.Equal(t, []string{"a, b", "c"}, readFile(t, "f.csv", "Tweet\na, b\n\"c\"\n").texts())
	assert.Regexp(t, `--text-field`, readFile(t, "f.csv", "n,words\n1,a\n").rejects)
	assert.Equal(t, []string{"a"}, readPaths(t, Options{Payload: payload.Options{TextField: "Words"}}, "f.csv").texts())
	assert.Equal(t, []string{"words", "a"}, readPaths(t, Options{Payload: payload.Options{TextField: "2"}}, "f.csv").texts())
	assert.Regexp(t, `no column "gold"`, readPaths(t, Options{Payload: payload.Options{TextField: "words", LabelField: "gold"}}, "f.csv").rejects)
	assert.NotRegexp(t, "words", readPaths(t, Options{Payload: payload.Options{NoText: true}}, "f.csv").rejects)
}

func TestProseAndTablesAreToldApart(t *testing.T) {
	for _, prose := range []string{"first\nText, please\nyes, sure\n", "Comment, if you dare\nno, thanks\n", strings.Repeat("well, well, well\n", 5)} {
		assert.Equal(t, strings.Split(strings.TrimSpace(prose), "\n"), readFile(t, "f.txt", prose).texts())
	}
	for _, unknown := range []string{strings.Repeat("7\t0\tsome words\n", 5), "n,kind,words\n" + strings.Repeat("1,comment,some words\n", 5)} {
		r := readFile(t, "f.txt", unknown)
		assert.Empty(t, r.posts)
		assert.Regexp(t, "--text-field", r.rejects)
		assert.Contains(t, readPaths(t, Options{Payload: payload.Options{TextField: "3"}}, "f.txt").texts(), "some words")
	}
}

func TestSentiment140IsKnownWithOrWithoutAHeader(t *testing.T) {
	const rows = ";1;;NO_QUERY;ana;a;\n4;2;Mon Apr 06 22:19:45 PDT 2009;NO_QUERY;bo;b;\n"
	for _, above := range []string{"", "My export;;\n\n", "target;ids;date;flag;user;text;\n"} {
		r := readFile(t, "f.csv", above+rows)
		require.Equal(t, []string{"a", "b"}, r.texts(), above)
		assert.Equal(t, []string{"2", "bo", "twitter"}, []string{r.posts[1].ID, r.posts[1].Author, r.posts[1].Platform})
	}
}

func TestAColumnSettlesTheOrderOfItsDates(t *testing.T) {
	assert.Equal(t, "2020-03-02 09:30", readFile(t, "f.csv", "text,date\na,02-03-2020 9:30\nb,16-03-2020\n").posts[0].CreatedAt.Format("2006-01-02 15:04"))
	assert.Equal(t, time.February, readFile(t, "f.csv", "text,date\na,02/03/2020\nb,03/16/2020\n").posts[0].CreatedAt.Month())
	assert.True(t, readFile(t, "f.csv", "text,date\na,02/03/2020\nb,03/04/2020\n").posts[0].BadDate)
}

func TestGuardedCellsReadBack(t *testing.T) {
	assert.Equal(t, []string{"'=1+1", "'@ana", "'1800000000000000001", "'007", "12"},
		[]string{TextCell("=1+1"), TextCell("@ana"), IDCell("1800000000000000001"), IDCell("007"), IDCell("12")})
	property.Check(t, func(rt *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("'\"=@-01, \n\ta;é")), 1, 16, -1).Filter(func(s string) bool { return strings.TrimSpace(s) != "" })
		want := rapid.SliceOfN(text, 1, 4).Draw(rt, "texts")
		var table bytes.Buffer
		rows := [][]string{{"id", "text"}}
		for _, text := range want {
			rows = append(rows, []string{"1", TextCell(text)})
		}
		require.NoError(rt, csv.NewWriter(&table).WriteAll(rows))
		assert.Equal(rt, want, readPaths(t, Options{Stdin: &table}, "-").texts())
	})
}

func parquetSample(t testing.TB) string {
	t.Helper()
	type reference struct {
		Type string `parquet:"type"`
		ID   string `parquet:"id"`
	}
	type author struct {
		Username string `parquet:"username"`
	}
	type row struct {
		ID         int64       `parquet:"id"`
		Text       string      `parquet:"text"`
		CreatedAt  time.Time   `parquet:"created_at,timestamp(microsecond)"`
		Author     *author     `parquet:"author,optional"`
		References []reference `parquet:"referenced_tweets,list"`
		Label      float64     `parquet:"label"`
	}
	var out bytes.Buffer
	day := time.Date(2019, 3, 5, 8, 0, 0, 0, time.UTC)
	require.NoError(t, parquet.Write(&out, []row{
		{1800000000000000001, "a", day, &author{"ana"}, []reference{{"quoted", "7"}, {"replied_to", "8"}}, 1},
		{2, "b", day, nil, nil, 0},
	}))
	return out.String()
}

func TestParquet(t *testing.T) {
	content := parquetSample(t)
	for _, r := range []reading{readFile(t, "f.parquet", content), readFile(t, "f.gz", compressed(t, ".gz", content))} {
		require.Equal(t, []string{"a", "b"}, r.texts(), r.rejects)
		first := r.posts[0]
		assert.Equal(t, []string{"1800000000000000001", "ana", "7", "8", "1", "2019-03-05T08:00:00Z"},
			[]string{first.ID, first.Author, first.QuoteOf, first.ReplyTo, first.Label, first.CreatedAt.Format(time.RFC3339)})
		assert.Empty(t, r.posts[1].Author+r.posts[1].QuoteOf)
	}
	assert.Regexp(t, "cut off", readFile(t, "f.parquet", content[:len(content)-20]).rejects)
}
