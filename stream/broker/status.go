package broker

import (
	"maps"
	"sync"
	"sync/atomic"
)

// status is what a worker shows of itself to other goroutines.
type status struct {
	expired atomic.Int64

	mutex         sync.Mutex
	phase         error // why it is not working, or nil
	written, ends offsets
}

func (s *status) setPhase(phase error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.phase, s.written, s.ends = phase, offsets{}, offsets{}
}

func (s *status) noteWritten(reached offsets) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	maps.Copy(s.written, reached)
}

func (s *status) noteEnds(ends offsets) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	maps.Copy(s.ends, ends)
}

// Ready returns nil while the worker is in its group and nothing holds it up,
// and otherwise the reason. An idle worker is ready.
func (w *Worker) Ready() error {
	if trouble := w.client.Trouble(); trouble != nil {
		return trouble
	}
	w.status.mutex.Lock()
	defer w.status.mutex.Unlock()
	return w.status.phase
}

// Lag returns, for each partition that the worker owns, how many offsets lie
// beyond its last acknowledged result.
func (w *Worker) Lag() map[Partition]int64 {
	w.status.mutex.Lock()
	defer w.status.mutex.Unlock()
	lag := make(map[Partition]int64, len(w.status.written))
	for p, offset := range w.status.written {
		lag[p] = max(0, w.status.ends[p]-offset)
	}
	return lag
}

// ExpiredOffsets counts the offsets that retention removed before they were read.
func (w *Worker) ExpiredOffsets() int64 { return w.status.expired.Load() }
