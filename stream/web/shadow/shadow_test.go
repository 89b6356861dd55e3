package shadow

import (
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/web/webtest"
)

// report has the live model flag "lovely" and the shadow "great".
func report(t *testing.T, prepare func(*Shadow), texts ...string) map[string]any {
	core, logs := observer.New(zap.InfoLevel)
	s := Start(webtest.Detector(t, "great", false), prometheus.NewRegistry(), zap.New(core))
	var batch stream.Batch
	for i, text := range texts {
		batch.Messages = append(batch.Messages, stream.Message{Value: []byte(text), Place: stream.Place{Number: int64(i)}})
	}
	stream.NewPipeline(webtest.Detector(t, "lovely", false), stream.Options{}).Process(&batch)
	prepare(s)
	s.Observe(&batch)
	for _, message := range batch.Messages { // a batch's memory is reused
		copy(message.Value, strings.Repeat("x", len(message.Value)))
	}
	s.Close()
	require.Equal(t, 1, logs.Len())
	return logs.All()[0].ContextMap()
}

func TestReportsDisagreement(t *testing.T) {
	fields := report(t, func(*Shadow) {}, "lovely rain", "great rain", "great, lovely", "rain", "great day", "lovely rain #sarcasm", "", `{"text":`)
	assert.EqualValues(t, 5, fields["compared"])
	assert.EqualValues(t, 1, fields["only_live_flagged"])
	assert.EqualValues(t, 2, fields["only_shadow_flagged"])
	assert.InDelta(t, 0.6, fields["disagreement"], 1e-9)
	assert.Equal(t, []any{"0", "1", "4"}, fields["example_ids"])
}

func TestSkipsRatherThanWaitsWhenBehind(t *testing.T) {
	fields := report(t, func(s *Shadow) { s.queuedBytes.Store(maxQueuedBytes) }, "lovely rain", "great rain")
	assert.EqualValues(t, 0, fields["compared"])
	assert.EqualValues(t, 2, fields["skipped"])
}
