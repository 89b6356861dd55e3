package web_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"github.com/deadpan/deadpan/stream/web"
	"github.com/deadpan/deadpan/stream/web/webtest"
)

func listen(t *testing.T, options web.Options) *web.Server {
	t.Helper()
	options.Log = zap.NewNop()
	server, err := web.Listen(options)
	require.NoError(t, err)
	t.Cleanup(func() { server.Close(0) })
	server.Mux.HandleFunc("/", func(http.ResponseWriter, *http.Request) {})
	server.Start()
	return server
}

func TestAPortAloneMeansLoopback(t *testing.T) {
	url := listen(t, web.Options{Address: "0"}).URL
	assert.Regexp(t, `^http://127\.0\.0\.1:\d+/$`, url)
	assert.Equal(t, http.StatusOK, webtest.Get(t, url).Status)
}

func TestAddressesThatAreRefused(t *testing.T) {
	for address, want := range map[string]error{
		":0": web.ErrTokenNeeded, "0.0.0.0:0": web.ErrTokenNeeded, "[::]:0": web.ErrTokenNeeded,
		"": web.ErrAddress, "localhost": web.ErrAddress, "70000": web.ErrAddress, "http://localhost:80": web.ErrAddress,
	} {
		_, err := web.Listen(web.Options{Address: address})
		assert.ErrorIs(t, err, want, address)
	}
}

func TestOnlyKnownHostsReachAServerWithoutAToken(t *testing.T) {
	url := listen(t, web.Options{Address: "0", Hosts: []string{"Board.example"}}).URL
	for host, want := range map[string]int{
		"localhost:1": 200, "LOCALHOST.": 200, "[::1]:8080": 200, "board.example:443": 200,
		"rebound.example": 403, "localhost.rebound.example": 403, "127.0.0.1.rebound.example": 403,
	} {
		assert.Equal(t, want, webtest.Get(t, url, "Host", host).Status, host)
	}
	assert.Equal(t, 403, webtest.Get(t, listen(t, web.Options{Address: "0"}).URL, "Host", "rebound.example").Status)
}

func TestOtherSitesCannotPost(t *testing.T) {
	url := listen(t, web.Options{Address: "0"}).URL
	assert.Equal(t, 403, webtest.Call(t, "POST", url, "", "Sec-Fetch-Site", "cross-site").Status)
	assert.Equal(t, 403, webtest.Call(t, "POST", url, "", "Origin", "https://other.example").Status)
	assert.Equal(t, 200, webtest.Call(t, "POST", url, "", "Sec-Fetch-Site", "same-origin").Status)
	assert.Equal(t, 200, webtest.Call(t, "POST", url, "").Status)
}

func TestEverythingButTheProbesNeedsTheToken(t *testing.T) {
	url := listen(t, web.Options{Address: "0", Token: "sesame"}).URL
	for _, path := range []string{"", "api/view", "metrics", "v1/classify", "healthz/../metrics", "?token=sesame"} {
		assert.Equal(t, 401, webtest.Get(t, url+path).Status, path)
		assert.Equal(t, 401, webtest.Get(t, url+path, "Authorization", "Bearer sesam").Status, path)
		assert.NotEqual(t, 401, webtest.Get(t, url+path, "Authorization", "bearer sesame").Status, path)
	}
	assert.Equal(t, 200, webtest.Get(t, url+"healthz").Status)
	assert.Equal(t, 200, webtest.Get(t, url+"readyz", "Host", "any.example").Status)
}

func TestABrowserSignsInAndKeepsItsFilter(t *testing.T) {
	url := listen(t, web.Options{Address: "0", Token: "sesame"}).URL
	signIn := func(token string) webtest.Response {
		return webtest.Call(t, "POST", url+"?q=rain", "token="+token, "Content-Type", "application/x-www-form-urlencoded")
	}
	assert.Contains(t, signIn("wrong").Body, "That is not the token")

	response := signIn("sesame")
	assert.Equal(t, "./?q=rain", response.Header.Get("Location"))
	cookie, attributes, _ := strings.Cut(response.Header.Get("Set-Cookie"), ";")
	assert.Contains(t, attributes, "HttpOnly")
	assert.NotContains(t, cookie, "sesame")
	assert.Equal(t, 200, webtest.Get(t, url+"api/view", "Cookie", cookie).Status)
	assert.Equal(t, 401, webtest.Get(t, url+"api/view", "Cookie", cookie+"0").Status)
}

func TestCloseLetsARequestFinish(t *testing.T) {
	server := listen(t, web.Options{Address: "0"})
	server.Mux.HandleFunc("/slow", func(w http.ResponseWriter, _ *http.Request) {
		go server.Close(time.Minute)
		assert.Eventually(t, func() bool {
			response, err := http.Get(server.URL)
			return err != nil || response.Body.Close() != nil
		}, time.Minute, time.Millisecond)
		web.WriteJSON(w, http.StatusOK, "done")
	})
	assert.Equal(t, "\"done\"\n", webtest.Get(t, server.URL+"slow").Body)
}
