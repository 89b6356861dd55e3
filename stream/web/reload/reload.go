// Package reload tells when model files have been replaced.
package reload

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"time"
)

// Files are polled, not watched: notifications miss network and bind mounts,
// and a link whose target changes, which is how Kubernetes updates a volume.
const interval = 200 * time.Millisecond

// Watcher follows a set of files.
type Watcher struct {
	paths  []string
	loaded []fs.FileInfo // nil for a file that is missing
}

// NewWatcher notes the files as they are. Call it before loading them, so that
// no change falls in between. Empty paths are ignored.
func NewWatcher(paths ...string) *Watcher {
	w := &Watcher{paths: slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == "" })}
	w.loaded = w.stat()
	return w
}

// Run calls load at each signal, and whenever a file has changed and then
// stayed the same for a moment, so that a copy under way is not read.
func (w *Watcher) Run(ctx context.Context, signals <-chan os.Signal, load func()) {
	var ticks <-chan time.Time
	if len(w.paths) > 0 {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		ticks = ticker.C
	}
	previous := w.loaded
	for {
		select {
		case <-ctx.Done():
			return
		case <-signals:
			w.loaded = w.stat()
			load()
		case <-ticks:
			current := w.stat()
			if !same(current, w.loaded) && same(current, previous) {
				w.loaded = current
				load()
			}
			previous = current
		}
	}
}

func (w *Watcher) stat() []fs.FileInfo {
	infos := make([]fs.FileInfo, len(w.paths))
	for i, path := range w.paths {
		infos[i], _ = os.Stat(path) // load reports what is wrong with it
	}
	return infos
}

func same(a, b []fs.FileInfo) bool {
	return slices.EqualFunc(a, b, func(a, b fs.FileInfo) bool {
		if a == nil || b == nil {
			return a == b
		}
		return os.SameFile(a, b) && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
	})
}
