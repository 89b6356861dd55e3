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
	// Raw classifies nothing, and needs no detector. Each post's record is a
	// payload from which another Pipeline reads the same post.
	Raw bool
	// RawDeletions, with Raw, gives a deletion such a record too.
	RawDeletions bool
	// Warn, if not nil, hears from Run of each post's Problem, in order.
	Warn func(Place, error)
}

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

// NoText reports whether the posts' words must stay out of everything that is
// written. Records and errors never hold them then, but Message.Value and
// Outcome.Post do.
func (p *Pipeline) NoText() bool { return p.options.Payload.NoText }

// Prepare fetches the schemas that the batch's messages name, and must succeed
// before Process. An error means that the Schema Registry gave no answer: it
// says nothing about the messages, so wait and call again.
func (p *Pipeline) Prepare(ctx context.Context, batch *Batch) error {
	registry := p.options.Payload.Registry
	if registry == nil {
		return nil
	}
	for i := range batch.Messages {
		if err := registry.Fetch(ctx, batch.Messages[i].Value); err != nil {
			return err
		}
	}
	return nil
}

// Process fills the batch's Outcomes and Records from its Messages.
func (p *Pipeline) Process(batch *Batch) {
	w := p.workers.Get().(*worker)
	defer p.workers.Put(w)
	if d := p.Detector(); d != w.detector {
		w.detector, w.session = d, d.NewSession()
		w.records = recordWriter{explain: d.Explains(), noText: p.NoText()}
	}
	batch.Decode(w.decoder)
	for i := range batch.Outcomes {
		outcome := &batch.Outcomes[i]
		outcome.recordStart = len(batch.Records)
		switch {
		case p.options.Raw && (outcome.Kind == Labelled || outcome.Kind == Deleted && p.options.RawDeletions):
			batch.Records = appendRaw(batch.Records, batch, i, &p.options.Payload)
		case outcome.Kind == Labelled:
			w.label(batch, outcome)
		default:
			outcome.recordEnd = outcome.recordStart
			continue
		}
		outcome.recordEnd = len(batch.Records)
		batch.Records = append(batch.Records, '\n')
	}
}

// worker is one goroutine's scratch memory.
type worker struct {
	decoder  *payload.Decoder
	detector *detector.Detector
	session  *detector.Session
	records  recordWriter
}

func (w *worker) label(batch *Batch, outcome *Outcome) {
	post := &outcome.Post
	result := w.session.Classify(detector.Post{Text: post.Text, Lang: post.Lang, Literal: post.Literal})
	outcome.Label, outcome.Route, outcome.Lang = result.Label, result.Route, result.Lang
	outcome.Scored, outcome.Score = result.Scored, result.Score
	batch.Records = w.records.append(batch.Records, post, result, &batch.Messages[outcome.Message].Place)
}
