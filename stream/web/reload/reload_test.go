package reload_test

import (
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/stream/web/reload"
)

// The clock in these tests is synctest's, so waiting takes no time.
func TestLoadsOnceForEachChange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := t.TempDir()
		write := func(name, content string) string {
			path := filepath.Join(folder, name)
			require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
			return path
		}
		path := write("model", "one")
		watcher, signals := reload.NewWatcher("", path), make(chan os.Signal)
		var loads atomic.Int32
		expect := func(want int32, why string) {
			time.Sleep(5 * time.Second)
			require.Equal(t, want, loads.Swap(0), why)
		}

		write("model", "early")
		go watcher.Run(t.Context(), signals, func() { loads.Add(1) })
		expect(1, "changed before Run")
		write("neighbour", "two")
		expect(0, "another file")
		require.NoError(t, os.Rename(write("next", "other"), path))
		expect(1, "replaced by one of the same size")
		for content := ""; len(content) < 20; content += "x" {
			write("model", content)
			time.Sleep(150 * time.Millisecond)
		}
		expect(1, "copied slowly")
		signals <- syscall.SIGHUP
		expect(1, "signalled")
		require.NoError(t, os.Remove(path))
		expect(1, "removed")
		if os.Symlink(write("target", "a"), path) == nil {
			expect(1, "linked")
			write("target", "ab")
			expect(1, "the link's target changed")
		}
	})
}
