// Package dashboard serves the live page, and the two calls that it makes.
package dashboard

import (
	"cmp"
	"embed"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"sync/atomic"
	"time"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/stream/web"
	"github.com/deadpan/deadpan/stream/web/tally"
)

//go:embed page
var embedded embed.FS

// Options say what the page shows.
type Options struct {
	Store *tally.Store
	Topic string
	// Ready returns why the topic cannot be read, or nil.
	Ready func() error
	// UsualRate, unless 0, replaces the models' own usual flag rate.
	UsualRate float64
	// LabelTags are the hashtags that mark sarcasm, which the rankings leave out.
	LabelTags []string
}

// Dashboard answers browsers from a Store, which something else fills. The page
// polls, so nothing is ever queued for a slow browser.
type Dashboard struct {
	options   Options
	explainer atomic.Pointer[explainer]
	// One view is worked out at a time, so that any number of browsers take at most a core.
	viewing chan struct{}
}

// New returns a Dashboard that explains posts with d, which must give evidence.
func New(d *detector.Detector, options Options) *Dashboard {
	board := &Dashboard{options: options, viewing: make(chan struct{}, 1)}
	board.SetDetector(d)
	return board
}

// SetDetector changes the detector that explains posts.
func (b *Dashboard) SetDetector(d *detector.Detector) { b.explainer.Store(newExplainer(d)) }

// Mount adds the page at /.
func (b *Dashboard) Mount(mux *http.ServeMux) {
	page, _ := fs.Sub(embedded, "page") // the name is valid
	files := http.FileServerFS(page)
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		// Windows' registry may call scripts plain text, which browsers then refuse.
		if contentType, ok := contentTypes[path.Ext(r.URL.Path)]; ok {
			w.Header().Set("Content-Type", contentType)
		}
		files.ServeHTTP(w, r)
	})
	mux.HandleFunc("GET /api/view", b.view)
	mux.HandleFunc("POST /api/try", b.try)
}

var contentTypes = map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8"}

type viewResponse struct {
	*tally.View
	Topic    string     `json:"topic"`
	Problem  string     `json:"problem"` // why the topic cannot be read
	Now      int64      `json:"now"`
	Feed     []postView `json:"feed"`
	TopPosts []postView `json:"topPosts"`
	// OtherModel names a model of the feed that this process lacks, and so cannot explain.
	OtherModel string `json:"otherModel"`
}

func (b *Dashboard) view(w http.ResponseWriter, r *http.Request) {
	query, err := parseQuery(r.URL.Query())
	if err != nil {
		web.Errorf(w, http.StatusBadRequest, "%v", err)
		return
	}
	select {
	case b.viewing <- struct{}{}:
	case <-r.Context().Done():
		return
	}
	response := func() viewResponse {
		defer func() { <-b.viewing }() // before writing, which goes at the browser's pace
		return b.answer(query)
	}()
	web.WriteJSON(w, http.StatusOK, response)
}

func (b *Dashboard) answer(query *tally.Query) viewResponse {
	e := b.explainer.Load()
	query.Now, query.LabelTags = time.Now(), b.options.LabelTags
	query.UsualRate = func(kind tally.Kind) float64 { return cmp.Or(b.options.UsualRate, e.usualRate(kind)) }
	view := b.options.Store.View(query)

	response := viewResponse{View: view, Topic: b.options.Topic, Now: query.Now.UnixMilli()}
	if err := b.options.Ready(); err != nil {
		response.Problem = err.Error()
	}
	for _, post := range view.Feed {
		response.Feed = append(response.Feed, e.show(post, 1))
	}
	if !slices.ContainsFunc(view.Feed, e.canExplain) && len(view.Feed) > 0 {
		response.OtherModel = view.Feed[0].Kind().Model
	}
	if view.Moment != nil {
		for _, top := range view.Moment.Top {
			response.TopPosts = append(response.TopPosts, e.show(top.Post, top.Copies))
		}
	}
	return response
}
