package files

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/stream"
)

func TestContainersAreToldByTheirContent(t *testing.T) {
	lines := jsonLayouts["lines"]
	for name, content := range map[string]string{
		"f.gz": compressed(t, ".gz", postA+"\n") + compressed(t, ".gz", postB+postC), "f.zst": compressed(t, ".zst", lines),
		"f.bz2": compressed(t, ".bz2", lines), "gzip.jsonl": compressed(t, ".gz", lines), "my.target.gz": lines,
		"f.zip": zipped(t, "z/c.json", postC, "a.json", postA, "__MACOSX/._a.json", "\x00\x05", "b.json.gz", compressed(t, ".gz", postB)),
		"f.tgz": compressed(t, ".gz", tarred(t, "./a.json.bz2", compressed(t, ".bz2", postA), "b.zip", zipped(t, "b", postB), "c.csv", "text\nc")),
	} {
		r := readFile(t, name, content)
		assert.Equal(t, textsABC, r.texts(), name)
		assert.Empty(t, r.rejects, name)
	}
	assert.Equal(t, []string{"f.zip/in/a.json:1"}, readFile(t, "f.zip", zipped(t, "in/a.json", postA)).places())
	assert.Regexp(t, "save the sheet as CSV", readFile(t, "f.xlsx", zipped(t, "xl/workbook.xml", "")).rejects)
}

func TestAFolderIsReadInOrderPastDamage(t *testing.T) {
	writeFiles(t, "in/3/c.log", postC, "in/1.json", postA, "in/2.json.gz", "\x1f\x8b damaged", "in/2.zip", "PK\x03\x04 damaged", "in/2b.txt", "b",
		"in/README.txt", "words", "in/photo.jpg", "\xff\xd8\x00\x00", "in/.hidden.json", postA, "in/empty.csv", "")
	r := readPaths(t, Options{}, "in")
	assert.Equal(t, textsABC, r.texts())
	require.Len(t, r.rejects, 2)
	assert.Contains(t, r.rejects[0], "2.json.gz")
	assert.Contains(t, r.rejects[1], "2.zip")
	_, err := Open([]string{"in", "missing.json"}, Options{})
	assert.ErrorContains(t, err, "missing.json")
}

func TestACutArchiveGivesItsWholeRecords(t *testing.T) {
	for name, row := range map[string]string{"f.jsonl.gz": `{"text":"post %d."}`, "f.csv.gz": "1,post %d.", "f.txt.gz": "post %d."} {
		var content strings.Builder
		if name == "f.csv.gz" {
			content.WriteString("id,text\n")
		}
		for i := range 20_000 {
			fmt.Fprintf(&content, row+"\n", i)
		}
		packed := compressed(t, ".gz", content.String())
		r := readFile(t, name, packed[:len(packed)*3/4])
		require.Greater(t, len(r.posts), 5000, name)
		last := r.posts[len(r.posts)-1]
		assert.Equal(t, fmt.Sprintf("post %d.", len(r.posts)-1), last.Text)
		assert.Equal(t, []string{fmt.Sprintf("%s:%d: the file is cut off", name, last.Place.Number+1)}, r.rejects)
	}
}

func TestPackingHasLimits(t *testing.T) {
	content := postA
	for range MaxPacking + 1 {
		content = compressed(t, ".gz", content)
	}
	assert.Regexp(t, "nested deeper", readFile(t, "f.gz", content).rejects)

	b := budget{source: &Source{ctx: t.Context()}, read: 1000}
	require.NoError(t, b.spend(freeExpansion+1000*DefaultMaxExpansion))
	assert.ErrorContains(t, b.spend(DefaultMaxExpansion), "--max-expansion")
}

