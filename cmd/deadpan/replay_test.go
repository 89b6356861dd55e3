package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/stream/broker/brokertest"
)

type jsonRecord map[string]any

func parseRecords(t *testing.T, lines string) (records []jsonRecord) {
	t.Helper()
	for line := range strings.Lines(lines) {
		var record jsonRecord
		require.NoError(t, json.Unmarshal([]byte(line), &record), line)
		records = append(records, record)
	}
	return records
}

func (r jsonRecord) pick(fields ...string) (values []any) {
	for _, field := range fields {
		values = append(values, r[field])
	}
	return values
}

// sourceless leaves out the one field that differs between interfaces.
func sourceless(records []jsonRecord) []jsonRecord {
	for _, record := range records {
		delete(record, "source")
	}
	return records
}

// inFolderWith moves the test to a new folder that holds one file.
func inFolderWith(t *testing.T, name, content string) {
	t.Helper()
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile(name, []byte(content), 0o644))
}

func contentOf(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(content)
}

const mixedPayloads = `{"id_str":"101","truncated":true,"text":"Lovely, the lift is…","extended_tweet":{"full_text":"Lovely, the lift is broken and I live on floor 19 #sarcasm"}}
{"data":{"id":"102","text":"Lovely, the lift is…","note_tweet":{"text":"Lovely, the lift is broken and I live on floor 19 #sarcasm"}}}
{"id":"tag:search.twitter.com,2005:103","verb":"post","body":"Lovely, the lift is…","long_object":{"body":"Lovely, the lift is broken and I live on floor 19 #sarcasm"}}
{"id_str":"104","truncated":true,"text":"Lovely, the lift is…"}
{"id_str":"202","full_text":"RT @shop_x: So glad the parcel took…","retweeted_status":{"id_str":"201","full_text":"So glad the parcel took 26 days"}}
{"id_str":"201","full_text":"So glad the parcel took 26 days"}
{"id":1800000000000000001,"text":"first"}
{"id":"4","text":"rain &amp; no coat &lt;3 it&#39;s fine"}
{"limit":{"track":57}}
{"delete":{"status":{"id_str":"5"}}}

{"id":"7","text":"=1+1, said @ana","date":"Mon Apr 06 22:19:45 PDT 2009"}
{"posts":[{"uri":"at://a/1","author":{"did":"a"},"record":{"text":"typed &amp; so","createdAt":"never"}},{"uri":"at://a/2","author":{"did":"a"},"record":{"text":""}}]}
`

func TestReplayReadsPayloadsAsTheyCome(t *testing.T) {
	result := deadpan(t, mixedPayloads, "replay", "-")
	require.Zero(t, result.status, result.stderr)
	assert.Contains(t, result.stderr, "11 labelled, 3 skipped, 0 rejected")
	assert.Contains(t, result.stderr, "--time-format")
	r := parseRecords(t, result.stdout)
	for _, whole := range r[:3] {
		assert.Equal(t, []any{"Lovely, the lift is broken and I live on floor 19 #sarcasm", "hashtag", []any{}}, whole.pick("text", "decided_by", "flags"))
	}
	assert.Equal(t, []any{"model", []any{"truncated"}}, r[3].pick("decided_by", "flags"))
	assert.Equal(t, []any{"202", "201", []any{"retweet"}, r[5]["score"]}, r[4].pick("id", "retweet_of", "flags", "score"))
	assert.Equal(t, "1800000000000000001", r[6]["id"])
	assert.Equal(t, []any{"rain & no coat <3 it's fine", []any{}, []any{}, "general"}, r[7].pick("text", "hashtags", "numbers", "route"))
	assert.Equal(t, []any{"2009-04-07T05:19:45.000Z", "stdin:12"}, r[8].pick("created_at", "source"))
	assert.Equal(t, []any{"typed &amp; so", nil, []any{"bad_date"}}, r[9].pick("text", "created_at", "flags"))
	assert.Equal(t, []any{"unscored", []any{"no_text"}}, r[10].pick("label", "flags"))
}

