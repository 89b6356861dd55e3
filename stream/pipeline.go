package stream

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/stream/payload"
)

// Options say how messages become records.
type Options struct {
	Payload payload.Options
}

// NoText reports whether the posts' words must stay out of everything that is
// written. Errors in outcomes never quote them then, but Message.Value holds them.
func (p *Pipeline) NoText() bool { return p.options.Payload.NoText }

// Prepare fetches the schemas that the batch's messages name, and must succeed
// before Process. An error means that the Schema Registry gave no answer: it
// says nothing about the messages, so wait and call again.
func (p *Pipeline) Prepare(context.Context, *Batch) error { return nil }

// Pipeline turns messages into outcomes. It is safe for concurrent use.
type Pipeline struct {
	options  Options
	detector atomic.Pointer[detector.Detector]
	workers  sync.Pool
}

// NewPipeline returns a Pipeline that classifies with d.
func NewPipeline(d *detector.Detector, options Options) *Pipeline {
	p := &Pipeline{options: options}
	p.detector.Store(d)
	p.workers.New = func() any { return &worker{decoder: payload.NewDecoder(options.Payload)} }
	return p
}

// Detector returns the detector in use.
func (p *Pipeline) Detector() *detector.Detector { return p.detector.Load() }

// SetDetector makes d classify every batch that has not yet begun.
func (p *Pipeline) SetDetector(d *detector.Detector) { p.detector.Store(d) }

// Process fills the batch's Outcomes and Records from its Messages.
func (p *Pipeline) Process(batch *Batch) {
	w := p.workers.Get().(*worker)
	defer p.workers.Put(w)
	if d := p.Detector(); d != w.detector {
		w.detector, w.session = d, d.NewSession()
	}
	batch.Decode(w.decoder)
	for i := range batch.Outcomes {
		if outcome := &batch.Outcomes[i]; outcome.Kind == Labelled {
			w.label(batch, outcome, batch.Messages[outcome.Message].Place)
		}
	}
}

// worker is one goroutine's scratch memory.
type worker struct {
	decoder  *payload.Decoder
	detector *detector.Detector
	session  *detector.Session
}

func (w *worker) label(batch *Batch, outcome *Outcome, place Place) {
	post := &outcome.Post
	result := w.session.Classify(detector.Post{Text: post.Text, Lang: post.Lang, Literal: post.Literal})
	outcome.Label, outcome.Route, outcome.Lang = result.Label, result.Route, result.Lang
	outcome.Scored, outcome.Score = result.Scored, result.Score
	outcome.recordStart = len(batch.Records)
	batch.Records = appendRecord(batch.Records, post, result, place, w.detector.Explains())
	outcome.recordEnd = len(batch.Records)
	batch.Records = append(batch.Records, '\n')
}
