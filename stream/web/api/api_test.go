package api

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/web"
	"github.com/deadpan/deadpan/stream/web/webtest"
)

func newMux(d *detector.Detector, change func(*Options)) *http.ServeMux {
	options := Options{MaxBody: DefaultMaxBody, MaxPosts: DefaultMaxPosts, Timeout: time.Minute, Observe: func(*stream.Batch, time.Duration) {}}
	change(&options)
	mux := http.NewServeMux()
	Mount(mux, stream.NewPipeline(d, stream.Options{}), options)
	return mux
}

type answer struct {
	status  int
	body    string
	Results []struct{ ID, Text, Label, Source string }
	others
}

func post(t testing.TB, mux http.Handler, contentType string, body io.Reader) answer {
	t.Helper()
	request, recorder := httptest.NewRequest(http.MethodPost, "/v1/classify", body), httptest.NewRecorder()
	request.Header.Set("Content-Type", contentType)
	mux.ServeHTTP(recorder, request)
	a := answer{status: recorder.Code, body: recorder.Body.String()}
	require.NoError(t, json.Unmarshal(recorder.Body.Bytes(), &a), a.body)
	return a
}

const (
	asJSON  = "application/json"
	asLines = "application/x-ndjson"
	asCurl  = "application/x-www-form-urlencoded"
)

func TestEachWayOfSendingPosts(t *testing.T) {
	mux := newMux(webtest.Detector(t, "lovely", false), func(*Options) {})
	for _, c := range []struct {
		contentType, body string
		texts             []string
	}{
		{asJSON, `{"text":"a"}`, []string{"a"}},
		{asJSON + "; charset=utf-8", "\uFEFF[ {\"text\":\"a\"},\n \"b\" ]\n", []string{"a", "b"}},
		{asJSON, `"{not JSON"`, []string{"{not JSON"}},
		{asJSON, `[]`, nil},
		{asCurl, "{\"text\":\"a\"}\n{\n \"text\":\"b\"\n}", []string{"a", "b"}},
		{asCurl, `["a"]`, []string{"a"}},
		{asCurl, "[sigh] more rain", []string{"[sigh] more rain"}},
		{"text/plain", "two\nlines", []string{"two\nlines"}},
		{asLines, "{\"text\":\"a\"}\r\n\r\nb", []string{"a", "b"}},
	} {
		a := post(t, mux, c.contentType, strings.NewReader(c.body))
		assert.Equal(t, http.StatusOK, a.status, a.body)
		var texts []string
		for _, result := range a.Results {
			texts = append(texts, result.Text)
		}
		assert.Equal(t, c.texts, texts, c.body)
	}
}

func TestALargeBatchKeepsItsOrder(t *testing.T) {
	items := make([]string, 3*batchSize+1)
	for i := range items {
		items[i] = fmt.Sprintf(`{"id":%d,"text":"lovely"}`, i)
	}
	a := post(t, newMux(webtest.Detector(t, "lovely", false), func(*Options) {}), asJSON, strings.NewReader("["+strings.Join(items, ",")+"]"))
	require.Len(t, a.Results, len(items))
	for i, result := range a.Results {
		require.Equal(t, []string{fmt.Sprint(i), fmt.Sprint("request:", i+1), "sarcastic"}, []string{result.ID, result.Source, result.Label})
	}
}

const mixedBatch = `["lovely, 6 hours #mondays", {"order":7}, 12, "` + "\xff" + `", {"limit":{"track":5}}, {"delete":{"status":{"id_str":"4"}}}, ""]`

func TestABadItemIsRejectedAlone(t *testing.T) {
	mux := newMux(webtest.Detector(t, "lovely", false), func(*Options) {})
	a := post(t, mux, asJSON, strings.NewReader(mixedBatch))
	assert.Equal(t, http.StatusOK, a.status)
	assert.Len(t, a.Results, 2)
	require.Len(t, a.Rejected, 3)
	assert.Equal(t, rejection{"request:3", "a post is an object or a string, not a JSON number"}, a.Rejected[1])
	assert.Equal(t, []string{"4"}, a.Deleted)
	assert.Equal(t, 1, a.Skipped)

	a = post(t, mux, asLines, strings.NewReader("{\"text\":\n{\"text\":\"b\"}"))
	assert.Len(t, a.Results, 1)
	assert.Equal(t, "request:1", a.Rejected[0].Source)
}

