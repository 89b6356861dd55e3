// Package shadow tries a second model on the live stream and reports where it
// disagrees. It works behind the stream, and never holds it up.
package shadow

import (
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.uber.org/zap"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/stream"
)

const (
	maxQueuedBytes = 32 << 20
	postOverhead   = 80 // bytes of a queued post besides its strings
	reportEvery    = time.Minute
	drainTime      = 3 * time.Second
	maxExamples    = 5
)

type post struct {
	detector.Post
	id      string
	flagged bool // by the live model
}

func (p *post) size() int64 { return int64(len(p.Text) + len(p.id) + postOverhead) }

// Shadow compares a candidate with the live model. It is safe for concurrent use.
type Shadow struct {
	candidate atomic.Pointer[detector.Detector]
	log       *zap.Logger

	mutex       sync.Mutex
	queue       []post
	queuedBytes atomic.Int64
	skipped     atomic.Int64 // since the last report

	wake, stop, stopped chan struct{}
	giveUp              atomic.Bool

	verdicts     [2][2]prometheus.Counter // by live, then candidate: 1 is sarcastic
	skippedTotal prometheus.Counter

	// Since the last report; only the comparing goroutine touches them.
	counts   [2][2]int
	examples []string
}

// Start begins comparing what Observe is given, until Close.
func Start(candidate *detector.Detector, registry prometheus.Registerer, log *zap.Logger) *Shadow {
	s := &Shadow{log: log, wake: make(chan struct{}, 1), stop: make(chan struct{}), stopped: make(chan struct{})}
	s.SetCandidate(candidate)
	verdicts := promauto.With(registry).NewCounterVec(prometheus.CounterOpts{
		Name: "deadpan_shadow_comparisons_total", Help: "Posts that both models scored, by what each said.",
	}, []string{"live", "shadow"})
	labels := [2]string{string(detector.NotSarcastic), string(detector.Sarcastic)}
	for i, live := range labels {
		for j, shadow := range labels {
			s.verdicts[i][j] = verdicts.WithLabelValues(live, shadow)
		}
	}
	s.skippedTotal = promauto.With(registry).NewCounter(prometheus.CounterOpts{
		Name: "deadpan_shadow_skipped_total", Help: "Posts that the shadow model left out because it had fallen behind.",
	})
	go s.run()
	return s
}

// SetCandidate changes the model on trial.
func (s *Shadow) SetCandidate(d *detector.Detector) { s.candidate.Store(d) }

// Observe queues the batch's scored posts, or skips them if too many are waiting.
func (s *Shadow) Observe(batch *stream.Batch) {
	s.mutex.Lock()
	for i := range batch.Outcomes {
		o := &batch.Outcomes[i]
		if o.Kind != stream.Labelled || !o.Scored {
			continue
		}
		if s.queuedBytes.Load() >= maxQueuedBytes {
			s.skipped.Add(1)
			s.skippedTotal.Inc()
			continue
		}
		next := post{
			Post: detector.Post{Text: strings.Clone(o.Post.Text), Literal: o.Post.Literal},
			id:   strings.Clone(o.Post.ID), flagged: o.Label == detector.Sarcastic,
		}
		s.queuedBytes.Add(next.size())
		s.queue = append(s.queue, next)
	}
	s.mutex.Unlock()
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Close gives the waiting posts a moment, then logs the last report.
func (s *Shadow) Close() {
	defer time.AfterFunc(drainTime, func() { s.giveUp.Store(true) }).Stop()
	close(s.stop)
	<-s.stopped
}

func (s *Shadow) run() {
	defer close(s.stopped)
	ticker := time.NewTicker(reportEvery)
	defer ticker.Stop()
	var (
		candidate *detector.Detector
		session   *detector.Session
	)
	for stopping := false; !stopping; {
		select {
		case <-s.wake:
		case <-ticker.C:
			s.report()
		case <-s.stop:
			stopping = true
		}
		if current := s.candidate.Load(); current != candidate {
			candidate, session = current, current.NewSession()
		}
		s.compareQueued(session)
	}
	s.report()
}

func (s *Shadow) compareQueued(session *detector.Session) {
	s.mutex.Lock()
	posts := s.queue
	s.queue = nil
	s.mutex.Unlock()
	var freed int64
	for i := range posts {
		if s.giveUp.Load() {
			s.skipped.Add(int64(len(posts) - i))
			break
		}
		s.compare(session, &posts[i])
		freed += posts[i].size()
	}
	s.queuedBytes.Add(-freed)
}

func (s *Shadow) compare(session *detector.Session, p *post) {
	result := session.Classify(p.Post)
	if result.DecidedBy != detector.ByModel {
		return // an author's tag gives both the same label
	}
	live, shadow := index(p.flagged), index(result.Label == detector.Sarcastic)
	s.verdicts[live][shadow].Inc()
	s.counts[live][shadow]++
	if live != shadow && len(s.examples) < maxExamples {
		s.examples = append(s.examples, p.id)
	}
}

func index(flagged bool) int {
	if flagged {
		return 1
	}
	return 0
}

func (s *Shadow) report() {
	onlyLive, onlyShadow := s.counts[1][0], s.counts[0][1]
	compared, skipped := s.counts[0][0]+s.counts[1][1]+onlyLive+onlyShadow, s.skipped.Swap(0)
	if compared == 0 && skipped == 0 {
		return
	}
	s.log.Info("shadow model compared", zap.String("shadow", s.candidate.Load().Models()[0].Name),
		zap.Int("compared", compared), zap.Float64("disagreement", float64(onlyLive+onlyShadow)/float64(max(compared, 1))),
		zap.Int("only_live_flagged", onlyLive), zap.Int("only_shadow_flagged", onlyShadow),
		zap.Int64("skipped", skipped), zap.Strings("example_ids", s.examples))
	s.counts, s.examples = [2][2]int{}, nil
}
