package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/deadpan/deadpan/stream/broker/brokertest"
	"github.com/deadpan/deadpan/stream/web/webtest"
)

func serviceTopics() kfake.Opt { return kfake.SeedTopics(3, "tweets", "labelled", "labelled.dlq") }

func startWatchedWorker(t *testing.T, cluster *brokertest.Cluster, args ...string) *background {
	return startDeadpan(t, append([]string{"run", "--brokers", cluster.Address(), "--in", "tweets", "--out", "labelled", "--group", "g", "--http", "0"}, args...)...)
}

func keywordModel(t *testing.T, word string) string {
	path := filepath.Join(t.TempDir(), "model")
	webtest.WriteModel(t, path, word)
	return path
}

func TestProbesWhileTheBrokerIsDownAndOnceItIsBack(t *testing.T) {
	t.Parallel()
	gone := brokertest.Start(t)
	gone.Embedded.Close()
	worker := startWatchedWorker(t, gone)
	assert.Equal(t, 503, worker.awaitPage("readyz", gone.Address()).Status)
	assert.Equal(t, 200, webtest.Get(t, worker.url()+"healthz").Status)

	port, err := strconv.Atoi(gone.Address()[strings.LastIndex(gone.Address(), ":")+1:])
	require.NoError(t, err)
	brokertest.Start(t, kfake.Ports(port), serviceTopics())
	worker.awaitPage("metrics", "\ndeadpan_ready 1\n")
	// Longer than a fetch waits, and than trouble takes to show.
	for idle := time.Now(); time.Since(idle) < 4*time.Second; <-time.After(50 * time.Millisecond) {
		response := webtest.Get(t, worker.url()+"readyz")
		require.Equal(t, 200, response.Status, response.Body)
	}
	assert.Equal(t, 0, worker.stop().status)
}

func TestTwentyModelSwapsUnderLoadLoseNoTweet(t *testing.T) {
	t.Parallel()
	const swaps = 20
	cluster, path := brokertest.Start(t, serviceTopics()), keywordModel(t, "a")
	worker := startWatchedWorker(t, cluster, "--model", path)
	word := func(i int) string { return string(rune('a' + i)) }

	// The feed runs beside the swaps. Each tweet holds the word of one model.
	var feeding sync.WaitGroup
	sent, stop, client := 0, make(chan struct{}), cluster.Client()
	feeding.Go(func() {
		for {
			records := make([]*kgo.Record, 50)
			for i := range records {
				records[i] = &kgo.Record{Topic: "tweets", Value: fmt.Appendf(nil, `{"id":%d,"text":"say %s"}`, sent, word(sent%(swaps+1)))}
				sent++
			}
			assert.NoError(t, client.ProduceSync(t.Context(), records...).FirstErr())
			select {
			case <-stop:
				return
			case <-time.After(25 * time.Millisecond):
			}
		}
	})
	stopFeeding := sync.OnceFunc(func() { close(stop); feeding.Wait() })
	defer stopFeeding()

	type result struct{ ID, Text, Label, Model string }
	seen, current := map[string]bool{}, 0
	check := func(record *kgo.Record) (model string) {
		var r result
		require.NoError(t, json.Unmarshal(record.Value, &r))
		model, _, _ = strings.Cut(r.Model, "@")
		require.Equal(t, r.Text == "say "+model, r.Label == "sarcastic", "the named model gave the label: %+v", r)
		require.False(t, seen[r.ID], "repeated: %+v", r)
		seen[r.ID] = true
		return model
	}
	cluster.Consume("labelled", func(record *kgo.Record) bool {
		if check(record) == word(current) { // this model has been used, so bring the next
			if current++; current <= swaps {
				webtest.WriteModel(t, path, word(current))
			} else {
				stopFeeding()
			}
		}
		return current <= swaps || len(seen) < sent
	})
	worker.awaitPage("metrics", `deadpan_model_reloads_total{result="ok",role="live"} 20`)
	assert.Equal(t, 0, worker.stop().status)
	assert.Len(t, cluster.ReadAll("labelled"), sent)
	t.Log(sent, "tweets")
}

func TestABadModelFileIsCountedAndTheOldModelStays(t *testing.T) {
	t.Parallel()
	path := keywordModel(t, "old")
	server := startDeadpan(t, "serve", "--http", "0", "--model", path)
	classify := func() string { return webtest.Call(t, "POST", server.url()+"v1/classify", "rain").Body }
	require.Contains(t, classify(), `"model":"old@`)

	require.NoError(t, os.WriteFile(path, []byte("half a model"), 0o600))
	server.awaitPage("metrics", `deadpan_model_reloads_total{result="failed",role="live"} 1`)
	assert.Contains(t, server.stderr.String(), "the old one stays")
	assert.Contains(t, classify(), `"model":"old@`)

	webtest.WriteModel(t, path, "new")
	server.awaitPage("metrics", `deadpan_model_info{lang="en",model="new@`)
	assert.Contains(t, classify(), `"model":"new@`)
}

