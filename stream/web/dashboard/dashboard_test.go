package dashboard

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/web/tally"
	"github.com/deadpan/deadpan/stream/web/webtest"
)

// newBoard shows what worker makes of texts, and itself holds the model that flags "lovely".
func newBoard(t *testing.T, worker *detector.Detector, texts ...string) *http.ServeMux {
	var batch stream.Batch
	for i, text := range texts {
		batch.Messages = append(batch.Messages, stream.Message{Value: []byte(text), Place: stream.Place{Number: int64(i)}})
	}
	stream.NewPipeline(worker, stream.Options{}).Process(&batch)
	store, mux := tally.NewStore(1<<20, 0), http.NewServeMux()
	for i := range batch.Outcomes {
		require.NoError(t, store.Add(nil, batch.Record(&batch.Outcomes[i]), time.Now()))
	}
	New(webtest.Detector(t, "lovely", true), Options{Store: store, Ready: func() error { return errors.New("no broker") }}).Mount(mux)
	return mux
}

func ask[T any](t *testing.T, mux http.Handler, method, target, body string) (answer T) {
	t.Helper()
	recorder := httptest.NewRecorder()
	mux.ServeHTTP(recorder, httptest.NewRequest(method, target, strings.NewReader(body)))
	require.NoError(t, json.Unmarshal(recorder.Body.Bytes(), &answer), recorder.Body.String())
	return answer
}

// marked puts brackets around the evidence.
func marked(parts []part) (text string) {
	for _, p := range parts {
		if p.Weight != 0 {
			p.Text = "[" + p.Text + "]"
		}
		text += p.Text
	}
	return text
}

func TestTheFeedShowsOnlyItsOwnModelsEvidence(t *testing.T) {
	for _, c := range []struct {
		word        string
		explain     bool
		want        string
		usual, says bool
	}{
		{"lovely", false, "🙄 [lovely], great &lt;", true, false},
		{"great", true, "🙄 lovely, [great] &lt;", false, false},
		{"great", false, "🙄 lovely, great &lt;", false, true},
	} {
		view := ask[viewResponse](t, newBoard(t, webtest.Detector(t, c.word, c.explain), "🙄 lovely, great &amp;lt;", "plain"), "GET", "/api/view", "")
		require.Len(t, view.Feed, 1)
		assert.Equal(t, c.want, marked(view.Feed[0].Parts))
		assert.Equal(t, c.usual, view.Baseline.Usual)
		assert.Equal(t, c.says, strings.HasPrefix(view.OtherModel, "great@"))
		assert.Equal(t, "no broker", view.Problem)
	}
}

func TestTryingASentence(t *testing.T) {
	mux := newBoard(t, webtest.Detector(t, "lovely", false))
	answer := ask[verdict](t, mux, "POST", "/api/try", `{"text":"Lovely rain"}`)
	assert.Equal(t, detector.Sarcastic, answer.Label)
	assert.Equal(t, "[Lovely] rain", marked(answer.Parts))
	assert.Contains(t, ask[map[string]string](t, mux, "POST", "/api/try", `{"text":"`+strings.Repeat("a", maxTryBytes)+`"}`)["error"], "at most")
}

func TestHighlightLeavesOutWhatDoesNotFit(t *testing.T) {
	parts := highlight("one two three", []detector.Evidence{
		{Start: 8, End: 13, Weight: 2}, {Start: 4, End: 9, Weight: 1}, {Start: -1, End: 2, Weight: 1}, {Start: 5, End: 99, Weight: 1},
		{Start: 0, End: 3, Weight: -1}, {Start: 4, End: 7, Weight: 0.01},
	})
	assert.Equal(t, "[one] two [three]", marked(parts))
}

func TestABadAddressNamesItsKey(t *testing.T) {
	mux := newBoard(t, webtest.Detector(t, "lovely", false))
	for query, want := range map[string]string{
		"range=soon": "range", "range=-1h": "range", "buckets=1000000": "buckets", "paused=x": "paused", "at=2026-03-05T08:00:00Z": "until",
		"from=2026-03-05T08:00:00Z&to=2026-03-05T08:00:00Z": "not before", "q=" + strings.Repeat("a", 2000): "at most",
	} {
		assert.Contains(t, ask[map[string]string](t, mux, "GET", "/api/view?"+query, "")["error"], want)
	}
	widest := ask[viewResponse](t, mux, "GET", "/api/view?from=0001-01-01T00:00:00Z&to=9999-01-01T00:00:00Z", "")
	assert.LessOrEqual(t, widest.Axis.Buckets, defaultBuckets+1)
}

// stuckBrowser never takes its answer.
type stuckBrowser struct {
	http.ResponseWriter
	stuck, gone chan struct{}
}

func (b stuckBrowser) Write([]byte) (int, error) {
	close(b.stuck)
	<-b.gone
	return 0, errors.New("gone")
}

func TestAStuckBrowserHoldsUpNobody(t *testing.T) {
	mux := newBoard(t, webtest.Detector(t, "lovely", false), "lovely")
	browser := stuckBrowser{httptest.NewRecorder(), make(chan struct{}), make(chan struct{})}
	defer close(browser.gone)
	go mux.ServeHTTP(browser, httptest.NewRequest("GET", "/api/view", nil))
	<-browser.stuck
	assert.Len(t, ask[viewResponse](t, mux, "GET", "/api/view", "").Feed, 1) // a view takes the lock that Add takes
}

func TestThePageLoadsNothingFromElsewhereAndBuildsNoHTML(t *testing.T) {
	names, err := fs.Glob(embedded, "page/*.[hjc]*")
	require.NoError(t, err)
	require.Contains(t, names, "page/index.html")
	for _, name := range names {
		content, err := embedded.ReadFile(name)
		require.NoError(t, err)
		assert.NotRegexp(t, `https?://|innerHTML|outerHTML|insertAdjacentHTML`, string(content), name)
	}
}
