//go:build unix

package e2e

import (
	"fmt"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
)

const shortSession = "--session-timeout=2s"

// requireAll checks that the keys are the ids below count, each once if the job
// is exactly-once, and returns how many repeats there are.
func (j *job) requireAll(keys []string, count int) (repeats int) {
	times := make([]int, count)
	for _, key := range keys {
		id, err := strconv.Atoi(key)
		if err != nil || id >= count {
			j.tb.Fatalf("stray key %q", key)
		}
		times[id]++
	}
	for id, n := range times {
		if n == 0 || n > 1 && j.exactlyOnce() {
			j.tb.Fatalf("id %d has %d results", id, n)
		}
	}
	return len(keys) - count
}

func (j *job) keys() (keys []string) {
	for _, record := range j.ReadAll(j.out) {
		keys = append(keys, string(record.Key))
	}
	return keys
}

// feedUntilBusy sends tweets in the background, and returns as soon as a
// worker is writing their results.
func (j *job) feedUntilBusy(producer *kgo.Client, from, to int) {
	before := j.written()
	for _, record := range j.tweets(from, to) {
		producer.Produce(j.tb.Context(), record, func(_ *kgo.Record, err error) { assert.NoError(j.tb, err) })
	}
	j.eventually("a worker writes", func() bool { return j.written() > before+int64(to-from)/10 })
}

func (j *job) backgroundProducer() *kgo.Client { return j.Client(kgo.MaxBufferedRecords(1 << 20)) }

// Both modes run side by side, each with two workers. In every round one worker
// of each is killed while it writes, and halfway a broker is killed too.
func TestKilledWorkersAndAKilledBrokerLoseNothing(t *testing.T) {
	cluster := startApache(t, 3, "")
	tweets, kills := setting(t, "DEADPAN_TEST_TWEETS", 60_000), setting(t, "DEADPAN_TEST_KILLS", 4)
	var jobs []*job
	var workers [][2]*process
	for _, mode := range modes {
		j := newJob(t, cluster.Cluster, 6, append(mode.flags, shortSession)...)
		jobs, workers = append(jobs, j), append(workers, [2]*process{j.worker(), j.worker()})
	}
	producer := jobs[0].backgroundProducer()
	for round := range kills {
		for i, j := range jobs {
			j.feedUntilBusy(producer, tweets*round/kills, tweets*(round+1)/kills)
			if round == kills/2 && i == len(jobs)-1 {
				cluster.script("", "kill", cluster.dir, "2")
			}
			workers[i][round%2].kill(t)
			workers[i][round%2] = j.worker()
		}
		for _, j := range jobs {
			j.awaitCommitted(tweets * (round + 1) / kills)
		}
	}
	for i, j := range jobs {
		workers[i][0].terminate(t)
		workers[i][1].terminate(t)
		// The Java consumer stops at the count that another client found.
		count := len(j.keys())
		keys := cluster.consoleConsume(j.out, "--max-messages", strconv.Itoa(count), "--timeout-ms", "60000",
			"--formatter-property", "print.key=true", "--formatter-property", "print.value=false")
		require.Equal(t, count, len(keys))
		t.Logf("%s: %d tweets, %d kills, none missing, %d repeats, %d offsets written", modes[i].name, tweets, kills, j.requireAll(keys, tweets), j.written())
	}
}

func TestOneBroker(t *testing.T) {
	cluster := startApache(t, 1, "")
	for _, mode := range modes {
		t.Run("frozen worker/"+mode.name, func(t *testing.T) {
			testFrozenWorker(t, newJob(t, cluster.For(t), 4, append(mode.flags, shortSession)...))
		})
	}
	t.Run("console tools", func(t *testing.T) { testConsoleTools(t, cluster) })
	t.Run("kcat", func(t *testing.T) { testKcat(t, newJob(t, cluster.For(t), 3)) })
	t.Run("restart", func(t *testing.T) { testBrokerRestart(t, cluster) })
}

func testFrozenWorker(t *testing.T, j *job) {
	const count = 40_000
	frozen := j.worker()
	j.feedUntilBusy(j.backgroundProducer(), 0, count)
	frozen.signal(t, syscall.SIGSTOP)
	successor := j.worker()
	j.awaitCommitted(count)

	frozen.signal(t, syscall.SIGCONT)
	j.eventually("it joins again", func() bool { return strings.Count(frozen.output(), "joined the group") >= 2 })
	assert.EqualValues(t, count, j.Committed(j.group), "no offset went back")
	j.feed(count, count+1000)
	j.awaitCommitted(count + 1000)
	frozen.terminate(t)
	successor.terminate(t)
	t.Log("repeats:", j.requireAll(j.keys(), count+1000))
}

func testBrokerRestart(t *testing.T, cluster *apache) {
	const count = 30_000
	var jobs []*job
	var workers []*process
	for _, mode := range modes {
		j := newJob(t, cluster.For(t), 3, mode.flags...)
		j.feed(0, count)
		jobs = append(jobs, j)
	}
	for _, j := range jobs {
		workers = append(workers, j.worker())
	}
	jobs[0].eventually("a worker writes", func() bool { return jobs[0].written() > 0 })
	cluster.script("", "kill", cluster.dir, "1")
	cluster.script("", "revive", cluster.dir, "1")
	for i, j := range jobs {
		j.feed(count, count+1000)
		j.awaitCommitted(count + 1000)
		workers[i].terminate(t)
		t.Log(modes[i].name, "repeats:", j.requireAll(j.keys(), count+1000))
		assert.Contains(t, workers[i].output(), "waiting out a failure", fmt.Sprint(modes[i].name, " noticed the outage"))
	}
}