// Not parallel: the signal reaches every command in this process.
func TestSIGHUPReloadsTheModel(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGHUP")
	}
	server := startDeadpan(t, "serve", "--http", "0", "--model", keywordModel(t, "old"))
	server.awaitPage("metrics", `deadpan_model_reloads_total{result="ok",role="live"} 0`)
	self, err := os.FindProcess(os.Getpid())
	require.NoError(t, err)
	require.NoError(t, self.Signal(syscall.SIGHUP))
	server.awaitPage("metrics", `deadpan_model_reloads_total{result="ok",role="live"} 1`)
}

func TestAShadowIsReportedAndLeavesTheOutputAlone(t *testing.T) {
	t.Parallel()
	cluster := brokertest.Start(t, serviceTopics())
	cluster.Produce("tweets", "great rain", `{"text":`)
	worker := startWatchedWorker(t, cluster, "--model", keywordModel(t, "lovely"), "--shadow", keywordModel(t, "great"))
	worker.awaitPage("metrics", `deadpan_shadow_comparisons_total{live="not_sarcastic",shadow="sarcastic"} 1`)
	worker.awaitPage("metrics", "deadpan_dead_letters_total 1")
	worker.awaitPage("metrics", `deadpan_lag_records{partition="2",topic="tweets"} 0`)
	assert.Contains(t, worker.stop().stderr, `"only_shadow_flagged":1`)
	results := cluster.ReadAll("labelled")
	require.Len(t, results, 1)
	assert.Regexp(t, `"label":"not_sarcastic".*"model":"lovely@`, string(results[0].Value))
}

func TestServeGivesTheWorkersRecord(t *testing.T) {
	t.Parallel()
	const tweet = `{"id_str":"202","created_at":"Tue Mar 05 08:00:00 +0000 2019","user":{"id_str":"7","screen_name":"ana"},` +
		`"full_text":"RT @shop_x: So glad…","retweeted_status":{"id_str":"201","full_text":"So glad the parcel took 26 days &amp; broke"}}`
	server := startDeadpan(t, "serve", "--http", "0", "--explain")
	reply := webtest.Call(t, "POST", server.url()+"v1/classify", tweet).Body
	require.Contains(t, reply, `"retweet_of":"201"`)
	assert.Equal(t, 0, server.stop().status)

	cluster := brokertest.Start(t, serviceTopics())
	cluster.Produce("tweets", tweet)
	startWatchedWorker(t, cluster, "--explain")
	record := cluster.Await("labelled", 1)[0].Value
	assert.Contains(t, reply, regexp.MustCompile(`tweets/\d/0`).ReplaceAllString(string(record), "request:1"))
}

func TestTheDashboardRebuildsFromTheTopic(t *testing.T) {
	t.Parallel()
	cluster := brokertest.Start(t, serviceTopics())
	result := func(id string, age time.Duration) *kgo.Record {
		value := fmt.Appendf(nil, `{"id":%q,"label":"sarcastic","text":"post %[1]s","created_at":"2016-03-05T08:00:00.000Z"}`, id)
		return &kgo.Record{Topic: "labelled", Key: []byte(id), Value: value, Timestamp: time.Now().Add(-age)}
	}
	cluster.ProduceRecords(result("old", 2*time.Hour))
	cluster.ProduceRecords(result("a", 0), result("b", 0), result("a", 0))
	board := startDeadpan(t, "dashboard", "--brokers", cluster.Address(), "--topic", "labelled", "--since", "1h", "--http", "0")
	board.awaitPage("api/view", `"held":2,"newest":1457164800000`)
	board.awaitPage("metrics", "\ndeadpan_ready 1\n")
	assert.Contains(t, webtest.Get(t, board.url()).Body, "<title>deadpan</title>")

	cluster.ProduceRecords(&kgo.Record{Topic: "labelled", Key: []byte("b")})
	view := board.awaitPage("api/view", `"held":1,`).Body
	assert.Contains(t, view, "post a")
	assert.NotContains(t, view, "post b")

	cluster.Embedded.Close()
	assert.Contains(t, board.awaitPage("readyz", "not ready").Body, cluster.Address())
	assert.NotContains(t, webtest.Get(t, board.url()+"api/view").Body, `"problem":""`)
	assert.Equal(t, 0, board.stop().status)
}

func TestOffLoopbackThePageAndTheAPINeedAToken(t *testing.T) {
	t.Setenv("DEADPAN_TOKEN", "")
	for _, command := range [][]string{{"serve"}, {"demo"}, {"dashboard", "--brokers", brokertest.Start(t).Address(), "--topic", "t"}} {
		result := deadpan(t, "", append(command, "--http", "0.0.0.0:0")...)
		assert.Equal(t, exitUsage, result.status)
		assert.Contains(t, result.stderr, "--no-token")
	}
	waived := startDeadpan(t, "serve", "--http", "0.0.0.0:0", "--no-token")
	assert.Equal(t, 200, webtest.Call(t, "POST", waived.url()+"v1/classify", "rain", "Host", "deadpan.internal").Status)

	t.Setenv("DEADPAN_TOKEN", "sesame")
	guarded := startDeadpan(t, "serve", "--http", "0.0.0.0:0", "--log-level", "debug")
	assert.Equal(t, 401, webtest.Call(t, "POST", guarded.url()+"v1/classify", "rain").Status)
	assert.Equal(t, 200, webtest.Call(t, "POST", guarded.url()+"v1/classify", "rain", "Authorization", "Bearer sesame").Status)
	assert.NotContains(t, guarded.stop().stderr, "sesame")
}