func TestRequestsThatFail(t *testing.T) {
	d := webtest.Detector(t, "lovely", false)
	mux := newMux(d, func(o *Options) { o.MaxBody, o.MaxPosts = 100, 2 })
	for _, c := range []struct {
		body    string
		status  int
		message string
	}{
		{" ", 400, "empty"},
		{`["a", {"text":`, 400, "at item 2"},
		{`{"text":"a"} oops`, 400, "not valid JSON"},
		{`{"text":"a"}]`, 400, "not valid JSON"},
		{`{"order":7}`, 422, "shape"},
		{`["a","b","c"]`, 413, "--max-posts"},
		{`{"data":[{"id":"1","text":"a"},{"id":"2","text":"b"},{"id":"3","text":"c"}]}`, 413, "--max-posts"},
		{`"` + strings.Repeat("a", 100) + `"`, 413, "--max-body"},
	} {
		// A plain io.Reader hides the length, as a chunked upload does.
		for _, body := range []io.Reader{strings.NewReader(c.body), io.MultiReader(strings.NewReader(c.body))} {
			a := post(t, mux, asJSON, body)
			assert.Equal(t, c.status, a.status, c.body)
			assert.Contains(t, a.Error, c.message)
		}
	}
	a := post(t, newMux(d, func(o *Options) { o.Timeout = -time.Second }), asJSON, strings.NewReader(`"a"`))
	assert.Equal(t, 503, a.status)
	assert.Contains(t, a.Error, "--timeout")
}

func TestABodyThatNeverEndsTimesOut(t *testing.T) {
	server, err := web.Listen(web.Options{Address: "0", Timeout: time.Second, Log: zap.NewNop()})
	require.NoError(t, err)
	defer server.Close(0)
	server.Mux.Handle("/", newMux(webtest.Detector(t, "lovely", false), func(*Options) {}))
	connection, err := net.Dial("tcp", strings.Trim(server.URL, "htp:/"))
	require.NoError(t, err)
	defer func() { _ = connection.Close() }()
	fmt.Fprint(connection, "POST /v1/classify HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\nlovely")
	server.Start()
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	require.NoError(t, err)
	assert.Equal(t, http.StatusRequestTimeout, response.StatusCode)
	assert.NoError(t, response.Body.Close())
}

func TestRepliesFitTheDescription(t *testing.T) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(description))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("openapi.json", document))
	schema, err := compiler.Compile("openapi.json#/components/schemas/Reply")
	require.NoError(t, err)
	mux := newMux(webtest.Detector(t, "lovely", true), func(*Options) {})
	for _, body := range []string{mixedBatch, `{"order":7}`, `[]`} {
		reply, err := jsonschema.UnmarshalJSON(strings.NewReader(post(t, mux, asJSON, strings.NewReader(body)).body))
		require.NoError(t, err)
		assert.NoError(t, schema.Validate(reply))
	}
}

func FuzzEveryBodyGetsAJSONAnswer(f *testing.F) {
	mux := newMux(webtest.Detector(f, "lovely", false), func(*Options) {})
	f.Add(asJSON, mixedBatch)
	f.Add(asLines, "a\n{\"text\":1}")
	f.Add(asCurl, `[["a"]] "b"`)
	f.Fuzz(func(t *testing.T, contentType, body string) {
		assert.Contains(t, []int{200, 400, 413, 422}, post(t, mux, contentType, strings.NewReader(body)).status)
	})
}

func BenchmarkClassify(b *testing.B) {
	d, err := detector.Load(detector.Options{})
	require.NoError(b, err)
	mux := newMux(d, func(*Options) {})
	for _, posts := range []int{1, 1000} {
		body := strings.Repeat(`{"id":"7","text":"@AirNorth Wonderful, only 6 hours on hold and then the line went dead #mondays"}`, posts)
		b.Run(fmt.Sprint(posts), func(b *testing.B) {
			for b.Loop() {
				mux.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/v1/classify", strings.NewReader(body)))
			}
			b.ReportMetric(float64(b.N*posts)/b.Elapsed().Seconds(), "posts/s")
		})
	}
}
