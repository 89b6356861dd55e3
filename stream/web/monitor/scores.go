package monitor

import (
	"math"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
)

const scoreBuckets = 20

type scoreCounts struct {
	buckets [scoreBuckets]uint64
	sum     float64
}

func (c *scoreCounts) add(score float64) {
	c.buckets[min(max(int(math.Ceil(score*scoreBuckets))-1, 0), scoreBuckets-1)]++
	c.sum += score
}

// scoreHistogram takes a whole batch at once, which the library's cannot.
type scoreHistogram struct {
	desc   *prometheus.Desc
	mutex  sync.Mutex
	counts scoreCounts
}

func newScoreHistogram() *scoreHistogram {
	return &scoreHistogram{desc: prometheus.NewDesc("deadpan_score", "The model's probability of sarcasm, for scored posts.", nil, nil)}
}

func (h *scoreHistogram) merge(batch *scoreCounts) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for i, count := range batch.buckets {
		h.counts.buckets[i] += count
	}
	h.counts.sum += batch.sum
}

func (h *scoreHistogram) Describe(out chan<- *prometheus.Desc) { out <- h.desc }

func (h *scoreHistogram) Collect(out chan<- prometheus.Metric) {
	h.mutex.Lock()
	counts := h.counts
	h.mutex.Unlock()
	var total uint64
	upTo := make(map[float64]uint64, scoreBuckets)
	for i, count := range counts.buckets {
		total += count
		upTo[float64(i+1)/scoreBuckets] = total
	}
	out <- prometheus.MustNewConstHistogram(h.desc, total, counts.sum, upTo)
}
