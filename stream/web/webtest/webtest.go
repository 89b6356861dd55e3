// Package webtest holds what the tests of the HTTP packages share.
package webtest

import (
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// UsualRate is the flag rate that every model of WriteModel claims.
const UsualRate = 0.05

// keyword is a model that scores 0.9 with its word, and 0.1 without.
type keyword string

func init() {
	model.Register("keyword", func(file *modelfile.File) (model.Model, error) { return keyword(file.Recipe), nil })
}

func (keyword) Kind() string               { return "keyword" }
func (keyword) Save(*modelfile.File) error { return nil }
func (k keyword) NewScorer() model.Scorer  { return k }

func (k keyword) Score(doc *tokenize.Doc) float64 {
	for i := range doc.Tokens {
		if strings.EqualFold(doc.Raw(i), string(k)) {
			return 0.9
		}
	}
	return 0.1
}

// WriteModel replaces path with a model that flags the posts that hold word,
// and whose name is word@checksum.
func WriteModel(tb testing.TB, path, word string) {
	tb.Helper()
	file, err := model.Pack(keyword(word), modelfile.Header{Recipe: word, Language: "en", Threshold: 0.5, FlagRate: UsualRate})
	require.NoError(tb, err)
	require.NoError(tb, file.Write(path))
}

// Detector loads such a model.
func Detector(tb testing.TB, word string, explain bool) *detector.Detector {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "keyword.model")
	WriteModel(tb, path, word)
	d, err := detector.Load(detector.Options{Model: path, Explain: explain})
	require.NoError(tb, err)
	return d
}

// Response is an answer that has been read whole.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// Call makes a request with headers given as name, value, name, value. It follows no redirect.
func Call(tb testing.TB, method, url, body string, headers ...string) Response {
	tb.Helper()
	request, err := http.NewRequestWithContext(tb.Context(), method, url, strings.NewReader(body))
	require.NoError(tb, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request)
	require.NoError(tb, err)
	defer func() { _ = response.Body.Close() }()
	content, err := io.ReadAll(response.Body)
	require.NoError(tb, err)
	return Response{response.StatusCode, response.Header, string(content)}
}

// Get is Call without a body.
func Get(tb testing.TB, url string, headers ...string) Response {
	tb.Helper()
	return Call(tb, http.MethodGet, url, "", headers...)
}
