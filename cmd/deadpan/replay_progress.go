package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/deadpan/deadpan/stream"
)

// replayProgress is the sink that counts, reports rejects and moves the bar.
type replayProgress struct {
	out     io.Writer
	counts  stream.Counts
	printed int64

	bar       *progressbar.ProgressBar // nil off a terminal
	bytesRead func() int64
	drawn     time.Time
}

// showBar takes a total of -1 where the input's size is unknown.
func (p *replayProgress) showBar(total int64, bytesRead func() int64) {
	if total == 0 {
		return
	}
	p.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(p.out), progressbar.OptionShowBytes(true),
		progressbar.OptionSetWidth(20), progressbar.OptionSetSpinnerChangeInterval(0))
	if p.bytesRead = bytesRead; total > 0 {
		p.bytesRead = func() int64 { return min(bytesRead(), total-1) } // a full bar would stop drawing
	}
}

func (p *replayProgress) Write(_ context.Context, batch *stream.Batch) error {
	p.counts.Add(batch)
	for message, cause := range batch.Rejects() {
		if p.printed++; p.printed <= maxPrintedRejects+1 {
			p.clear()
			printReject(p.out, p.printed, message.Place, cause)
		}
	}
	if p.bar != nil && time.Since(p.drawn) > 100*time.Millisecond {
		p.drawn = time.Now()
		p.bar.Describe(fmt.Sprintf("%d posts", p.counts[stream.Labelled]))
		_ = p.bar.Set64(p.bytesRead())
	}
	return nil
}

func (p *replayProgress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// summarise prints the closing count, or returns it as the error for exit status 3.
func (p *replayProgress) summarise(passedOver int64) error {
	c := p.counts
	summary := fmt.Sprintf("%d labelled, %d skipped, %d rejected", c[stream.Labelled], c[stream.Skipped]+c[stream.Deleted], c[stream.Rejected])
	if c[stream.Deleted] > 0 {
		summary += fmt.Sprintf("; deletions among the skipped: %d", c[stream.Deleted])
	}
	if passedOver > 0 {
		summary += fmt.Sprintf("; files of other kinds passed over: %d", passedOver)
	}
	if c[stream.Rejected] > 0 {
		return partialErrorf("%s", summary)
	}
	fmt.Fprintln(p.out, "deadpan:", summary)
	return nil
}