func TestReplayReadsFilesAsTheyCome(t *testing.T) {
	for _, c := range []struct {
		content string
		ids     []any
		reject  string
	}{
		{`window.YTD.tweets.part1 = [{"tweet":{"id_str":"6","full_text":"kettle died","created_at":"Tue Mar 05 08:00:00 +0000 2019"}}]`, []any{"6"}, ""},
		{"\uFEFFid;text\r\n1;\"two\r\nlines\"\r\n2;one\r\n", []any{"1", "2"}, ""},
		{`{"id":1,"text":"a"}` + "\n" + `{"id":2,"text":"b","pad":"` + strings.Repeat("x", 400_000) + `"}` + "\n" + `{"id":3,"text":"c"}`, []any{"1", "2", "3"}, ""},
		{`{"order":7,"total":12.5}`, nil, "posts:1: .*--text-field"},
		{`{"id":1,"text":"a"}` + "\n" + `{"id":2,"te`, []any{"1"}, "posts:2: the JSON is cut off"},
	} {
		inFolderWith(t, "posts", c.content)
		result := deadpan(t, "", "replay", "posts")
		var ids []any
		for _, record := range parseRecords(t, result.stdout) {
			ids = append(ids, record["id"])
		}
		assert.Equal(t, c.ids, ids)
		if c.reject == "" {
			assert.Zero(t, result.status, result.stderr)
		} else {
			assert.Equal(t, exitPartial, result.status)
			assert.Regexp(t, c.reject, result.stderr)
		}
	}
}

func TestOurOwnOutputReadsBack(t *testing.T) {
	inFolderWith(t, "in.jsonl", mixedPayloads)
	want := sourceless(parseRecords(t, deadpan(t, "", "replay", "in.jsonl").stdout))
	for _, args := range [][]string{{"out.jsonl.zst"}, {"out.csv"}, {"out.TSV.gz", "--explain", "--keep", "id"}, {"raw.jsonl.bz2", "--raw"}} {
		require.Zero(t, deadpan(t, "", append([]string{"replay", "in.jsonl", "--out"}, args...)...).status)
		assert.Equal(t, want, sourceless(parseRecords(t, deadpan(t, "", "replay", args[0]).stdout)), args)
	}
	assert.Contains(t, contentOf(t, "out.csv"), "\n'1800000000000000001,")
	assert.Contains(t, contentOf(t, "out.csv"), `,"'=1+1, said @ana",`)
}

func TestRejectsAndDeletionsAreKept(t *testing.T) {
	inFolderWith(t, "in.jsonl", mixedPayloads+"{\"order\":7}\n{\"text\":\"caf\xe9\"}\n")
	result := deadpan(t, "", "replay", "in.jsonl", "--rejects", "rejects.jsonl", "--deletes-out", "deleted", "--id-prefix", "x:")
	assert.Equal(t, exitPartial, result.status)
	rejects := parseRecords(t, contentOf(t, "rejects.jsonl"))
	require.Len(t, rejects, 2)
	assert.Equal(t, []any{"in.jsonl:14", `{"order":7}`}, rejects[0].pick("source", "value"))
	assert.Equal(t, "eyJ0ZXh0IjoiY2Fm6SJ9", rejects[1]["value_base64"])
	assert.Equal(t, "x:5\n", contentOf(t, "deleted"))
}

func TestNoTextLeavesNoWordAnywhere(t *testing.T) {
	inFolderWith(t, "in.jsonl", `{"id":"1","text":"@walrus Lovely walrus, 6 hours #walrus","date":"walrus","entities":{"tag":"Walrus"},"copy":"walrus!"}
{"walrus":"walrus"}
{"text":"walrus
walrus`)
	require.NoError(t, os.WriteFile("in.csv", []byte("walrus,walrus\n1,2\n"), 0o644))
	for _, format := range []string{"--format=jsonl", "--format=csv", "--json=false"} {
		result := deadpan(t, "", "replay", "in.jsonl", "in.csv", "--no-text", "--explain", "--keep", ".", "--rejects", "rejects", format)
		assert.Contains(t, result.stderr, "1 labelled, 0 skipped, 3 rejected")
		assert.NotRegexp(t, "(?i)walrus|lovely|6 hours", result.stdout+result.stderr+contentOf(t, "rejects"))
	}
}

