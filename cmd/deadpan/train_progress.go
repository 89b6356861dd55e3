package main

import (
	"io"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"go.uber.org/zap"
)

// trainingProgress shows a bar on a terminal. Elsewhere it logs each stage's
// start and end, and a line every few seconds between.
type trainingProgress struct {
	log      *zap.Logger
	terminal io.Writer // nil where there is none

	mutex  sync.Mutex
	stage  string
	total  int
	bar    *progressbar.ProgressBar
	logged time.Time
}

func newTrainingProgress(command *cobra.Command) *trainingProgress {
	p := &trainingProgress{log: newLogger(command)}
	if isTerminal(command.ErrOrStderr()) && p.log.Level().Enabled(zap.InfoLevel) {
		p.terminal = command.ErrOrStderr()
	}
	return p
}

func (p *trainingProgress) report(stage string, done, total int, note string) {
	const logInterval = 5 * time.Second
	p.mutex.Lock()
	defer p.mutex.Unlock()
	fresh := stage != p.stage || total != p.total
	p.stage, p.total = stage, total
	if p.terminal == nil {
		if fresh || done == total || time.Since(p.logged) >= logInterval {
			p.logged = time.Now()
			p.log.Info(stage, zap.Int("done", done), zap.Int("total", total), zap.String("note", note))
		}
		return
	}
	if fresh {
		p.clear()
		p.bar = progressbar.NewOptions(max(total, 1), progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetWidth(20),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	p.bar.Describe(strings.TrimSpace(stage + " " + note))
	_ = p.bar.Set(min(done, total)) // a bar that cannot be drawn must not stop the training
}

// clear takes the bar off the screen.
func (p *trainingProgress) clear() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
}
