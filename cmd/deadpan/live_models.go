package main

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/stream/web/monitor"
	"github.com/deadpan/deadpan/stream/web/reload"
)

// The roles in which a process holds a model.
const (
	liveRole   = "live"
	shadowRole = "shadow"
	pageRole   = "page" // explains posts on the dashboard
)

// liveModels loads models anew on SIGHUP or when their files are replaced.
type liveModels struct {
	log     *zap.Logger
	count   func(role string, err error)
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
}

func newLiveModels(command *cobra.Command, m *monitor.Monitor, log *zap.Logger) *liveModels {
	l := &liveModels{log: log, count: m.CountReloads(liveRole, shadowRole, pageRole)}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	if terminal := command.ErrOrStderr(); isTerminal(terminal) {
		// SIGHUP also means that the terminal was closed, which must still stop the process.
		l.onHangUp(reload.NewWatcher(), func() {
			if self, err := os.FindProcess(os.Getpid()); err == nil && !isTerminal(terminal) {
				_ = self.Signal(syscall.SIGTERM)
			}
		})
	}
	return l
}

func watchModelFiles(model *modelFlags) *reload.Watcher {
	return reload.NewWatcher(model.Model, model.NumericModel, model.GeneralModel, model.SecondStage)
}

// follow hands use each new detector. After a bad file the old one stays.
func (l *liveModels) follow(role string, model *modelFlags, files *reload.Watcher, use func(*detector.Detector)) {
	l.onHangUp(files, func() {
		d, err := model.load()
		if err != nil {
			l.log.Error("cannot load the new model; the old one stays", zap.String("role", role), zap.Error(err))
		} else {
			use(d)
			l.log.Info("model loaded", zap.String("role", role), zap.Strings("models", modelNames(d)))
		}
		l.count(role, err)
	})
}

func (l *liveModels) onHangUp(files *reload.Watcher, action func()) {
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	l.running.Go(func() {
		defer signal.Stop(hangUps)
		files.Run(l.ctx, hangUps, action)
	})
}

func (l *liveModels) close() {
	l.cancel()
	l.running.Wait()
}

func modelNames(d *detector.Detector) (names []string) {
	for _, model := range d.Models() {
		names = append(names, model.Name)
	}
	return names
}