func TestReplayHarmsNoFile(t *testing.T) {
	inFolderWith(t, "in.jsonl", mixedPayloads)
	require.NoError(t, os.Symlink("in.jsonl", "link"))
	require.NoError(t, os.WriteFile("old.jsonl", []byte("old\n"), 0o644))
	for args, status := range map[string]int{
		"in.jsonl --out ./in.jsonl": exitUsage, "in.jsonl --rejects link": exitUsage, ". --out old.jsonl": exitUsage,
		"in.jsonl --out new --rejects new": exitUsage, "in.jsonl --checkpoint new": exitUsage, "in.jsonl --out new.parquet": exitUsage,
		"in.jsonl --raw --no-text": exitUsage, "in.jsonl --timezone Mars": exitUsage, "in.jsonl --out-topic t": exitUsage,
		"in.jsonl missing --out old.jsonl": exitFailed, "in.jsonl --out new --checkpoint old.jsonl": exitFailed,
		"in.jsonl --out old.jsonl --text-field typo": exitPartial,
	} {
		assert.Equal(t, status, deadpan(t, "", append([]string{"replay"}, strings.Fields(args)...)...).status, args)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	stdin, feed := io.Pipe()
	go func() {
		_, _ = io.WriteString(feed, mixedPayloads)
		interrupt()
	}()
	assert.Equal(t, exitFailed, execute(ctx, []string{"replay", "-", "--out", "old.jsonl"}, stdin, io.Discard, io.Discard))
	require.NoError(t, feed.Close())

	names, _ := filepath.Glob("*")
	assert.Equal(t, []string{"in.jsonl", "link", "old.jsonl"}, names)
	assert.Equal(t, mixedPayloads+"old\n", contentOf(t, "in.jsonl")+contentOf(t, "old.jsonl"))
}

func TestACheckpointResumesWithNothingLostOrRepeated(t *testing.T) {
	var posts strings.Builder
	for i := range 600 {
		fmt.Fprintf(&posts, "{\"id\":%d,\"text\":\"post\"}\n{\"order\":%[1]d}\n", i)
	}
	for _, out := range []string{"out.jsonl", "out.csv.gz"} {
		inFolderWith(t, "in.jsonl", posts.String())
		deadpan(t, "", "replay", "in.jsonl", "--out", "whole-"+out, "--rejects", "whole-rejects")
		args := []string{"replay", "in.jsonl", "--out", out, "--rejects", "rejects", "--checkpoint", "checkpoint"}

		slow := startDeadpan(t, append(args, "--rate", "2")...)
		slow.await("a checkpoint", func() bool {
			stored, _ := os.ReadFile("checkpoint")
			return strings.Contains(string(stored), `"file": 1`)
		})
		require.Equal(t, exitFailed, slow.stop().status)
		assert.NoFileExists(t, out)
		partials, _ := filepath.Glob(".*.partial")
		require.Len(t, partials, 2)
		for _, partial := range partials { // as a kill in the middle of a write leaves it
			require.NoError(t, os.WriteFile(partial, []byte(contentOf(t, partial)+`{"id":"torn`), 0o644))
		}

		assert.Contains(t, deadpan(t, "", append(args, "--explain")...).stderr, "other inputs, outputs or settings")
		for range 2 {
			assert.Contains(t, deadpan(t, "", args...).stderr, "600 labelled, 0 skipped, 600 rejected")
			assert.Equal(t, contentOf(t, "whole-rejects"), contentOf(t, "rejects"))
		}
		got, want := deadpan(t, "", "replay", "--raw", out), deadpan(t, "", "replay", "--raw", "whole-"+out)
		assert.Equal(t, want, got)
	}
}

func TestAFileAndKafkaGiveTheSameRecords(t *testing.T) {
	const old = `{"id_str":"8","text":"an old tweet","created_at":"Tue Mar 01 08:00:00 +0000 2016"}`
	inFolderWith(t, "in.jsonl", mixedPayloads+old)
	want := sourceless(parseRecords(t, deadpan(t, "", "replay", "in.jsonl").stdout))
	require.Equal(t, "2016-03-01T08:00:00.000Z", want[len(want)-1]["created_at"])

	cluster, began := brokertest.Start(t), time.Now().Add(-time.Second)
	for _, topic := range []string{"tweets", "worked", "replayed"} {
		cluster.CreateTopic(topic, 1, "retention.ms=604800000")
	}
	for _, args := range []string{"replay in.jsonl --out-topic replayed", "replay in.jsonl --raw --out-topic tweets", "run --in tweets --out worked --until end"} {
		result := deadpan(t, "", append(strings.Fields(args), "--brokers", cluster.Address())...)
		require.Zero(t, result.status, result.stderr)
	}
	for _, topic := range []string{"worked", "replayed"} {
		var got []jsonRecord
		var tombstones []string
		for _, record := range cluster.ReadAll(topic) {
			if assert.True(t, record.Timestamp.After(began)); record.Value == nil {
				tombstones = append(tombstones, string(record.Key))
			} else {
				got = append(got, parseRecords(t, string(record.Value))...)
			}
		}
		assert.Equal(t, want, sourceless(got), topic)
		assert.Equal(t, []string{"5"}, tombstones)
	}
}
