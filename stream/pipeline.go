package stream

import (
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/stream/payload"
)

// Options say how messages become records.
type Options struct {
	Payload payload.Options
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

// Process fills the batch's Outcomes and Records from its Messages.
func (p *Pipeline) Process(batch *Batch) {
	w := p.workers.Get().(*worker)
	defer p.workers.Put(w)
	if d := p.Detector(); d != w.detector {
		w.detector, w.session = d, d.NewSession()
	}
	for i := range batch.Messages {
		w.process(batch, i)
	}
}

// worker is one goroutine's scratch memory.
type worker struct {
	decoder  *payload.Decoder
	detector *detector.Detector
	session  *detector.Session
	posts    []payload.Post
}

func (w *worker) process(batch *Batch, index int) {
	message := &batch.Messages[index]
	err := message.Err
	switch {
	case err != nil:
	case message.Post != nil:
		w.posts = append(w.posts[:0], *message.Post)
	default:
		w.posts, err = w.decoder.Decode(w.posts[:0], message.Value)
	}
	if err != nil {
		batch.Outcomes = append(batch.Outcomes, Outcome{Kind: Rejected, Message: index, Err: err})
		return
	}
	for i := range w.posts {
		batch.Outcomes = append(batch.Outcomes, Outcome{Message: index, Post: w.posts[i]})
		outcome := &batch.Outcomes[len(batch.Outcomes)-1]
		switch outcome.Post.Kind {
		case payload.KindDeletion:
			outcome.Kind = Deleted
		case payload.KindSkipped:
			outcome.Kind = Skipped
		case payload.KindPost:
			if outcome.Post.ID == "" {
				outcome.Post.ID = message.Place.String()
				if len(w.posts) > 1 {
					outcome.Post.ID += "#" + strconv.Itoa(i+1)
				}
			}
			w.label(batch, outcome, message.Place)
		}
	}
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
