package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/web"
	"github.com/deadpan/deadpan/stream/web/monitor"
	"github.com/deadpan/deadpan/stream/web/shadow"
)

type serviceKind int

const (
	workerService serviceKind = iota
	demoService
	apiService
)

const (
	defaultPageAddress = "127.0.0.1:8080"
	defaultAPIAddress  = "127.0.0.1:8081"
	// Probes and pages answer at once, but a browser may hold a connection that it never uses.
	pagePatience = time.Second
)

// serviceFlags are shared by the commands that classify until they are stopped.
type serviceFlags struct {
	kind   serviceKind
	http   *httpFlags
	shadow string
}

func addServiceFlags(command *cobra.Command, kind serviceKind) *serviceFlags {
	f := &serviceFlags{kind: kind}
	switch kind {
	case workerService:
		f.http = addHTTPFlags(command, "", "health probes and metrics", true)
	case demoService:
		f.http = addHTTPFlags(command, defaultPageAddress, "the live page, health probes and metrics", false)
		f.http.anyPort = true
	case apiService:
		f.http = addHTTPFlags(command, defaultAPIAddress, "the API, health probes and metrics", false)
	}
	command.Flags().StringVar(&f.shadow, "shadow", "", "model `file` to try alongside; its disagreement is logged and counted, and the output is untouched")
	return f
}

// service is a pipeline with what surrounds it in production: probes, metrics,
// models that can be changed, and a shadow.
type service struct {
	pipeline *stream.Pipeline
	monitor  *monitor.Monitor
	url      string // empty without --http

	server   *web.Server // nil without --http
	patience time.Duration
	batches  *monitor.Batches
	models   *liveModels
	shadow   *shadow.Shadow // nil without --shadow
}

func (f *serviceFlags) start(command *cobra.Command, flags *pipelineFlags, log *zap.Logger) (*service, error) {
	files := watchModelFiles(flags.model)
	pipeline, err := flags.build()
	if err != nil {
		return nil, err
	}
	s := &service{pipeline: pipeline, monitor: monitor.New(version()), patience: cmp.Or(f.http.Timeout, pagePatience)}
	s.batches = s.monitor.CountBatches(pipeline, f.kind != apiService)
	s.models = newLiveModels(command, s.monitor, log)
	s.models.follow(liveRole, flags.model, files, pipeline.SetDetector)
	if f.shadow != "" {
		err = s.startShadow(f.shadow, flags.model, log)
	}
	if err == nil && (f.http.Address != "" || f.kind != workerService) {
		err = s.listen(command, f.http, log)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	if s.server != nil && f.kind == workerService {
		s.server.Start() // the others have routes to add first
	}
	return s, nil
}

func (s *service) startShadow(path string, live *modelFlags, log *zap.Logger) error {
	candidate := &modelFlags{detector.Options{Model: path, SarcasticTags: live.SarcasticTags, SincereTags: live.SincereTags}}
	files := watchModelFiles(candidate)
	d, err := candidate.load()
	if err != nil {
		return fmt.Errorf("--shadow: %w", err)
	}
	s.shadow = shadow.Start(d, s.monitor.Registry, log)
	s.models.follow(shadowRole, candidate, files, s.shadow.SetCandidate)
	return nil
}

func (s *service) listen(command *cobra.Command, flags *httpFlags, log *zap.Logger) (err error) {
	if s.server, err = flags.listen(command, log); err != nil {
		return err
	}
	s.monitor.Mount(s.server.Mux)
	s.url = s.server.URL
	log.Info("listening", zap.String("url", s.url))
	return nil
}

// observe takes each finished batch, with the time since it was read.
func (s *service) observe(batch *stream.Batch, took time.Duration) {
	s.batches.Observe(batch, took)
	if s.shadow != nil {
		s.shadow.Observe(batch)
	}
}

func (s *service) close() {
	if s.server != nil {
		s.server.Close(s.patience)
	}
	s.models.close()
	if s.shadow != nil {
		s.shadow.Close()
	}
}
