//go:build unix

package e2e

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These are the commands of docs/kafka.md.

func testConsoleTools(t *testing.T, cluster *apache) {
	j := newJob(t, cluster.For(t), 1, "--exactly-once")
	cluster.script("Wonderful, only 6 hours on hold #sarcasm\n", "tool", "org.apache.kafka.tools.ConsoleProducer", "--bootstrap-server", j.Address(), "--topic", j.in)
	require.NoError(t, j.worker("--until", "end").wait())
	lines := cluster.consoleConsume(j.out, "--max-messages", "1", "--timeout-ms", "60000")
	assert.Contains(t, lines[0], `"label":"sarcastic"`)
}

func testKcat(t *testing.T, j *job) {
	codecs := []string{"none", "gzip", "snappy", "lz4", "zstd"}
	for _, codec := range codecs {
		tweet := `{"id":"` + codec + `","text":"` + strings.Repeat("lovely ", 30) + `#sarcasm"}`
		output(t, tweet, exec.Command("kcat", "-P", "-b", j.Address(), "-t", j.in, "-z", codec))
		require.NoError(t, j.worker("--until", "end", "--compression", codec).wait())
	}
	assert.ElementsMatch(t, codecs, strings.Fields(output(t, "", exec.Command("kcat", "-C", "-b", j.Address(), "-t", j.out, "-e", "-f", `%k\n`))))

	output(t, `{"id":"2","text":`, exec.Command("kcat", "-P", "-b", j.Address(), "-t", j.in))
	require.ErrorContains(t, j.worker("--until", "end").wait(), "exit status 3")
	assert.Contains(t, output(t, "", exec.Command("kcat", "-C", "-b", j.Address(), "-t", j.out+".dlq", "-e", "-f", `%h\n%s\n`)), "deadpan.source="+j.in)
}