func accountArchive() []string {
	const long = "It opens with enough words to be told from the rest of its thread, number"
	tweet := func(id, second, text string) string {
		return `{"tweet" : {"id_str":"` + id + `","created_at":"Tue Mar 05 08:00:` + second + ` +0000 2019","full_text":"` + text + `"}}`
	}
	note := func(id, second, text string) string {
		return `{"noteTweet":{"noteTweetId":"` + id + `","createdAt":"2019-03-05T08:00:` + second + `.000Z","core":{"text":"` + text + `"}}}`
	}
	return []string{
		"data/tweets.js", "window.YTD.tweets.part0 = [" + tweet("1", "00", "@bo "+long+" two &amp;… https://t.co/a") + "," +
			tweet("2", "00", long+" one…") + "," + tweet("3", "01", "It opens") + "]",
		"data/twitter-circle-tweet.js", "window.YTD.twitter_circle_tweet.part0 = [" + tweet("4", "20", "secret "+long+"…") + "]",
		"data/deleted-tweets.js", "window.YTD.deleted_tweets.part0 = [" + tweet("5", "30", "secret") + "]",
		"data/direct-messages.js", `window.YTD.direct_messages.part0 = [{"dmConversation":{"messages":[{"messageCreate":{"text":"secret"}}]}}]`,
		"data/note-tweet.js", "window.YTD.note_tweet.part0 = [" + note("91", "00", long+" one, whole") + "," + note("92", "01", long+" two & whole") + "," +
			note("93", "20", "secret "+long+" whole") + "," + note("94", "50", "a note alone") + "]",
		"data/account.js", `window.YTD.account.part0 = [{"account":{"accountId":"7","username":"ana","email":"secret"}}]`,
		"data/like.js", `window.YTD.like.part0 = [{"like":{"tweetId":"8","fullText":"liked"}}]`,
		"data/manifest.js", "window.__THAR_CONFIG = {}", "data/README.txt", "words", "Your archive.html", "<html>", "assets/js/main.js", "(function(){})()",
	}
}

func TestAnAccountArchiveGivesEachPublicTweetOnceAndWhole(t *testing.T) {
	members := accountArchive()
	fromZip, fromTar := readFile(t, "a.zip", zipped(t, members...)), readFile(t, "a.tar", tarred(t, members...))
	writeFiles(t, members...)
	scripts := []string{members[0], members[2], members[8], members[10]}
	for _, r := range []reading{fromZip, fromTar, readPaths(t, Options{}, "."), readPaths(t, Options{}, scripts...)} {
		var got []string
		for _, post := range r.posts {
			got = append(got, post.ID+" "+post.Author+" "+post.Text[max(0, len(post.Text)-12):])
		}
		assert.Equal(t, []string{"1 ana  two & whole", "2 ana r one, whole", "3 ana It opens", "94 ana a note alone"}, got)
		assert.Empty(t, r.rejects)
	}
}

func TestAPipeIsAnsweredAtOnceAndCanBeInterrupted(t *testing.T) {
	for _, line := range []string{postB + "\n", "words\n", "id,text\n1,b\n"} {
		reader, writer := io.Pipe()
		source, err := Open([]string{"-"}, Options{Stdin: reader})
		require.NoError(t, err)
		go func() { _, _ = io.WriteString(writer, line) }()
		var batch stream.Batch
		require.NoError(t, source.Read(t.Context(), &batch))
		assert.Len(t, batch.Messages, 1)

		ctx, cancel := context.WithCancel(t.Context())
		go cancel()
		batch.Reset()
		require.ErrorIs(t, source.Read(ctx, &batch), context.Canceled)
		source.Close()
		require.NoError(t, writer.Close())
	}
}

func TestASourceResumesAtAnyPosition(t *testing.T) {
	writeFiles(t, append(accountArchive(), "a.jsonl", jsonLayouts["CRLF and blanks"]+"bad", "z.zip", zipped(t, "a.csv", tableLayouts["clean"], "b.txt", "x\ny"))...)
	read := func(after Position) (values []string, positions []Position) {
		source, err := Open([]string{"."}, Options{BatchSize: 1, After: after})
		require.NoError(t, err)
		defer source.Close()
		for {
			var batch stream.Batch
			if err := source.Read(t.Context(), &batch); err != nil {
				require.ErrorIs(t, err, io.EOF)
				return values, positions
			}
			values = append(values, batch.Messages[0].Place.String()+string(batch.Messages[0].Value))
			positions = append(positions, PositionOf(&batch))
		}
	}
	all, positions := read(Position{})
	require.Greater(t, len(all), 12)
	for i, position := range positions {
		rest, _ := read(position)
		assert.Equal(t, all[i+1:], append([]string{}, rest...))
	}
}
