//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/deadpan/deadpan/stream/broker/brokertest"
)

// binary is the deadpan under test.
func binary(tb testing.TB) string {
	path := os.Getenv("DEADPAN_TEST_BINARY")
	if path == "" {
		tb.Skip("DEADPAN_TEST_BINARY does not name a built deadpan")
	}
	return path
}

func setting(tb testing.TB, variable string, fallback int) int {
	if os.Getenv(variable) == "" {
		return fallback
	}
	value, err := strconv.Atoi(os.Getenv(variable))
	require.NoError(tb, err, variable)
	return value
}

type process struct {
	*exec.Cmd
	log  string
	wait func() error
}

// launch starts a program, and kills it when the test ends.
func launch(tb testing.TB, environment []string, program string, args ...string) *process {
	log, err := os.CreateTemp(tb.TempDir(), "log")
	require.NoError(tb, err)
	p := &process{Cmd: exec.CommandContext(tb.Context(), program, args...), log: log.Name()}
	p.Env, p.Stdout, p.Stderr = append(os.Environ(), environment...), log, log
	require.NoError(tb, p.Start())
	require.NoError(tb, log.Close())
	p.wait = sync.OnceValue(p.Wait)
	tb.Cleanup(func() {
		_ = p.wait()
		if tb.Failed() {
			tb.Logf("%s\n%s", p, p.output())
		}
	})
	return p
}

func (p *process) output() string {
	text, _ := os.ReadFile(p.log)
	return string(text)
}

func (p *process) signal(tb testing.TB, signal syscall.Signal) {
	require.NoError(tb, p.Process.Signal(signal), "the process has ended by itself")
}

func (p *process) terminate(tb testing.TB) {
	p.signal(tb, syscall.SIGTERM)
	require.NoError(tb, p.wait())
}

func (p *process) kill(tb testing.TB) {
	p.signal(tb, syscall.SIGKILL)
	require.ErrorContains(tb, p.wait(), "killed")
}

// output runs a program to its end.
func output(tb testing.TB, input string, command *exec.Cmd) string {
	var stderr bytes.Buffer
	command.Stdin, command.Stderr = strings.NewReader(input), &stderr
	stdout, err := command.Output()
	require.NoError(tb, err, "%s\n%s", command, &stderr)
	return string(stdout)
}

// apache is a cluster of Apache Kafka brokers that lasts as long as the test.
type apache struct {
	*brokertest.Cluster
	tb                testing.TB
	dir, settingsFile string
	port              int
}

func startApache(tb testing.TB, brokers int, settings string) *apache {
	binary(tb)
	a := &apache{tb: tb, dir: tb.TempDir(), settingsFile: filepath.Join(tb.TempDir(), "settings"), port: firstPort(tb)}
	require.NoError(tb, os.WriteFile(a.settingsFile, []byte(settings), 0o600))
	tb.Cleanup(func() { a.script("", "stop", a.dir) })
	addresses := a.script("", "start", a.dir, strconv.Itoa(brokers))
	a.Cluster = brokertest.Connect(tb, strings.Split(strings.TrimSpace(addresses), ",")...)
	return a
}

func firstPort(tb testing.TB) int { return setting(tb, "KAFKA_PORT", 19192) }

func (a *apache) script(input string, args ...string) string {
	command := exec.Command("../../../scripts/kafka.sh", args...)
	command.Env = append(os.Environ(), "KAFKA_PORT="+strconv.Itoa(a.port), "KAFKA_SETTINGS="+a.settingsFile)
	return output(a.tb, input, command)
}

// consoleConsume prints a topic's committed records with Kafka's own Java consumer.
func (a *apache) consoleConsume(topic string, args ...string) []string {
	return strings.Split(strings.TrimSpace(a.script("", append([]string{"tool", "org.apache.kafka.tools.consumer.ConsoleConsumer",
		"--bootstrap-server", a.Address(), "--topic", topic, "--from-beginning", "--isolation-level", "read_committed"}, args...)...)), "\n")
}

// job is an input topic, an output topic and a group.
type job struct {
	*brokertest.Cluster
	tb             testing.TB
	in, out, group string
	flags          []string
}

var modes = []struct {
	name  string
	flags []string
}{{"at-least-once", nil}, {"exactly-once", []string{"--exactly-once"}}}

func newJob(tb testing.TB, cluster *brokertest.Cluster, partitions int32, flags ...string) *job {
	name := strconv.FormatInt(time.Now().UnixNano(), 36)
	j := &job{Cluster: cluster, tb: tb, in: name + "-in", out: name + "-out", group: name, flags: flags}
	j.CreateTopic(j.in, partitions)
	j.CreateTopic(j.out, partitions)
	return j
}

func (j *job) exactlyOnce() bool { return slices.Contains(j.flags, "--exactly-once") }

func (j *job) args(command string, flags ...string) []string {
	return slices.Concat([]string{command, "--in", j.in, "--out", j.out, "--group", j.group}, j.flags, flags)
}

func (j *job) worker(flags ...string) *process {
	return launch(j.tb, nil, binary(j.tb), j.args("run", append(flags, "--brokers", j.Address())...)...)
}

func (j *job) tweets(from, to int) (records []*kgo.Record) {
	for id := from; id < to; id++ {
		records = append(records, &kgo.Record{Topic: j.in, Key: strconv.AppendInt(nil, int64(id), 10),
			Value: fmt.Appendf(nil, `{"id":"%d","text":"so glad the %d bus was late again, what a treat"}`, id, id%97)})
	}
	return records
}

func (j *job) feed(from, to int) { j.ProduceRecords(j.tweets(from, to)...) }

// written counts the output's offsets, committed or not.
func (j *job) written() (sum int64) {
	for _, end := range j.Ends(j.out) {
		sum += end
	}
	return sum
}

func (j *job) eventually(what string, condition func() bool) {
	j.tb.Helper()
	require.Eventually(j.tb, condition, brokertest.Patience, 10*time.Millisecond, what)
}

func (j *job) awaitCommitted(count int) {
	j.tb.Helper()
	j.eventually(fmt.Sprint(count, " are committed"), func() bool { return j.Committed(j.group) == int64(count) })
}
