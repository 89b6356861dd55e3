package main

import (
	"context"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/stream/broker/brokertest"
	"github.com/deadpan/deadpan/stream/web/webtest"
)

// background is a command that runs in this process until it is stopped.
type background struct {
	t              *testing.T
	stdout, stderr sharedText
	interrupt      context.CancelFunc
	finished       chan struct{}
	status         int
}

type sharedText struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (s *sharedText) Write(b []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.text.Write(b)
}

func (s *sharedText) String() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.text.String()
}

func startDeadpan(t *testing.T, args ...string) *background {
	ctx, cancel := context.WithCancel(t.Context())
	b := &background{t: t, interrupt: cancel, finished: make(chan struct{})}
	go func() {
		defer close(b.finished)
		b.status = execute(ctx, args, strings.NewReader(""), &b.stdout, &b.stderr)
	}()
	t.Cleanup(func() { b.stop() })
	return b
}

// stop acts as SIGTERM does, and waits for the end.
func (b *background) stop() commandResult {
	b.interrupt()
	<-b.finished
	return commandResult{b.stdout.String(), b.stderr.String(), b.status}
}

// await fails at once if the command ends first.
func (b *background) await(what string, happened func() bool) {
	b.t.Helper()
	deadline := time.After(brokertest.Patience)
	for !happened() {
		select {
		case <-time.After(10 * time.Millisecond):
		case <-b.finished:
			require.FailNow(b.t, "the command ended before "+what, b.stderr.String())
		case <-deadline:
			require.FailNow(b.t, "gave up waiting for "+what, b.stderr.String())
		}
	}
}

// url is the address that the command printed or logged.
func (b *background) url() (url string) {
	b.t.Helper()
	pattern := regexp.MustCompile(`http://127\.0\.0\.1:\d+/`)
	b.await("it listened", func() bool {
		url = pattern.FindString(b.stdout.String() + b.stderr.String())
		return url != ""
	})
	return url
}

// awaitPage returns the first answer at path that holds text.
func (b *background) awaitPage(path, text string) (response webtest.Response) {
	b.t.Helper()
	url := b.url() + path
	b.await(path+" held "+text, func() bool {
		response = webtest.Get(b.t, url)
		return strings.Contains(response.Body, text)
	})
	return response
}
