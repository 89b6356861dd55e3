package e2e

import (
	"errors"
	"io"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/deadpan/deadpan/stream/broker/brokertest"
)

func find(tb testing.TB, pattern, text string) string {
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	require.NotNil(tb, match, pattern)
	return match[1]
}

// megabytes reads VmRSS, or its peak VmHWM.
func (p *process) megabytes(tb testing.TB, field string) float64 {
	status, err := os.ReadFile("/proc/" + strconv.Itoa(p.Process.Pid) + "/status")
	require.NoError(tb, err)
	kibibytes, _ := strconv.ParseFloat(find(tb, field+`:\s*(\d+)`, string(status)), 64)
	return kibibytes * 1024 / 1e6
}

// BenchmarkBlockedOutput holds a worker in front of a backlog that it cannot
// write, and then lets it through.
func BenchmarkBlockedOutput(b *testing.B) {
	binary(b)
	const backlog, partitions = 5_000_000, 200
	j := newJob(b, brokertest.Start(b, kfake.NumBrokers(3)), partitions)
	j.fill(realTweets(b), backlog)
	block := j.Embedded.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Produce}, Err: kerr.NotEnoughReplicas, Count: -1})
	worker := j.worker()
	require.NoError(b, block.Wait(b.Context(), 1))
	time.Sleep(5 * time.Second)
	b.ReportMetric(worker.megabytes(b, "VmRSS"), "MB-after-5s")
	time.Sleep(55 * time.Second)
	b.ReportMetric(worker.megabytes(b, "VmRSS"), "MB-after-60s")
	require.Zero(b, j.written())

	block.Remove()
	for j.Committed(j.group) < backlog/5 {
		time.Sleep(time.Second)
	}
	b.ReportMetric(worker.megabytes(b, "VmHWM"), "peak-MB-once-released")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkSoak logs memory and goroutines through a long, steady run.
func BenchmarkSoak(b *testing.B) {
	binary(b)
	const rate, samples = 1000, 6
	length := time.Duration(setting(b, "DEADPAN_TEST_MINUTES", 30)) * time.Minute
	count := int(length.Seconds()) * rate
	j := newJob(b, brokertest.Start(b), 6, "--exactly-once")
	worker := j.worker("--http", "127.0.0.1:0")
	go j.pace(b.Context(), realTweets(b), count, rate, 100*time.Millisecond)
	for i := range samples {
		time.Sleep(length / samples)
		response, err := http.Get(find(b, `"url":"([^"]+)"`, worker.output()) + "metrics")
		require.NoError(b, err)
		metrics, err := io.ReadAll(response.Body)
		require.NoError(b, errors.Join(err, response.Body.Close()))
		b.Logf("%s: %.0f MB, %s goroutines", length/samples*time.Duration(i+1), worker.megabytes(b, "VmRSS"), find(b, `\ngo_goroutines (\d+)`, string(metrics)))
	}
	j.awaitCommitted(count)
	b.ReportMetric(worker.megabytes(b, "VmHWM"), "peak-MB")
	b.ReportMetric(0, "ns/op")
}
