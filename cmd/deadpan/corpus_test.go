package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deadpan/deadpan/stream/broker/brokertest"
)

func taggedPosts(n int) (posts []string) {
	for i := range n {
		posts = append(posts, fmt.Sprintf(`{"id":"%d","text":"@desk %s%s"}`, i, toyText(i), map[int]string{0: " #sarcasm"}[i%2]))
	}
	return posts
}

func TestCorpusFromFilesOrATopicTrains(t *testing.T) {
	w, posts := newWorkshop(t), taggedPosts(100)
	feed := w.write("feed.jsonl", strings.Join(posts, "\n"))
	built := w.exits(0, "corpus", feed, feed, "--untagged", "negative", "--out", w.path("files"))
	assert.Equal(t, map[string]any{"step": "duplicates", "removed": 100.0, "left": 100.0}, built.at("steps", 4))
	assert.NotRegexp(t, "sarcasm|@desk", w.read(w.path("files/train.jsonl")))
	w.exits(0, trainForest("--data", w.path("files/train.jsonl"), "--dev", w.path("files/dev.jsonl"), "--out", w.path("m"))...)
	assert.Equal(t, 10.0, w.exits(0, "eval", "--model", w.path("m"), w.path("files/test.jsonl"))["posts"])

	cluster := brokertest.Start(t)
	cluster.CreateTopic("tweets", 3)
	cluster.Produce("tweets", append(posts, `{"id":"2","text":`, `{"limit":{"track":57}}`)...)
	w.exits(3, "corpus", "--brokers", cluster.Address(), "--topic", "tweets", "--untagged", "negative", "--out", w.path("topic"))
	assert.Equal(t, w.read(w.path("files/train.jsonl")), w.read(w.path("topic/train.jsonl")))
}

func TestCorpusReadsValuesFramedByARegistry(t *testing.T) {
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`{"schema":"{}","schemaType":"JSON"}`))
	}))
	defer registry.Close()
	w, cluster := newWorkshop(t), brokertest.Start(t)
	cluster.CreateTopic("tweets", 1)
	for _, post := range taggedPosts(10) {
		cluster.Produce("tweets", "\x00\x00\x00\x00\x07"+post)
	}
	w.exits(0, "corpus", "--brokers", cluster.Address(), "--topic", "tweets", "--schema-registry", registry.URL,
		"--untagged", "negative", "--out", w.path("all.jsonl"))
	assert.Equal(t, 10, strings.Count(w.read(w.path("all.jsonl")), "\n"))
}

func TestCorpusSaysWhenItIsOfNoUse(t *testing.T) {
	w := newWorkshop(t)
	w.fails(3, "--untagged negative", "corpus", w.write("feed.jsonl", strings.Join(taggedPosts(10), "\n")), "--out", w.path("all.jsonl"))
	assert.Equal(t, 5, strings.Count(w.read(w.path("all.jsonl")), "\n"))
	w.exits(0, "corpus", w.test, "--untagged", "label", "--out", w.path("all.jsonl.gz"))
	assert.True(t, strings.HasPrefix(w.read(w.path("all.jsonl.gz")), "\x1f\x8b"), "compressed as it is named")
	w.fails(1, "nothing was written", "corpus", w.test, "--out", w.path("all.jsonl"))
	w.fails(2, "overwritten", "corpus", w.train, "--out", w.folder)
}
