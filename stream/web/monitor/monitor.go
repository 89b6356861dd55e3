// Package monitor answers the health probes and keeps the Prometheus metrics.
package monitor

import (
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Worker is what a Monitor asks at each probe and scrape. Any field may be nil.
type Worker struct {
	// Ready returns why the work cannot go on, or nil.
	Ready func() error
	// Lag lists the partitions that this process owns.
	Lag func() []Lag
	// Expired counts the records that retention removed before they were read.
	Expired func() int64
}

// Lag is how many records of a partition are not yet done.
type Lag struct {
	Topic     string
	Partition int
	Records   int64
}

// Monitor reports on one process. It is safe for concurrent use.
type Monitor struct {
	// Registry takes further collectors.
	Registry *prometheus.Registry

	worker atomic.Pointer[Worker]
}

// New returns a Monitor that is not ready until Watch is called.
func New(version string) *Monitor {
	m := &Monitor{Registry: prometheus.NewRegistry()}
	m.Watch(Worker{Ready: func() error { return errors.New("starting") }})
	build := prometheus.NewGauge(prometheus.GaugeOpts{
		Name: "deadpan_build_info", Help: "Always 1; the label names the version.",
		ConstLabels: prometheus.Labels{"version": version},
	})
	build.Set(1)
	m.Registry.MustRegister(build, prometheus.CollectorFunc(m.collectWorker),
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// Watch makes worker the source of readiness and lag.
func (m *Monitor) Watch(worker Worker) { m.worker.Store(&worker) }

// Ready returns why the process is not ready, or nil.
func (m *Monitor) Ready() error {
	if ready := m.worker.Load().Ready; ready != nil {
		return ready()
	}
	return nil
}

// Mount adds /healthz, /readyz and /metrics.
func (m *Monitor) Mount(mux *http.ServeMux) {
	// Liveness ignores the broker: a restart would not bring it back.
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if err := m.Ready(); err != nil {
			http.Error(w, "not ready: "+err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ready")
	})
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.Registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError}))
}

func (m *Monitor) collectWorker(out chan<- prometheus.Metric) {
	ready := 0.0
	if m.Ready() == nil {
		ready = 1
	}
	out <- gauge("deadpan_ready", "1 while /readyz answers 200, else 0.", ready, nil)
	worker := m.worker.Load()
	if worker.Lag != nil {
		for _, lag := range worker.Lag() {
			out <- gauge("deadpan_lag_records", "Records of an owned partition that are not yet done.", float64(lag.Records),
				prometheus.Labels{"topic": lag.Topic, "partition": fmt.Sprint(lag.Partition)})
		}
	}
	if worker.Expired != nil {
		desc := prometheus.NewDesc("deadpan_expired_records_total", "Input records that retention removed before they were read.", nil, nil)
		out <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, float64(worker.Expired()))
	}
}

func gauge(name, help string, value float64, labels prometheus.Labels) prometheus.Metric {
	desc := prometheus.NewDesc(name, help, nil, labels)
	metric, err := prometheus.NewConstMetric(desc, prometheus.GaugeValue, value)
	if err != nil {
		return prometheus.NewInvalidMetric(desc, err)
	}
	return metric
}
