package main

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/deadpan/deadpan/internal/labeltag"
	"github.com/deadpan/deadpan/stream/broker"
	"github.com/deadpan/deadpan/stream/web/dashboard"
	"github.com/deadpan/deadpan/stream/web/tally"
)

// In MiB.
const (
	defaultPageMemory = 128
	maxPageMemory     = 1 << 20
)

type pageSettings struct {
	topic     string
	start     broker.Position
	keep      time.Duration
	memory    int
	usualRate float64
}

// livePage is a dashboard that is filled from a topic.
type livePage struct {
	pageSettings
	board   *dashboard.Dashboard
	store   *tally.Store
	trouble atomic.Pointer[error]
	log     *zap.Logger
}

func newLivePage(settings pageSettings, model *modelFlags, models *liveModels, log *zap.Logger) (*livePage, error) {
	explaining := &modelFlags{Options: model.Options}
	explaining.Explain = true
	files := watchModelFiles(explaining)
	d, err := explaining.load()
	if err != nil {
		return nil, err
	}
	p := &livePage{pageSettings: settings, store: tally.NewStore(settings.memory<<20, settings.keep), log: log}
	p.setTrouble(errors.New("connecting to Kafka"))
	p.board = dashboard.New(d, dashboard.Options{
		Store: p.store, Topic: p.topic, Ready: p.ready, UsualRate: p.usualRate, LabelTags: sarcasticTags(model),
	})
	models.follow(pageRole, explaining, files, p.board.SetDetector)
	return p, nil
}

// sarcasticTags spells the label tags as records do.
func sarcasticTags(model *modelFlags) (tags []string) {
	if model.SarcasticTags == nil {
		return labeltag.DefaultSarcastic
	}
	for _, tag := range model.SarcasticTags {
		tags = append(tags, strings.ToLower(strings.Trim(tag, "# ")))
	}
	return tags
}

func (p *livePage) setTrouble(err error) { p.trouble.Store(&err) }

func (p *livePage) ready() error { return *p.trouble.Load() }

// follow reads the topic until ctx ends, and then returns nil.
func (p *livePage) follow(ctx context.Context, client *broker.Client) error {
	var warned sync.Once
	options := broker.ReadOptions{Topic: p.topic, Start: p.start, OnState: p.setTrouble}
	err := client.ReadTopic(ctx, options, func(records []broker.Record) error {
		for i := range records {
			record := &records[i]
			if err := p.store.Add(record.Key, record.Value, record.Time); err != nil {
				warned.Do(func() {
					p.log.Warn("left out a message that is not a result; the page counts any more",
						zap.Stringer("partition", record.Partition), zap.Int64("offset", record.Offset), zap.Error(err))
				})
			}
		}
		return nil
	})
	if ctx.Err() != nil {
		return nil
	}
	p.setTrouble(err)
	return err
}

// showPage serves the dashboard of a topic beside the service's probes, and
// fills it until the service closes.
func (s *service) showPage(client *broker.Client, topic string, model *modelFlags) error {
	page, err := newLivePage(pageSettings{topic: topic, memory: defaultPageMemory}, model, s.models, s.models.log)
	if err != nil {
		return err
	}
	page.board.Mount(s.server.Mux)
	s.server.Start()
	s.models.running.Go(func() {
		_ = page.follow(s.models.ctx, client) // the page shows the error
	})
	return nil
}
