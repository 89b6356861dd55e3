package dashboard

import (
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/deadpan/deadpan/stream/web/tally"
)

const (
	defaultBuckets = 72
	maxBuckets     = 500
	maxSearchBytes = 1000
)

// parseQuery reads the page's own address, with the few keys that its script adds.
func parseQuery(values url.Values) (q *tally.Query, err error) {
	q = &tally.Query{Buckets: defaultBuckets, WholeFeed: values.Get("feed") == "all"}
	if len(values.Get("q")) > maxSearchBytes {
		return nil, fmt.Errorf("a filter takes at most %d bytes", maxSearchBytes)
	}
	if q.Filter, err = tally.ParseFilter(values.Get("q"), values.Get("retweets") != "off"); err != nil {
		return nil, err
	}
	if q.Period, err = parsePeriod(values, "from", "to"); err != nil {
		return nil, err
	}
	if q.Moment, err = parsePeriod(values, "at", "until"); err != nil {
		return nil, err
	}
	switch span := values.Get("range"); span {
	case "":
	case "all":
		q.Span = tally.AllSpan
	default:
		if q.Span, err = time.ParseDuration(span); err != nil || q.Span < time.Second {
			return nil, fmt.Errorf("range %q is not all, or a duration such as 15m", span)
		}
	}
	if text := values.Get("buckets"); text != "" {
		if q.Buckets, err = strconv.Atoi(text); err != nil || q.Buckets < 1 || q.Buckets > maxBuckets {
			return nil, fmt.Errorf("buckets %q is not a number from 1 to %d", text, maxBuckets)
		}
	}
	if text := values.Get("paused"); text != "" {
		sequence, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return nil, fmt.Errorf("paused %q is not a number", text)
		}
		q.PausedAt = &sequence
	}
	return q, nil
}

func parsePeriod(values url.Values, startKey, endKey string) (*tally.Period, error) {
	if !values.Has(startKey) && !values.Has(endKey) {
		return nil, nil
	}
	var ends [2]int64
	for i, key := range []string{startKey, endKey} {
		at, err := time.Parse(time.RFC3339, values.Get(key))
		if err != nil {
			return nil, fmt.Errorf("%s %q is not a time such as 2026-03-05T08:00:00Z", key, values.Get(key))
		}
		ends[i] = at.UnixMilli()
	}
	if ends[0] >= ends[1] {
		return nil, fmt.Errorf("%s is not before %s", startKey, endKey)
	}
	return &tally.Period{From: ends[0], To: ends[1]}, nil
}
