package demo

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestHistoryIsVariedAndHasSpikes(t *testing.T) {
	origin := time.Date(2026, 3, 5, 8, 0, 0, 0, time.UTC)
	var posts []Post
	enough := errors.New("enough")
	require.ErrorIs(t, NewFeed(origin).Run(t.Context(), 10, func(more []Post) error {
		if posts = append(posts, more...); len(posts) >= 3000 {
			return enough
		}
		return nil
	}), enough)

	ids, counts := map[string]bool{}, map[string]int{}
	for _, post := range posts {
		var tweet tweet
		require.NoError(t, json.Unmarshal(post.Value, &tweet))
		if tweet.ID == "" {
			require.True(t, ids[string(post.Key)], "a deletion names an earlier post")
			counts["deletion"]++
			continue
		}
		require.False(t, ids[tweet.ID], "ids are unique")
		ids[tweet.ID] = true
		require.NotContains(t, tweet.Text, "{")
		if tweet.Retweeted != nil {
			counts["retweet"]++
		} else if strings.Contains(tweet.Text, "#grounded") {
			at, err := time.Parse(time.RubyDate, tweet.CreatedAt)
			require.NoError(t, err)
			require.WithinRange(t, at, origin.Add(spikeCycle-spikeLength), origin.Add(spikeCycle))
			counts["spike"]++
		}
	}
	assert.Len(t, counts, 3)
}
