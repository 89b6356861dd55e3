package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/deadpan/deadpan/stream/broker/brokertest"
)

// topics is a broker with the topics "in" and "out".
type topics struct {
	*brokertest.Cluster
	t *testing.T
}

func newTopics(t *testing.T, inputs ...string) topics {
	t.Parallel()
	c := topics{brokertest.Start(t, kfake.SeedTopics(1, "in", "out"), kfake.DefaultNumPartitions(1)), t}
	c.Produce("in", inputs...)
	return c
}

func (c topics) args(command string, flags ...string) []string {
	return append([]string{command, "--brokers", c.Address(), "--in", "in", "--out", "out"}, flags...)
}

func (c topics) backfill(status int, flags ...string) commandResult {
	c.t.Helper()
	result := deadpan(c.t, "", c.args("run", append(flags, "--until", "end")...)...)
	require.Equal(c.t, status, result.status, result.stderr)
	return result
}

func (c topics) dlq(command string, flags ...string) commandResult {
	return deadpan(c.t, "", append([]string{"dlq", command, "--brokers", c.Address(), "--out", "out"}, flags...)...)
}

// keys lists a topic's keys, with a minus before a tombstone's.
func (c topics) keys(topic string) (keys []string) {
	for _, record := range c.ReadAll(topic) {
		if record.Value == nil {
			record.Key = append([]byte("-"), record.Key...)
		}
		keys = append(keys, string(record.Key))
	}
	return keys
}

func postAndItsDeletion() []string {
	return []string{`{"id":"4","text":"gone soon"}`, `{"limit":{"track":57}}`, "", `{"delete":{"status":{"id_str":"4"}}}`}
}

func TestADeletionBecomesATombstone(t *testing.T) {
	c := newTopics(t, postAndItsDeletion()...)
	assert.Contains(t, c.backfill(0).stderr, `"labelled":1,"deleted":1,"skipped":2,"rejected":0`)
	assert.Equal(t, []string{"4", "-4"}, c.keys("out"))
	assert.Empty(t, c.keys("out.dlq"))
}

func TestDeletionsCanBeSkipped(t *testing.T) {
	c := newTopics(t, postAndItsDeletion()...)
	c.backfill(0, "--deletes", "skip")
	assert.Equal(t, []string{"4"}, c.keys("out"))
}

func TestKeyInputSendsDeletionsElsewhere(t *testing.T) {
	c := newTopics(t)
	for _, value := range postAndItsDeletion() {
		c.ProduceRecords(&kgo.Record{Topic: "in", Key: []byte("ana"), Value: []byte(value)})
	}
	assert.Contains(t, c.backfill(exitUsage, "--key", "input").stderr, "--deletes-out")
	c.backfill(0, "--key", "input", "--deletes-out", "gone", "--create-topics", "--exactly-once")
	assert.Equal(t, []string{"ana"}, c.keys("out"))
	assert.Equal(t, []string{"-4"}, c.keys("gone"))
}

func TestRunRefusesBadUsage(t *testing.T) {
	c := newTopics(t)
	for message, flags := range map[string][]string{
		"feed the output back":   {"--in", "out"},
		"is not now or input":    {"--timestamp", "then"},
		"is not earliest":        {"--start", "soon"},
		"DEADPAN_SASL_PASSWORD":  {"--sasl-mechanism", "plain", "--sasl-username", "ana"},
		"no such file or direct": {"--sasl-password-file", filepath.Join(t.TempDir(), "none")},
	} {
		assert.Contains(t, c.backfill(exitUsage, flags...).stderr, message)
	}
}

func TestRunTakesAConfigFile(t *testing.T) {
	c := newTopics(t, `{"id":"1","text":"hello"}`)
	path := filepath.Join(t.TempDir(), "deadpan.yaml")
	config := fmt.Sprintf("brokers: [%q]\nin: [in]\nout: out\nuntil: end\nstart: 2020-01-02\nexactly-once: true\n", c.Address())
	require.NoError(t, os.WriteFile(path, []byte(config), 0o600))
	for _, command := range [][]string{{"check"}, {"run"}, {"dlq", "list"}} {
		result := deadpan(t, "", append(command, "--config", path)...)
		require.Equal(t, 0, result.status, result.stderr)
	}
	assert.Equal(t, []string{"1"}, c.keys("out"))

	require.NoError(t, os.WriteFile(path, []byte(config+"exactly-ones: true\n"), 0o600))
	assert.Contains(t, deadpan(t, "", "run", "--config", path).stderr, `unknown key "exactly-ones"`)
}

