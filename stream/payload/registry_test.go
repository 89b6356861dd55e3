package payload

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/avro"
)

const (
	userSchema  = `{"type":"record","name":"User","fields":[{"name":"ScreenName","type":["null","string"]}]}`
	tweetSchema = `{"type":"record","name":"Status","fields":[{"name":"Id","type":["null","long"]},{"name":"Text","type":["null","string"]},
		{"name":"CreatedAt","type":["null",{"type":"long","logicalType":"timestamp-millis"}]},{"name":"User","type":"User"}]}`
)

func framed(id byte, body []byte) []byte { return append([]byte{0, 0, 0, 0, id}, body...) }

func avroTweet(t testing.TB) (*avro.Schema, []byte) {
	t.Helper()
	s := avro.MustParse(strings.Replace(tweetSchema, `"type":"User"`, `"type":`+userSchema, 1))
	body, err := s.Encode(map[string]any{
		"Id": int64(1800000000000000001), "Text": "café", "CreatedAt": march5, "User": map[string]any{"ScreenName": "ana"},
	})
	require.NoError(t, err)
	return s, framed(1, body)
}

// startRegistry answers with status while that is not 0.
func startRegistry(t *testing.T, status *atomic.Int32) *Registry {
	t.Helper()
	answers := map[string]any{
		"/schemas/ids/1": map[string]any{
			"schema": tweetSchema, "references": []any{map[string]any{"name": "User", "subject": "user", "version": 1}},
		},
		"/subjects/user/versions/1": map[string]any{"schema": userSchema},
		"/schemas/ids/2":            map[string]any{"schema": "{}", "schemaType": "JSON"},
		"/schemas/ids/3":            map[string]any{"schema": "", "schemaType": "PROTOBUF"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer, known := answers[r.URL.Path]
		if _, password, _ := r.BasicAuth(); password != "hunter2" {
			w.WriteHeader(http.StatusUnauthorized)
		} else if status.Load() != 0 {
			http.Error(w, "not now", int(status.Load()))
			return
		} else if !known {
			w.WriteHeader(http.StatusNotFound)
			answer = map[string]any{"error_code": 40403, "message": "Schema not found"}
		}
		assert.NoError(t, json.NewEncoder(w).Encode(answer))
	}))
	t.Cleanup(server.Close)
	registry, err := NewRegistry(strings.Replace(server.URL, "://", "://ana:hunter2@", 1))
	require.NoError(t, err)
	return registry
}

func TestFramedValues(t *testing.T) {
	options := Options{Registry: startRegistry(t, new(atomic.Int32))}
	_, tweet := avroTweet(t)
	for value, want := range map[string]Post{
		string(tweet): {ID: "1800000000000000001", Platform: twitter, Author: "ana", CreatedAt: march5, Text: "café"},
		string(framed(2, []byte(`{"id":"2","text":"x"}`))): {ID: "2", Text: "x"},
	} {
		require.NoError(t, options.Registry.Fetch(t.Context(), []byte(value)))
		assert.Equal(t, []Post{want}, decode(t, options, value))
	}
	for value, want := range map[string]string{
		string(tweet[:12]): "does not fit Avro schema 1", string(framed(3, []byte("x"))): "PROTOBUF", string(framed(9, []byte("x"))): "has no schema 9",
	} {
		require.NoError(t, options.Registry.Fetch(t.Context(), []byte(value)))
		_, err := NewDecoder(options).Decode(nil, []byte(value))
		assert.ErrorContains(t, err, want)
	}
}

func TestAnOutageIsNoVerdictOnAValue(t *testing.T) {
	var status atomic.Int32
	registry := startRegistry(t, &status)
	_, tweet := avroTweet(t)
	for _, code := range []int32{http.StatusServiceUnavailable, http.StatusNotFound, http.StatusForbidden} {
		status.Store(code)
		err := registry.Fetch(t.Context(), tweet)
		require.ErrorContains(t, err, "Schema Registry")
		assert.NotContains(t, err.Error(), "hunter2")
		assert.Equal(t, code == http.StatusForbidden, strings.Contains(err.Error(), ErrRegistryRefused.Error()))
	}
	status.Store(0)
	require.NoError(t, registry.Fetch(t.Context(), tweet))
	assert.Equal(t, "café", decode(t, Options{Registry: registry}, string(tweet))[0].Text)
}
