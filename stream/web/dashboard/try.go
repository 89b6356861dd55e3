package dashboard

import (
	"encoding/json"
	"net/http"

	"github.com/deadpan/deadpan/stream/web"
)

const maxTryBytes = 8 << 10

func (b *Dashboard) try(w http.ResponseWriter, r *http.Request) {
	var request struct{ Text string }
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxTryBytes)).Decode(&request); err != nil {
		web.Errorf(w, http.StatusBadRequest, `send {"text": "…"} of at most %d bytes: %v`, maxTryBytes, err)
		return
	}
	result := b.explainer.Load().Classify(request.Text)
	web.WriteJSON(w, http.StatusOK, verdict{
		highlight(result.Text, result.Evidence), result.Label, result.DecidedBy, result.Route,
		result.Lang, result.Model, float32(result.Score), result.Threshold,
	})
}