func TestDeadLettersAreListedAndSentBackOnce(t *testing.T) {
	const odd = `{"n":"7","remark":"lovely weather"}`
	c := newTopics(t, odd, "\xff\xfe\xfd")
	c.backfill(exitPartial)

	lines := strings.Split(strings.TrimSpace(c.dlq("list").stdout), "\n")
	require.Len(t, lines, 2)
	var text, binary listedLetter
	require.NoError(t, json.Unmarshal([]byte(lines[0]), &text))
	require.NoError(t, json.Unmarshal([]byte(lines[1]), &binary))
	assert.Equal(t, []string{"in/0/0", odd}, []string{text.Source, *text.Value})
	assert.Contains(t, text.Reason, "--text-field")
	assert.Equal(t, "\xff\xfe\xfd", string(binary.ValueBase64))
	assert.Contains(t, c.dlq("list", "--json=false").stdout, "in/0/1")

	assert.JSONEq(t, `{"sent":2,"left":0}`, c.dlq("redrive").stdout)
	assert.JSONEq(t, `{"sent":0,"left":0}`, c.dlq("redrive").stdout)
	c.backfill(exitPartial, "--text-field", "remark", "--id-field", "n")
	assert.Equal(t, []string{"7"}, c.keys("out"))

	c.CreateTopic("elsewhere", 1)
	assert.JSONEq(t, `{"sent":3,"left":0}`, c.dlq("redrive", "--again", "--to", "elsewhere").stdout)
	resent := c.ReadAll("elsewhere")[0]
	assert.Equal(t, odd, string(resent.Value))
	assert.Empty(t, resent.Headers)
}

func TestNoTextKeepsWordsOutOfDeadLetters(t *testing.T) {
	const broken = `{"id":"2","text":"aubergine`
	c := newTopics(t, broken, broken, `{"aubergine":"aubergine"}`, `{"id":"3","text":"aubergine"}`)
	assert.NotContains(t, c.backfill(exitPartial, "--no-text").stderr, "aubergine")
	written := slices.Concat(c.ReadAll("out"), c.ReadAll("out.dlq"))
	require.Len(t, written, 4)
	for _, record := range written {
		assert.NotContains(t, fmt.Sprintf("%s %s %s", record.Key, record.Value, record.Headers), "aubergine")
	}

	// Redrive finds the originals for as long as the input keeps them.
	require.NoError(t, c.Embedded.DeleteRecords("in", 0, 1))
	result := c.dlq("redrive")
	assert.Equal(t, exitPartial, result.status)
	assert.JSONEq(t, `{"sent":2,"left":1}`, result.stdout)
	assert.Contains(t, result.stderr, "in/0/0 is gone")
	assert.Equal(t, broken, string(c.ReadAll("in")[3].Value))
}

func TestARegistryOutageIsWaitedOut(t *testing.T) {
	c := newTopics(t, "\x00\x00\x00\x00\x01"+`{"id":"1","text":"framed"}`)
	var status atomic.Int32
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(int(status.Load()))
		fmt.Fprint(w, `{"schemaType":"JSON","schema":"{}"}`)
	}))
	defer registry.Close()

	status.Store(http.StatusUnauthorized)
	assert.Contains(t, c.backfill(exitFailed, "--schema-registry", registry.URL).stderr, "login refused")

	status.Store(http.StatusServiceUnavailable)
	worker := startDeadpan(t, c.args("run", "--schema-registry", registry.URL, "--http", "0")...)
	worker.awaitPage("readyz", "Schema Registry")
	status.Store(http.StatusOK)
	c.Await("out", 1)
	assert.Equal(t, 0, worker.stop().status)
	assert.Empty(t, c.keys("out.dlq"))
}

func TestCheckSaysHowToMend(t *testing.T) {
	c := newTopics(t, `{"remark":"lovely weather"}`)
	result := deadpan(t, "", c.args("check", "--json=false", "--in", "typo")...)
	assert.Equal(t, exitFailed, result.status)
	for _, line := range []string{`ok +connection`, `ok +topic out.dlq: missing`, `FAILED +topic typo.*\n.*--create-topics`, `FAILED +records of in.*in/0/0.*\n.*--text-field`} {
		assert.Regexp(t, line, result.stdout)
	}
	assert.Nil(t, c.Embedded.TopicInfo("out.dlq"), "check creates nothing unasked")

	result = deadpan(t, "", c.args("check", "--text-field", "remark", "--create-topics")...)
	assert.Equal(t, 0, result.status, result.stdout)
	assert.Contains(t, result.stdout, `{"check":"records of in","ok":true,"detail":"1 labelled`)

	c.Embedded.Close()
	result = deadpan(t, "", c.args("check", "--connect-timeout", "300ms", "--model", "none")...)
	assert.Equal(t, exitFailed, result.status)
	assert.Regexp(t, `"model","ok":false.*\n.*"connection","ok":false.*`+c.Address(), result.stdout)
}

func TestDemoLabelsItsFeedAndAGuestsTweet(t *testing.T) {
	t.Parallel()
	demo := startDeadpan(t, "demo", "--http", "0", "--json=false")
	var address []string
	demo.await("it printed the broker", func() bool {
		address = regexp.MustCompile(`Kafka broker: (\S+)`).FindStringSubmatch(demo.stderr.String())
		return address != nil
	})
	guest := brokertest.Connect(t, address[1])
	guest.Await(demoOutput, 1000)
	guest.Produce(demoInput, "A guest \x1b[2Jsays hello #sarcasm")
	demo.await("it showed the guest's tweet", func() bool {
		return regexp.MustCompile(`(?m)^sarcastic .*A guest  \[2Jsays`).MatchString(demo.stdout.String())
	})
	assert.Empty(t, guest.ReadAll(demoOutput+".dlq"))
	result := demo.stop()
	assert.Equal(t, 0, result.status, result.stderr)
	assert.Less(t, strings.Count(result.stdout, "\n"), 1000, "the history is not printed")
}
