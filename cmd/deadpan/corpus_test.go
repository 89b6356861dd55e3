package main

import (
	"fmt"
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
	b, posts := newBench(t), taggedPosts(100)
	feed := b.write("feed.jsonl", strings.Join(posts, "\n"))
	built := b.exits(0, "corpus", feed, feed, "--untagged", "negative", "--out", b.path("files"))
	assert.Equal(t, map[string]any{"step": "duplicates", "removed": 100.0, "left": 100.0}, built.at("steps", 4))
	assert.NotRegexp(t, "sarcasm|@desk", b.read(b.path("files/train.jsonl")))
	b.exits(0, trainForest("--data", b.path("files/train.jsonl"), "--dev", b.path("files/dev.jsonl"), "--out", b.path("m"))...)
	assert.Equal(t, 10.0, b.exits(0, "eval", "--model", b.path("m"), b.path("files/test.jsonl"))["posts"])

	cluster := brokertest.Start(t)
	cluster.CreateTopic("tweets", 3)
	cluster.Produce("tweets", append(posts, `{"id":"2","text":`, `{"limit":{"track":57}}`)...)
	b.exits(3, "corpus", "--brokers", cluster.Address(), "--topic", "tweets", "--untagged", "negative", "--out", b.path("topic"))
	assert.Equal(t, b.read(b.path("files/train.jsonl")), b.read(b.path("topic/train.jsonl")))
}

func TestCorpusSaysWhenItIsOfNoUse(t *testing.T) {
	b := newBench(t)
	b.fails(3, "--untagged negative", "corpus", b.write("feed.jsonl", strings.Join(taggedPosts(10), "\n")), "--out", b.path("all.jsonl"))
	assert.Equal(t, 5, strings.Count(b.read(b.path("all.jsonl")), "\n"))
	b.fails(1, "nothing was written", "corpus", b.test, "--out", b.path("all.jsonl"))
	b.fails(2, "overwritten", "corpus", b.train, "--out", b.folder)
}
