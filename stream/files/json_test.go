package files

import (
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/stream/payload"
)

const (
	postA = `{"id":"1","text":"a \"}\\"}`
	postB = `{"id":"2","text":"b"}`
	postC = `{"id":"3","text":"c"}`
)

var textsABC = []string{`a "}\`, "b", "c"}

var jsonLayouts = map[string]string{
	"lines":           postA + "\n" + postB + "\n" + postC + "\n",
	"CRLF and blanks": "\uFEFF\r\n" + postA + "\r\n  \r\n" + postB + "\r\n" + postC + "\r\n\r\n",
	"CR":              postA + "\r" + postB + "\r" + postC + "\r",
	"concatenated":    postA + postB + " " + postC,
	"array":           "[" + postA + "," + postB + "," + postC + "]",
	"array by lines":  "[\n" + postA + ",\n" + postB + ",\n" + postC + ",\n]\n",
	"two arrays":      "[" + postA + "]\n[[" + postB + "," + postC + "]]\n",
	"pretty":          postA + "\n{\n  \"x\": [\n    {}\n  ],\n  \"text\": \"b\"\n}\n" + postC,
	"flat page":       "{\"data\":[\n" + postA + ",\n" + postB + ",\n" + postC + "\n]}",
	"with lengths":    "28\r\n" + postA + "\r\n23\r\n" + postB + "\r\n23\r\n" + postC + "\r\n",
	"script":          "window.YTD.tweets.part1 = [" + postA + "," + postB + "," + postC + "];",
}

func TestJSONLayouts(t *testing.T) {
	for name, content := range jsonLayouts {
		r := readFile(t, "posts.json", content)
		assert.Equal(t, textsABC, r.texts(), name)
		assert.Empty(t, r.rejects, name)
		if name != "with lengths" && name != "CR" { // the first needs its name, and the second a whole line
			slow := readPaths(t, Options{Stdin: iotest.OneByteReader(strings.NewReader(content))}, "-")
			assert.Equal(t, textsABC, slow.texts(), name)
		}
	}
}

func TestPostsWithoutIDsGetDifferentPlaces(t *testing.T) {
	r := readFile(t, "f.json", "[{\"text\":\"a\"},{\"text\":\"b\"},\n{\"posts\":[{\"text\":\"c\"},{\"text\":\"d\"}]}]")
	var ids []string
	for _, post := range r.posts {
		ids = append(ids, post.ID)
	}
	assert.Equal(t, []string{"f.json:1", "f.json:1:15", "f.json:2#1", "f.json:2#2"}, ids)
}

func TestDamageCostsOnlyItsRecord(t *testing.T) {
	huge := `{"text":"x","pad":"` + strings.Repeat("x", payload.MaxRecordBytes+readBytes) + `"}`
	deep := strings.Repeat(`{"a":`, 1000) + "1" + strings.Repeat("}", 1000)
	for bad, cause := range map[string]string{
		`{"id":"9","text":`: "cut off", `{"id":"9","text":"half`: "cut off", `{"id":"9","user":{"id":1}`: "cut off", `{"id":"9","a":[1,`: "cut off",
		"HTTP 420": "not a JSON object", `"words"`: "not a JSON object", "[1,2]": "2 items", "{\"text\":\"caf\xe9\"}": "--encoding",
		huge: "larger than the limit", deep: "nested deeper", strings.Repeat(`{"a":`, 1000): "nested deeper",
	} {
		r := readFile(t, "f.jsonl", postA+"\n"+bad+"\n"+postB+"\n"+postC+"\n")
		assert.Equal(t, textsABC, r.texts(), "%.40s", bad)
		assert.Equal(t, []string{"f.jsonl:1", "f.jsonl:3", "f.jsonl:4"}, r.places(), "%.40s", bad)
		require.Len(t, r.rejects, 1, "%.40s", bad)
		assert.Regexp(t, "^f.jsonl:2: .*"+cause, r.rejects[0])
	}
	for _, content := range []string{
		"[" + postA + "," + huge + "," + postB + "," + postC + "]",
		"[" + postA + "," + deep + "," + postB + "," + postC + "]",
		"[" + postA + ",null," + postB + "," + postC + "]",
		"[\n  " + postA + ",\n  {\n    \"text\": \"half\n    \"user\": {\n    }\n  },\n  " + postB + ",\n  " + postC + "\n]",
		"[" + postA + "," + postB + "," + postC,
		"[" + postA + "," + postB + "," + postC + `,{"text":"half`,
	} {
		r := readFile(t, "f.json", content)
		assert.Equal(t, textsABC, r.texts(), "%.80s", content)
		assert.Len(t, r.rejects, 1, "%.80s", content)
	}
}

func TestJSONWithABadFirstLineIsNotTakenForText(t *testing.T) {
	r := readFile(t, "part-0002", `of a record"}`+"\n"+jsonLayouts["lines"])
	assert.Equal(t, textsABC, r.texts())
	assert.Len(t, r.rejects, 1)
}

func TestPlainText(t *testing.T) {
	r := readFile(t, "f.txt", "[sighs] text, again\r\n\r\n  \n{\"text\":\"as typed\"}\ncaf\xe9\nlast")
	assert.Equal(t, []string{"[sighs] text, again", `{"text":"as typed"}`, "last"}, r.texts())
	assert.Equal(t, []string{"f.txt:1", "f.txt:4", "f.txt:6"}, r.places())
	require.Len(t, r.rejects, 1)
	assert.Regexp(t, "^f.txt:5: .*--encoding", r.rejects[0])
}

func TestEncodings(t *testing.T) {
	assert.Equal(t, []string{"é"}, readFile(t, "f.txt", "\xff\xfe\xe9\x00\n\x00").texts())
	assert.Regexp(t, "--encoding", readFile(t, "f.txt", "n\x00o\x00 \x00m\x00a\x00r\x00k\x00").rejects)

	writeFiles(t, "f.csv", "id,text\n1,caf\xe9\n2,\x81\n")
	for name, want := range map[string]int{"utf-8": 0, "latin-1": 1, "windows-1252": 1, "shift_jis": 0} {
		encoding, err := ParseEncoding(name)
		require.NoError(t, err)
		r := readPaths(t, Options{Encoding: encoding}, "f.csv")
		assert.Equal(t, []string{"café"}[:want], append([]string{}, r.texts()...), name)
		assert.Len(t, r.rejects, 2-want, name)
	}
}
